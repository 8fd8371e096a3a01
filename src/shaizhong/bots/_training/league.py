"""Batches of rounds between masters and their sparring partners, and the lessons in them."""

from dataclasses import dataclass, field
from typing import Final

import numpy as np

from shaizhong.bots._hands import SUITS, Array, call_of
from shaizhong.bots._master import habits
from shaizhong.bots._master.belief import Belief
from shaizhong.bots._master.judgement import judge, sensible_rows, standing_rows, temperature
from shaizhong.bots._master.network import Mind
from shaizhong.bots._master.table import Table, reaching
from shaizhong.bots._master.talk import KINDS, Talk
from shaizhong.bots._training.opponents import OPEN, Styles, styled_moves
from shaizhong.games import Calling

MASTER: Final = KINDS.index("master")
# The share of moves by other kinds whose habits are noted, and of waiting seats that are asked.
_SAMPLED: Final = 0.25


@dataclass
class Lessons:
    #: Features, and the targets for (true, caught, later), which are NaN where unknown.
    judgement: list[tuple[Array, ...]] = field(default_factory=list)
    #: Features by [suit], the open choices, the learned kind, and the choice made.
    habits: list[tuple[Array, ...]] = field(default_factory=list)


class Batch:
    """Rounds played side by side. Seat 0 starts, ``kinds`` is by [round, seat], and nobody pis."""

    def __init__(
        self, mind: Mind, table: Table, kinds: Array, alike: Array, rng: np.random.Generator
    ) -> None:
        self._mind, self._table, self._kinds, self._rng = mind, table, kinds, rng
        self._styles = Styles.draw(kinds, alike, rng)
        self._hands, self._decoys = self._deal(), self._deal()
        self._totals = table.hands.counts.T[self._hands].sum(axis=1)
        self.lessons = Lessons()
        self.losers = np.full(len(kinds), -1)
        #: For each call so far: its rounds, its targets, and the risk that the caller ran.
        self._made: list[tuple[Array, Array, Array]] = []
        self._waits: list[tuple[Array, int, Array]] = []

    def play(self, exploring: Array) -> None:
        """``exploring`` is how often, in each round, a master tries a move that it doubts."""
        table = self._table
        callings = [Calling.start(table.players, table.rules)] * len(self._kinds)
        talk = Talk.start(table, callings[0], len(callings))
        live = talk.rounds
        while True:
            suits, quantities = self._moves(talk, live, exploring[live])
            openers = np.where(suits == OPEN, talk.turn, -1)
            if talk.calls and table.players > 2:
                self._note_waiting(talk, live)
                openers = self._pounce(talk, live, openers)
            true = self._totals[live, talk.suit] >= talk.quantity
            losers = np.where(true, openers, (talk.turn - 1) % table.players)
            self.losers[live[openers >= 0]] = losers[openers >= 0]
            self._note_answers(live, openers, true, talk)
            on = np.flatnonzero(openers < 0)
            if not len(on):
                break
            talk, live, suits, quantities = talk.of_rounds(on), live[on], suits[on], quantities[on]
            calls = map(call_of, quantities.tolist(), suits.tolist())
            callings = [callings[at].apply(talk.turn, c) for at, c in zip(on, calls, strict=True)]
            likelihoods = habits.likelihoods(self._mind.habits, talk, suits, quantities)
            talk = talk.after(callings, suits, quantities, likelihoods)
        for rounds, seat, targets in self._waits:
            targets[:, 2] = self.losers[rounds] == seat

    def _deal(self) -> Array:
        table, cups = self._table, []
        for chances in table.shaken:
            if table.rules.straight == "reshake":
                chances = chances * [1 - 0.95 * table.rules.is_straight(h) for h in table.hands.all]
            cups.append(self._rng.choice(len(chances), len(self._kinds), p=chances / chances.sum()))
        return np.stack(cups, axis=1)

    def _moves(self, talk: Talk, live: Array, exploring: Array) -> tuple[Array, Array]:
        counts, seat, rng = self._table.hands.counts.T, talk.turn, self._rng
        own, decoy = counts[self._hands[live, seat]], counts[self._decoys[live, seat]]
        suits, quantities = styled_moves(talk, self._styles.of(live, seat), own, decoy, rng)
        kinds = self._kinds[live, seat]
        masters = np.flatnonzero(kinds == MASTER)
        explores = (rng.random(len(live)) < exploring) & (kinds == MASTER)
        if len(masters):
            moves = self._master_moves(talk.of_rounds(masters), live[masters], explores[masters])
            suits[masters], quantities[masters] = moves
        else:
            self._made.append((masters, np.empty((0, 3)), np.empty(0)))
        noted = (kinds >= habits.FIRST_LEARNED) & ~explores & (rng.random(len(live)) < _SAMPLED)
        if noted.any():
            at = np.flatnonzero(noted)
            self._note_habits(talk.of_rounds(at), own[at], kinds[at], suits[at], quantities[at])
        return suits, quantities

    def _master_moves(self, talk: Talk, live: Array, explores: Array) -> tuple[Array, Array]:
        belief = Belief(talk, talk.turn, self._hands[live, talk.turn])
        rng, heat = self._rng, temperature(belief)
        rows = sensible_rows(belief)
        verdict = judge(self._mind.judgement, belief, rows)
        heats = np.where(explores, rng.choice([0.05, 0.15, 0.5], len(live)), heat)[rows.rounds]
        noise = rng.gumbel(size=len(heats))
        chosen = _best_in_each(rows.rounds, noise - verdict.risk / heats, len(live))
        usual = _best_in_each(rows.rounds, noise - verdict.risk / heat[rows.rounds], len(live))
        # The truth is known of every row, so the standing call and one other teach it too.
        other = _best_in_each(rows.rounds, rng.random(len(noise)) + rows.standing / 2, len(live))
        taught = np.concatenate([chosen, other[::2]])
        targets = np.full((len(taught), 3), np.nan, np.float32)
        truths = self._totals[live[rows.rounds], rows.suits] >= rows.quantities
        targets[:, 0] = truths[taught]
        opens = rows.standing[chosen]
        targets[np.flatnonzero(~opens), 2] = 0
        self.lessons.judgement.append((verdict.features[taught], targets))
        self._made.append((live, targets[: len(live)], verdict.risk[usual]))
        return np.where(opens, OPEN, rows.suits[chosen]), rows.quantities[chosen]

    def _note_answers(self, live: Array, openers: Array, true: Array, talk: Talk) -> None:
        """Tell the last call whether it was caught, and the call a lap ago what it led to."""
        now, _, risks = self._made[-1]
        waited = np.isin(openers[live.searchsorted(now)], (-1, talk.turn))
        # A seat that was cut short by an open out of turn made no move of its own.
        self._made[-1][1][~waited, 2] = np.nan
        if talk.calls:
            rounds, targets, _ = self._made[-2]
            false = np.isin(rounds, live[~true])
            targets[false, 1] = openers[live.searchsorted(rounds[false])] >= 0
        if talk.calls >= self._table.players:
            rounds, targets, _ = self._made[-1 - self._table.players]
            targets[rounds.searchsorted(now[waited]), 2] = risks[waited]

    def _pounce(self, talk: Talk, live: Array, openers: Array) -> Array:
        table = self._table
        if table.rules.open == "anyone":
            for step in range(table.players - 2, 0, -1):
                seat = (talk.turn + step) % table.players
                needed = talk.quantity - table.hands.counts[talk.suit, self._hands[live, seat]]
                chances = reaching(table.odds[seat], 0, talk.suit, needed)
                openers = np.where(chances + 1e-9 < self._styles.pounces[live, seat], seat, openers)
        return openers

    def _note_waiting(self, talk: Talk, live: Array) -> None:
        """Teach a master that is not on turn what comes of letting the call stand."""
        players = self._table.players
        seat = (talk.turn + int(self._rng.integers(1, players - 1))) % players
        at = np.flatnonzero(self._kinds[live, seat] == MASTER)
        if len(at) and self._rng.random() < _SAMPLED:
            belief = Belief(talk.of_rounds(at), seat, self._hands[live[at], seat])
            features = judge(self._mind.judgement, belief, standing_rows(belief)).features
            targets = np.full((len(at), 3), np.nan, np.float32)
            targets[:, 0] = self._totals[live[at], talk.suit[at]] >= talk.quantity[at]
            self.lessons.judgement.append((features, targets))
            self._waits.append((live[at], seat, targets))

    def _note_habits(
        self, talk: Talk, own: Array, kinds: Array, suits: Array, quantities: Array
    ) -> None:
        features = habits.habit_features(talk).reshape(len(own), SUITS, -1, habits.HABIT_FEATURES)
        held = features[talk.rounds[:, None], np.arange(SUITS), own]
        raised = suits * habits.CHOICES + habits.choice_of(talk, suits, quantities)
        made = np.where(suits == OPEN, (talk.suit + 1) * habits.CHOICES - 1, raised)
        lesson = (held, habits.open_choices(talk), kinds - habits.FIRST_LEARNED, made)
        self.lessons.habits.append(lesson)


def _best_in_each(rounds: Array, scores: Array, count: int) -> Array:
    """The index of each round's highest score."""
    best = np.full(count, -np.inf)
    np.maximum.at(best, rounds, scores)
    winners = np.flatnonzero(scores == best[rounds])
    chosen = np.empty(count, int)
    chosen[rounds[winners]] = winners
    return chosen
