"""Looking ahead: the chance that one seat loses the round, if the others play as their models do.

The search is over public lines of calls. Along each line the cups stay independent, so Bayes' rule
gives every belief exactly. It follows the seat's move, a call from each other seat, the seat's best
move then, and the reply to that. Where lines are too many, an evenly spaced sample stands for them.
Along them nobody reverses, says exact or opens several calls.
"""

from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple

import numpy as np

from shaizhong.bots._hands import SUITS, Array, suit_of
from shaizhong.bots._players.observations import after_call, level_of
from shaizhong.bots._players.policy import PlayerModel, Replies, policy_for
from shaizhong.bots._players.positions import LEVELS, Positions, ruleset_for
from shaizhong.games import Action, Call, DaHuaView, Reversal

#: Any player may make any call, so no hand is ever ruled out.
_LEAST_LIKELIHOOD: Final = 2e-4
#: What a pi, or a call with no known history, multiplies a hand's odds by for each die, as a log.
_PI_EVIDENCE: Final = 1.2
_SPOKEN_EVIDENCE: Final = 0.6
#: The lines that are followed from each move, and the raises tried at the seat's next turn.
_LINES: Final = 14
_LATER_RAISES: Final = 3
_LATER_RAISES_OF_TWO: Final = 4
#: Beyond the search: the chance of losing after raising again with two players, and at a larger
#: table the part of a fair share of losses that is left after a safe call that nobody opens.
_RISK_OF_RAISING: Final = 0.45
_SHARE_LEFT: Final = 0.6
#: At a larger table, this part of rounds go in ways that no model foresaw, and even the safest call
#: then loses a fair share.
_UNFORESEEN: Final = 0.1


class CupBeliefs(NamedTuple):
    """One other seat's cup along each line. Lines in which it has not spoken share a row."""

    #: [row, hand]
    hands: Array
    #: [row, suit, count]
    counts: Array
    #: [line]
    rows: Array


class Lines(NamedTuple):
    at: Positions
    cups: Mapping[int, CupBeliefs]

    def after(self, rows: Array, suits: Array, quantities: Array) -> "Lines":
        cups = {seat: cup._replace(rows=cup.rows[rows]) for seat, cup in self.cups.items()}
        return Lines(self.at.after(rows, suits, quantities), cups)

    def toward_last_call(self, seat: int) -> Array:
        """[line, count]"""
        cup = self.cups[seat]
        counts: Array = cup.counts[cup.rows, self.at.suit]
        return counts


class _Answer(NamedTuple):
    """What the seats do about the last call. Each array has a row for each line."""

    replies: Replies
    #: [hand]: the belief in it, over its total weight.
    scaled: Array
    #: [suit, count]: the same, summed over the hands that give the count.
    by_count: Array
    #: For each other seat, [count]: the chance that it holds that many and does not open.
    passes: Mapping[int, Array]
    #: The chance that nobody opens out of turn.
    undisturbed: Array

    @property
    def raises(self) -> Array:
        """[suit, level, count]: the chance that the seat on turn holds the count and so raises."""
        chances: Array = self.replies.raises * self.by_count[:, :, None]
        return chances


