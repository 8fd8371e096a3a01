"""Batches of rounds between masters and scripted opponents, and the samples that they yield."""

from dataclasses import dataclass, field
from typing import Final

import numpy as np

from shaizhong.bots._hands import SUITS, Array, call_of
from shaizhong.bots._master import opponent_model
from shaizhong.bots._master.belief import Belief
from shaizhong.bots._master.evaluation import (
    evaluate,
    sensible_candidates,
    standing_candidates,
    temperature,
)
from shaizhong.bots._master.networks import Networks
from shaizhong.bots._master.precomputed import Precomputed, tail_chance
from shaizhong.bots._master.public_belief import KINDS, PublicBelief
from shaizhong.bots._training.opponents import OPEN, Styles, styled_moves
from shaizhong.games import Calling

MASTER: Final = KINDS.index("master")
# The share of moves by other kinds that are recorded, and of waiting seats that are asked.
_SAMPLED: Final = 0.25


@dataclass
class Samples:
    """Training samples for each of the two networks."""

    #: Features, and the targets for (true, caught, later), which are NaN where unknown.
    evaluator: list[tuple[Array, ...]] = field(default_factory=list)
    #: Features by [suit], the legal choices, the learned kind, and the choice made.
    opponent_model: list[tuple[Array, ...]] = field(default_factory=list)