class Search:
    """One seat's beliefs in one position, and the risks of its moves."""

    def __init__(self, view: DaHuaView, models: Sequence[PlayerModel]) -> None:
        assert view.seat is not None
        self._seat, self._ruleset = view.seat, ruleset_for(view.rules, view.players)
        hands = self._ruleset.hands
        #: [suit]: what the seat's own hand gives.
        self.own: Array = hands.counts[:, hands.index(view.dice or ())]
        self._policies = {
            seat: policy_for(model, self._ruleset, seat)
            for seat, model in enumerate(models)
            if seat != view.seat
        }
        self.root = self._after_history(view)

    def chances(self, lines: Lines) -> Array:
        """[line, suit, quantity]: the chance that the call is true."""
        totals = self._ruleset.total_of([cup.counts[cup.rows] for cup in lines.cups.values()])
        tails = np.zeros((*totals.shape[:2], totals.shape[2] + 1), np.float32)
        tails[:, :, :-1] = np.minimum(totals[:, :, ::-1].cumsum(axis=2)[:, :, ::-1], 1)
        tails[:, :, 0] = 1
        needed = np.arange(self._ruleset.barred + 1) - self.own[:, None]
        chances: Array = tails[:, np.arange(SUITS)[:, None], needed.clip(0, totals.shape[2])]
        return chances

    def risks(self, calls: Sequence[Call]) -> tuple[Array, Array]:
        """For each call: the chance of losing the round after it, and of its being opened."""
        risks, opened = np.zeros((2, len(calls)))
        for reverses in (False, True):
            if places := [n for n, c in enumerate(calls) if isinstance(c, Reversal) == reverses]:
                lines = self._after_own([calls[place] for place in places])
                answer = self._answer(lines)
                opened[places], caught = self._opened(lines, answer)
                risks[places] = caught + self._risk_later(lines, answer)
        if (players := self._ruleset.players) > 2:
            risks += _UNFORESEEN * np.maximum(1 / players - risks, 0)
        return risks.clip(0, 1), opened

    def risks_at_once(self, calls: Sequence[Call]) -> tuple[Array, Array]:
        """For calls that all reverse or all do not: the chance of each being opened, and of its
        being opened and false.
        """
        lines = self._after_own(calls)
        return self._opened(lines, self._answer(lines))

    def risk_of_waiting(self) -> float:
        """Out of turn, the chance of losing the round by letting the call stand."""
        return float(self._risk_later(self.root, self._answer(self.root))[0])

    def _after_own(self, calls: Sequence[Call]) -> Lines:
        suits, quantities = np.array([(suit_of(call), call.quantity) for call in calls]).T
        at = self.root.at.turned() if isinstance(calls[0], Reversal) else self.root.at
        return self.root._replace(at=at).after(0 * suits, suits, quantities)

    def _after_history(self, view: DaHuaView) -> Lines:
        ruleset, counts = self._ruleset, self._ruleset.hands.counts
        beliefs = {seat: ruleset.priors[seat] for seat in self._policies}
        at = Positions.start(ruleset, view._first_caller)
        for seat, move in view.history:
            if seat in beliefs:
                if not isinstance(move, Call):
                    sign = (1 if seat == view.calling.caller else -1) * (move is Action.PI)
                    likelihood = np.exp(sign * _PI_EVIDENCE * counts[at.suit[0]])
                elif view.calling.spoken:
                    likelihood = np.exp(_SPOKEN_EVIDENCE * counts[suit_of(move)])
                else:
                    replies, suit = self._policies[seat].replies(at), suit_of(move)
                    made = replies.raises[0, suit, level_of(replies.quantities[0], move)]
                    likelihood = made[counts[suit]] / replies.totals[0] + _LEAST_LIKELIHOOD
                belief = beliefs[seat] * likelihood
                beliefs[seat] = (belief / belief.sum()).astype(np.float32)
            if isinstance(move, Call):
                at = after_call(at._replace(turn=seat), move)
        if view.calling.spoken:
            at = at._replace(turn=view.calling.turn, direction=view.calling.direction)
        return Lines(at, {seat: self._cup(belief[None]) for seat, belief in beliefs.items()})

    def _cup(self, hands: Array) -> CupBeliefs:
        return CupBeliefs(hands, self._ruleset.counts_of(hands), np.arange(len(hands)))

    def _answer(self, lines: Lines) -> _Answer:
        at, ruleset = lines.at, self._ruleset
        cup, replies = lines.cups[at.turn], self._policies[at.turn].replies(at)
        scaled = cup.hands.take(cup.rows, axis=0) / replies.totals
        by_count = ruleset.counts_of(scaled)
        passes = {seat: lines.toward_last_call(seat) for seat in lines.cups}
        passes[at.turn] = np.maximum(
            passes[at.turn] - replies.opens * by_count[at.rows, at.suit], 0
        )
        undisturbed = np.ones(len(at.floors), np.float32)
        if ruleset.rules.open == "anyone":
            for seat in passes.keys() - {at.turn, at.caller}:
                passes[seat] = passes[seat] * (1 - self._policies[seat].cuts_in(at))
                undisturbed *= passes[seat].sum(axis=1)
        return _Answer(replies, scaled, by_count, passes, undisturbed)

    def _opened(self, lines: Lines, answer: _Answer) -> tuple[Array, Array]:
        """The chance that the seat's own call is opened, and that it is opened and false."""
        unopened = self._ruleset.total_of(list(answer.passes.values()))
        opened = self._ruleset.total_of(list(map(lines.toward_last_call, lines.cups))) - unopened
        needed = lines.at.quantity - self.own[lines.at.suit]
        is_false = np.arange(opened.shape[1]) < needed[:, None]
        return opened.sum(axis=1).clip(0, 1), (opened * is_false).sum(axis=1).clip(0, 1)

    def _risk_later(self, lines: Lines, answer: _Answer) -> Array:
        """The chance that the turn comes back to the seat, and that it then loses."""
        origins, reach, size = lines.at.rows, np.ones(len(lines.at.floors)), len(lines.at.floors)
        while True:
            mass = (answer.replies.raises @ answer.by_count[..., None]).reshape(len(origins), -1)
            chosen, reach = _sampled(mass * (reach * answer.undisturbed)[:, None], origins)
            if not len(chosen):
                return np.zeros(size)
            rows, suits, levels = np.unravel_index(chosen, (len(origins), SUITS, LEVELS))
            lines, origins = self._after_raises(lines, answer, rows, suits, levels), origins[rows]
            if lines.at.turn == self._seat:
                return np.bincount(origins, reach * self._risk_on_turn(lines), size)
            answer = self._answer(lines)

    def _after_raises(
        self, lines: Lines, answer: _Answer, rows: Array, suits: Array, levels: Array
    ) -> Lines:
        weights = answer.replies.raises[rows, suits, levels]
        starts = np.arange(0, weights.size, weights.shape[1])[:, None]
        hands = answer.scaled[rows] * weights.take(starts + self._ruleset.hands.counts[suits])
        after = lines.after(rows, suits, answer.replies.quantities[rows, suits, levels])
        cup = self._cup(hands / hands.sum(axis=1, keepdims=True))
        return after._replace(cups={**after.cups, lines.at.turn: cup})

    def _risk_on_turn(self, lines: Lines) -> Array:
        """The less of opening's risk and that of the likeliest raises."""
        at, chances = lines.at, self.chances(lines)
        risks: Array = chances[at.rows, at.suit, at.quantity]
        lowest = np.take_along_axis(chances, at.floors[:, :, None], 2)[:, :, 0]
        lowest[at.floors > self._ruleset.most] = -1
        tried = _LATER_RAISES_OF_TWO if self._ruleset.players == 2 else _LATER_RAISES
        suits = np.argsort(-lowest, axis=1, kind="stable")[:, :tried].ravel()
        rows = np.repeat(at.rows, tried)
        worth_trying = (lowest[rows, suits] >= 0) & (risks[rows] > 0.01)
        if worth_trying.any():
            rows, suits = rows[worth_trying], suits[worth_trying]
            raised = lines.after(rows, suits, at.floors[rows, suits])
            np.minimum.at(risks, rows, self._risk_at_horizon(raised, lowest[rows, suits]))
        return risks

    def _risk_at_horizon(self, lines: Lines, true: Array) -> Array:
        answer, players = self._answer(lines), self._ruleset.players
        opened, caught = self._opened(lines, answer)
        if players > 2:
            risks: Array = caught + (1 - opened) * true**2 * _SHARE_LEFT / players
            return risks
        needed = answer.replies.quantities - self.own[:, None]
        raises = answer.raises
        is_true = np.arange(raises.shape[-1]) >= needed[..., None]
        by_opening = np.einsum("pslc,pslc->psl", raises, is_true.astype(np.float32))
        by_raising = _RISK_OF_RAISING * np.einsum("pslc->psl", raises)
        return np.asarray(caught + np.minimum(by_opening, by_raising).sum(axis=(1, 2)))


def _sampled(mass: Array, origins: Array) -> tuple[Array, Array]:
    """Up to ``_LINES`` places in ``mass`` for each origin, with weights that keep its total.

    Systematic sampling: a place that holds more than its share is always taken.
    """
    flat = mass.ravel().astype(float)
    owners = np.repeat(origins, mass.shape[1])
    totals = np.bincount(owners, flat)
    live = np.flatnonzero(totals > 1e-4)
    spots = (totals.cumsum() - totals)[live, None] + totals[live, None] * (
        (np.arange(_LINES) + 0.5) / _LINES
    )
    chosen = np.unique(flat.cumsum().searchsorted(spots.ravel()))
    if not len(chosen):
        return chosen, flat[:0]
    owner = owners[chosen]
    weights = np.maximum(flat[chosen], totals[owner] / _LINES)
    return chosen, weights * totals[owner] / np.bincount(owner, weights)[owner]