class SelfPlayBatch:
    """Rounds played side by side. Seat 0 starts, ``kinds`` is by [round, seat], and nobody pis."""

    def __init__(
        self,
        networks: Networks,
        precomputed: Precomputed,
        kinds: Array,
        alike: Array,
        rng: np.random.Generator,
    ) -> None:
        self._networks, self._precomputed, self._kinds, self._rng = (
            networks,
            precomputed,
            kinds,
            rng,
        )
        self._styles = Styles.draw(kinds, alike, rng)
        self._hands, self._decoys = self._deal(), self._deal()
        self._totals = precomputed.hands.counts.T[self._hands].sum(axis=1)
        self.samples = Samples()
        self.losers = np.full(len(kinds), -1)
        #: For each call so far: its rounds, its targets, and the risk that the caller ran.
        self._made: list[tuple[Array, Array, Array]] = []
        self._waits: list[tuple[Array, int, Array]] = []

    def play(self, exploring: Array) -> None:
        """``exploring`` is how often, in each round, a master tries a move that it doubts."""
        precomputed = self._precomputed
        callings = [Calling.start(precomputed.players, precomputed.rules)] * len(self._kinds)
        public = PublicBelief.start(precomputed, callings[0], len(callings))
        live = public.rounds
        while True:
            suits, quantities = self._moves(public, live, exploring[live])
            openers = np.where(suits == OPEN, public.turn, -1)
            if public.calls and precomputed.players > 2:
                self._record_waiting(public, live)
                openers = self._open_out_of_turn(public, live, openers)
            true = self._totals[live, public.suit] >= public.quantity
            losers = np.where(true, openers, (public.turn - 1) % precomputed.players)
            self.losers[live[openers >= 0]] = losers[openers >= 0]
            self._record_outcomes(live, openers, true, public)
            on = np.flatnonzero(openers < 0)
            if not len(on):
                break
            public, live, suits, quantities = (
                public.of_rounds(on),
                live[on],
                suits[on],
                quantities[on],
            )
            calls = map(call_of, quantities.tolist(), suits.tolist())
            callings = [callings[at].apply(public.turn, c) for at, c in zip(on, calls, strict=True)]
            likelihoods = opponent_model.likelihoods(
                self._networks.opponent_model, public, suits, quantities
            )
            public = public.after(callings, suits, quantities, likelihoods)
        for rounds, seat, targets in self._waits:
            targets[:, 2] = self.losers[rounds] == seat

    def _deal(self) -> Array:
        precomputed, cups = self._precomputed, []
        for chances in precomputed.shaken:
            if precomputed.rules.straight == "reshake":
                chances = chances * [
                    1 - 0.95 * precomputed.rules.is_straight(h) for h in precomputed.hands.all
                ]
            cups.append(self._rng.choice(len(chances), len(self._kinds), p=chances / chances.sum()))
        return np.stack(cups, axis=1)

    def _moves(self, public: PublicBelief, live: Array, exploring: Array) -> tuple[Array, Array]:
        counts, seat, rng = self._precomputed.hands.counts.T, public.turn, self._rng
        own, decoy = counts[self._hands[live, seat]], counts[self._decoys[live, seat]]
        suits, quantities = styled_moves(public, self._styles.of(live, seat), own, decoy, rng)
        kinds = self._kinds[live, seat]
        masters = np.flatnonzero(kinds == MASTER)
        explores = (rng.random(len(live)) < exploring) & (kinds == MASTER)
        if len(masters):
            moves = self._master_moves(public.of_rounds(masters), live[masters], explores[masters])
            suits[masters], quantities[masters] = moves
        else:
            self._made.append((masters, np.empty((0, 3)), np.empty(0)))
        recorded = (
            (kinds >= opponent_model.FIRST_LEARNED) & ~explores & (rng.random(len(live)) < _SAMPLED)
        )
        if recorded.any():
            at = np.flatnonzero(recorded)
            self._record_choices(
                public.of_rounds(at), own[at], kinds[at], suits[at], quantities[at]
            )
        return suits, quantities

    def _master_moves(
        self, public: PublicBelief, live: Array, explores: Array
    ) -> tuple[Array, Array]:
        belief = Belief(public, public.turn, self._hands[live, public.turn])
        rng, usual_temperature = self._rng, temperature(belief)
        rows = sensible_candidates(belief)
        evaluation = evaluate(self._networks.evaluator, belief, rows)
        temperatures = np.where(
            explores, rng.choice([0.05, 0.15, 0.5], len(live)), usual_temperature
        )[rows.rounds]
        noise = rng.gumbel(size=len(temperatures))
        chosen = _best_in_each(rows.rounds, noise - evaluation.risk / temperatures, len(live))
        usual = _best_in_each(
            rows.rounds, noise - evaluation.risk / usual_temperature[rows.rounds], len(live)
        )
        # The truth is known of every row, so the standing call and one other are labelled too.
        other = _best_in_each(rows.rounds, rng.random(len(noise)) + rows.standing / 2, len(live))
        labelled = np.concatenate([chosen, other[::2]])
        targets = np.full((len(labelled), 3), np.nan, np.float32)
        truths = self._totals[live[rows.rounds], rows.suits] >= rows.quantities
        targets[:, 0] = truths[labelled]
        opens = rows.standing[chosen]
        targets[np.flatnonzero(~opens), 2] = 0
        self.samples.evaluator.append((evaluation.features[labelled], targets))
        self._made.append((live, targets[: len(live)], evaluation.risk[usual]))
        return np.where(opens, OPEN, rows.suits[chosen]), rows.quantities[chosen]

    def _record_outcomes(
        self, live: Array, openers: Array, true: Array, public: PublicBelief
    ) -> None:
        """Label the last call with whether it was caught, and the call a lap ago with its risk."""
        now, _, risks = self._made[-1]
        waited = np.isin(openers[live.searchsorted(now)], (-1, public.turn))
        # A seat that was cut short by an open out of turn made no move of its own.
        self._made[-1][1][~waited, 2] = np.nan
        if public.calls:
            rounds, targets, _ = self._made[-2]
            false = np.isin(rounds, live[~true])
            targets[false, 1] = openers[live.searchsorted(rounds[false])] >= 0
        if public.calls >= self._precomputed.players:
            rounds, targets, _ = self._made[-1 - self._precomputed.players]
            targets[rounds.searchsorted(now[waited]), 2] = risks[waited]

    def _open_out_of_turn(self, public: PublicBelief, live: Array, openers: Array) -> Array:
        precomputed = self._precomputed
        if precomputed.rules.open == "anyone":
            for step in range(precomputed.players - 2, 0, -1):
                seat = (public.turn + step) % precomputed.players
                needed = (
                    public.quantity - precomputed.hands.counts[public.suit, self._hands[live, seat]]
                )
                chances = tail_chance(precomputed.odds[seat], 0, public.suit, needed)
                openers = np.where(
                    chances + 1e-9 < self._styles.out_of_turn_below[live, seat], seat, openers
                )
        return openers

    def _record_waiting(self, public: PublicBelief, live: Array) -> None:
        """Sample what comes of letting the call stand, for a master that is not on turn."""
        players = self._precomputed.players
        seat = (public.turn + int(self._rng.integers(1, players - 1))) % players
        at = np.flatnonzero(self._kinds[live, seat] == MASTER)
        if len(at) and self._rng.random() < _SAMPLED:
            belief = Belief(public.of_rounds(at), seat, self._hands[live[at], seat])
            features = evaluate(
                self._networks.evaluator, belief, standing_candidates(belief)
            ).features
            targets = np.full((len(at), 3), np.nan, np.float32)
            targets[:, 0] = self._totals[live[at], public.suit[at]] >= public.quantity[at]
            self.samples.evaluator.append((features, targets))
            self._waits.append((live[at], seat, targets))

    def _record_choices(
        self, public: PublicBelief, own: Array, kinds: Array, suits: Array, quantities: Array
    ) -> None:
        features = opponent_model.opponent_features(public).reshape(
            len(own), SUITS, -1, opponent_model.OPPONENT_FEATURES
        )
        held = features[public.rounds[:, None], np.arange(SUITS), own]
        raised = suits * opponent_model.CHOICES + opponent_model.choice_of(
            public, suits, quantities
        )
        made = np.where(suits == OPEN, (public.suit + 1) * opponent_model.CHOICES - 1, raised)
        sample = (
            held,
            opponent_model.legal_choices(public),
            kinds - opponent_model.FIRST_LEARNED,
            made,
        )
        self.samples.opponent_model.append(sample)


def _best_in_each(rounds: Array, scores: Array, count: int) -> Array:
    """The index of each round's highest score."""
    best = np.full(count, -np.inf)
    np.maximum.at(best, rounds, scores)
    winners = np.flatnonzero(scores == best[rounds])
    chosen = np.empty(count, int)
    chosen[rounds[winners]] = winners
    return chosen
