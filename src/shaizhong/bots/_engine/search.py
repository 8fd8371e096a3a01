"""What one seat believes of the others, and its chance of losing the round after each move.

The beliefs are Bayes' rule over each other seat's kind and hand, with the players' models as the
likelihood. The cups stay independent, so the beliefs are exact.

The search follows a sample of the lines of calls round the table, to the seat's own next turn.
Along them each seat plays as its usual kind, and nobody cuts in, reverses, says exact or opens
several calls.
"""

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

import numpy as np
from msgspec.structs import replace

from shaizhong.bots._base import calls_made
from shaizhong.bots._engine.policy import EveryKind, PlayerModel, Policy, sigmoid, usual_kind
from shaizhong.bots._engine.positions import LEVELS, Positions, at_least, least, total_of
from shaizhong.bots._engine.stakes import SeatStakes
from shaizhong.bots._hands import SUITS, Array, call_of, suit_of
from shaizhong.dice import Dice
from shaizhong.games import Action, Call, DaHuaView, Reversal
from shaizhong.games._internal import reversal_of

#: Any player may make any call, so no hand is ever ruled out.
_LEAST_LIKELIHOOD: Final = 2e-4
#: What a pi, or a call with no known history, multiplies a hand's odds by for each die, as a log.
_PI_EVIDENCE: Final = 1.2
_SPOKEN_EVIDENCE: Final = 0.6
#: The lines that are followed from a call that is never opened. Fewer are as it is opened more.
_LINES: Final = 32
_LINES_OF_TWO: Final = 40
#: The raises that are tried at the seat's next turn. With two players a round is long enough to
#: follow the best of them to the turn after.
_LATER_RAISES: Final = 3
_LATER_RAISES_OF_TWO: Final = 6
_FOLLOWED_OF_TWO: Final = 2
#: Beyond the search, a seat whose turn comes again loses this part of a fair share.
_SHARE_BEYOND: Final = 0.8
#: At a larger table, this part of rounds go in ways that no model foresaw, and even the safest call
#: then loses a fair share.
_UNFORESEEN: Final = 0.1
#: Makes the logistic curve stand in for the normal one.
_LOGISTIC_SCALE: Final = 1.7
#: Multiples of these spread evenly between 0 and 1, and independently of each other.
_STRIDES: Final = np.array([[0.7548776662466927], [0.5698402909980532]])


class Tried(NamedTuple):
    """Some calls by the searching seat, and what happens to each at once."""

    calls: list[Call]
    #: After each call, and the direction of play then.
    at: Positions
    direction: int
    #: The chance that it is opened, and that it is opened and false.
    opened: Array
    caught: Array


class _Lines(NamedTuple):
    """Some ways for the calls to go on, each with the seat's beliefs at its end."""

    at: Positions
    direction: int
    #: [line, hand]: the cup of the seat that would answer the searching seat's next call.
    hands: Array
    #: [line, 2 × suit]: the mean and the variance of what all the rest of the other cups give.
    rest: Array
    #: For each, the line that it began as, and the chance of reaching its end.
    origins: Array
    reach: Array


class _Turn(NamedTuple):
    """What another seat does at the end of each line."""

    #: [line, suit, count]. A suit's chance is its weight over the hand's total.
    weights: Array
    #: [line, hand]: the chance that it holds the hand and does not open, over that total.
    scaled: Array
    #: [line, suit, count]: the chance that it holds so many of the suit, and raises it.
    raises: Array


class _Points(NamedTuple):
    """A sample of raises: each one's line and suit, and the chance that it stands for."""

    rows: Array
    suits: Array
    reach: Array
    #: Between 0 and 1. It picks how far the raise jumps.
    spots: Array


class Beliefs:
    """Of one seat in one position. In arrays by seat, its own row means nothing."""

    def __init__(self, view: DaHuaView, models: Sequence[PlayerModel]) -> None:
        assert view.seat is not None
        self.view, self._seat, self._models = view, view.seat, models
        calls = calls_made(view)
        along = Positions.along(calls, view.calling)
        self.ruleset = ruleset = along.ruleset
        self._players = view.players
        self._others = [seat for seat in range(view.players) if seat != view.seat]
        self._kinds = EveryKind(models, ruleset)
        self._at = along.take(along.rows[-1:])
        #: [suit]: the lowest legal quantity.
        self.floors: Array = self._at.floors[0]
        beliefs = self._given_calls(along, [seat for seat, _ in calls])
        #: [seat, kind]: the chance of each, given the calls so far.
        self.shares: Array = beliefs.sum(axis=2)
        self._beliefs_by_kind, self._hands = beliefs, beliefs.sum(axis=1)
        self._by_kind = ruleset.counts_of(beliefs).swapaxes(0, 1)
        #: [seat, suit, count]
        self.counts: Array = self._by_kind.sum(axis=0)
        self._tails = at_least(total_of(self.counts[self._others]), ruleset.barred + 1)
        self._tails[:, 0] = 1
        self.hold(view.dice or ())

    def hold(self, hand: Dice) -> None:
        """Gives the seat these dice. What it believes of the other cups does not depend on them."""
        ruleset = self.ruleset
        self.view = replace(self.view, dice=hand)
        #: [suit]: what the seat's own hand gives.
        self._own: Array = ruleset.hands.counts[:, ruleset.hands.index(hand)]
        needed = np.arange(ruleset.barred + 1) - self._own[:, None]
        #: [suit, quantity]: the chance that the call is true.
        self.chances: Array = self._tails[np.arange(SUITS)[:, None], np.maximum(needed, 0)]
        self.stakes = SeatStakes(self.view, self.chances)

    def _given_calls(self, along: Positions, callers: list[int]) -> Array:
        """[seat, kind, hand]"""
        view, ruleset, counts = self.view, self.ruleset, self.ruleset.hands.counts
        beliefs: Array = self._kinds.shares[..., None] * ruleset.priors[:, None]
        rows = [row for row, seat in enumerate(callers) if seat != self._seat]
        evidence: list[tuple[int, Array]] = []
        if view.calling.spoken:
            suits = along.suit[1:]
            evidence += [(callers[r], np.exp(_SPOKEN_EVIDENCE * counts[suits[r]])) for r in rows]
        elif rows:
            seats = [callers[row] for row in rows]
            evidence += zip(seats, self._likelihoods(along, rows, seats), strict=True)
        for seat, move in view.history:
            if move is Action.PI:
                sign = 1 if seat == view.calling.caller else -1
                evidence.append((seat, np.exp(sign * _PI_EVIDENCE * counts[along.suit[-1]])))
        for seat, likelihood in evidence:
            beliefs[seat] *= likelihood
            beliefs[seat] /= beliefs[seat].sum()
        return beliefs

    def _likelihoods(self, along: Positions, calls: list[int], callers: list[int]) -> Array:
        """[call, kind, hand]: the chance that each of these calls was made."""
        ruleset, kinds, rows, seats = self.ruleset, self._kinds, *np.array([calls, callers])
        at, suits = along.take(rows), along.suit[rows + 1]
        weights = kinds.suits(at, seats)
        jumps = kinds.jumps(along, seats, rows, suits)[:, at.rows, along.level_made(rows)]
        made = ruleset.for_hands(weights[:, at.rows, suits] * jumps, suits)
        made *= kinds.stays(at, seats)
        made /= ruleset.summed_for_hands(weights)
        # A call beyond the furthest jump is like none that the model knows, so it tells less.
        beyond = along.quantity[rows + 1] - along.by_level(rows, suits)[:, -1]
        if beyond.max() > 0:
            made **= 2 / (2 + np.maximum(beyond, 0)[:, None])
        made += _LEAST_LIKELIHOOD
        return made.swapaxes(0, 1)

    def cup(self, seat: int) -> dict[Dice, float]:
        """The chance of each hand that another seat may hold."""
        hands = zip(self.ruleset.hands.all, self._hands[seat].tolist(), strict=True)
        return {hand: chance for hand, chance in hands if len(hand) == self.ruleset.sizes[seat]}

    def _next(self, seat: int, direction: int) -> int:
        return (seat + direction) % self._players

    def _opened(self, at: Positions, caller: int, direction: int) -> tuple[Array, Array]:
        """In each position, the chance that the last call is opened, and opened and false."""
        ruleset, answerer = self.ruleset, self._next(caller, direction)
        passes = self._by_kind.take(at.suit, axis=2)
        bystanders = [seat for seat in self._others if seat not in (caller, answerer)]
        if bystanders and ruleset.rules.open == "anyone":
            passes[:, bystanders] *= 1 - self._kinds.cuts_in(at, np.array(bystanders)[:, None])
        passes = passes.sum(axis=0)
        staying = np.einsum(
            "kch,kh->ch", self._kinds.stays(at, answerer), self._beliefs_by_kind[answerer]
        )
        passes[answerer] = ruleset.counts_of(staying)[at.rows, at.suit]
        return self._opened_and_caught(at, passes)

    def _opened_and_caught(self, at: Positions, passes: Array) -> tuple[Array, Array]:
        """From [seat, call, count]: the chance that it holds so many, and does not open."""
        unopened = total_of(passes[self._others])
        is_false = np.arange(unopened.shape[1]) < (at.quantity - self._own[at.suit])[:, None]
        caught = 1 - self.chances[at.suit, at.quantity] - (unopened * is_false).sum(axis=1)
        return (1 - unopened.sum(axis=1)).clip(0, 1), caught.clip(0, 1)


class Search(Beliefs):
    """The risks of one seat's moves, by its beliefs."""

    def __init__(self, view: DaHuaView, models: Sequence[PlayerModel]) -> None:
        super().__init__(view, models)
        #: For each call that has been tried, the chance that it is opened at once.
        self.opened: dict[Call, float] = {}
        #: The lines from some calls back to the seat, which serve any hand that it may ``hold``.
        self._followed: dict[frozenset[Call], tuple[list[Call], _Lines | None]] = {}

    def most_promising(
        self, suits: Array, quantities: Array, size: int, reverse: bool
    ) -> list[Call]:
        """So many of these calls, by a glance at how the next seat answers each."""
        at, direction = self._after_own(suits, quantities, reverse)
        answerer = self._next(self._seat, direction)
        passes = self.counts.take(suits, axis=1)
        passes[answerer] *= 1 - self._usual(answerer).opens(at, answerer)
        opened, caught = self._opened_and_caught(at, passes)
        # The seats after it are taken to answer the next raises as it would answer these calls.
        ruleset, stays = self.ruleset, np.zeros_like(self.chances)
        raises = np.arange(SUITS), at.floors
        likely = ruleset.chances[raises] ** 2 + 1e-9
        likely /= likely.sum(axis=1, keepdims=True)
        comes_back = 1 - opened
        for _ in range(self._players - 2):
            stays[suits, quantities] = comes_back
            comes_back = (1 - opened) * np.einsum("cs,cs->c", likely, stays[raises])
        risks = caught + comes_back * _SHARE_BEYOND / self._players
        best = risks.argsort(kind="stable")[:size]
        calls = map(call_of, quantities[best].tolist(), suits[best].tolist())
        return list(map(reversal_of, calls) if reverse else calls)

    def at_once(self, calls: Sequence[Call]) -> Iterator[Tried]:
        """What happens to these calls before anybody else calls. Reversals come apart, and last."""
        for reverse in (False, True):
            if alike := [call for call in calls if isinstance(call, Reversal) == reverse]:
                suits, quantities = np.array([(suit_of(c), c.quantity) for c in alike]).T
                at, direction = self._after_own(suits, quantities, reverse)
                opened, caught = self._opened(at, self._seat, direction)
                self.opened.update(zip(alike, opened.tolist(), strict=True))
                yield Tried(alike, at, direction, opened, caught)

    def _after_own(self, suits: Array, quantities: Array, reverse: bool) -> tuple[Positions, int]:
        direction = self.view.calling.direction * (-1 if reverse else 1)
        free = self._frees_face(self._seat, direction)
        return self._at.after(0 * suits, self._seat, suits, quantities, free), direction

    def risks(self, tried: Tried) -> Array:
        """The chance of losing the round after each call."""
        players = self._players
        density, turns = (_LINES_OF_TWO, 2) if players == 2 else (_LINES, 1)
        key = frozenset(tried.calls)
        if key not in self._followed:
            lines = self._lines(tried.at, tried.direction, tried.opened)
            self._followed[key] = tried.calls, self._returns(lines, self._seat, density)
        calls, returns = self._followed[key]
        later = self._risk_later(returns, len(calls), turns)
        order = [calls.index(call) for call in tried.calls]
        risks: Array = np.minimum(tried.caught + later[order], 1)
        if players > 2:
            risks += _UNFORESEEN * np.maximum(1 / players - risks, 0)
        return risks

    def risk_of_waiting(self) -> float:
        """Out of turn, the chance of losing the round by letting the call stand."""
        direction = self.view.calling.direction
        caller = self._next(self.view.calling.turn, -direction)
        opened, _ = self._opened(self._at, caller, direction)
        returns = self._returns(self._lines(self._at, direction, opened), caller, _LINES)
        return float(self._risk_later(returns, 1, 1)[0])

    def _lines(self, at: Positions, direction: int, opened: Array) -> _Lines:
        answerer, size = self._next(self._seat, direction), len(at.calls)
        rest = self._moments(self._hands[[s for s in self._others if s != answerer]]).sum(axis=0)
        hands = self._hands[answerer, None].repeat(size, axis=0)
        return _Lines(at, direction, hands, rest[None].repeat(size, axis=0), at.rows, 1 - opened)

    def _moments(self, hands: Array) -> Array:
        """[..., 2 × suit]: the mean and the variance of what each cup gives."""
        moments: Array = hands @ self.ruleset.hands.powers
        moments[..., SUITS:] -= moments[..., :SUITS] ** 2
        return moments

    def _risk_later(self, returns: _Lines | None, origins: int, turns: int) -> Array:
        """For each origin, the chance that the turn comes back and the seat then loses."""
        if returns is None:
            return np.zeros(origins)
        risks = self._risk_on_turn(returns, turns)
        return np.bincount(returns.origins, returns.reach * risks, origins)

    def _returns(self, lines: _Lines, caller: int, density: Array | int) -> _Lines | None:
        """Follows each line round the table. None if the turn never comes back to the seat.

        ``density`` is the number of lines to follow from one that is never opened.
        """
        first = seat = self._next(caller, lines.direction)
        while seat != self._seat:
            turn, reach = self._turn(lines, seat), lines.reach
            mass = np.einsum("lsc->ls", turn.raises)
            if seat == first:  # The reach has asked every kind if it opens, not only the usual one.
                reach = reach / (mass.sum(axis=1) + 1e-9)
            points = _sampled(mass * reach[:, None], lines.origins, density)
            if not len(points.rows):
                return None
            lines = self._after_raises(lines, seat, turn, points)
            seat = self._next(seat, lines.direction)
        return lines

    def _turn(self, lines: _Lines, seat: int) -> _Turn:
        ruleset, at, policy = self.ruleset, lines.at, self._usual(seat)
        weights = policy.suits(at, seat)
        if self._players == 2:
            scaled = policy.stays(at, seat)
        else:  # Its other dice matter too little here to pay for.
            scaled = ruleset.for_hands(1 - policy.opens(at, seat), at.suit)
        scaled += 1e-4  # so that some hand always raises
        scaled *= lines.hands if self._answers(lines, seat) else self._hands[seat]
        scaled /= ruleset.summed_for_hands(weights)
        raises = weights * ruleset.counts_of(scaled)
        raises[~at.may_raise] = 0
        return _Turn(weights, scaled, raises)

    def _after_raises(self, lines: _Lines, seat: int, turn: _Turn, points: _Points) -> _Lines:
        """The lines that go on with each of these raises."""
        ruleset, (rows, suits, reach, spots) = self.ruleset, points
        jumps = self._usual(seat).jumps(lines.at, seat, rows, suits)
        below = np.einsum("plc,pc->lp", jumps, turn.raises[rows, suits]).cumsum(axis=0)
        levels = (below[:-1] < spots * below[-1]).sum(axis=0)
        made = turn.weights[rows, suits] * jumps[np.arange(len(rows)), levels]
        if len(rows) > 2 * len(lines.hands):  # Many points fell on one call, and become one line.
            calls = (rows * SUITS + suits) * LEVELS + levels
            _, first, merged = np.unique(calls, return_index=True, return_inverse=True)
            rows, suits, levels, made = rows[first], suits[first], levels[first], made[first]
            reach = np.bincount(merged, reach)
        hands = ruleset.for_hands(made, suits)
        hands *= turn.scaled.take(rows, axis=0)
        hands /= np.einsum("lh->l", hands)[:, None]
        quantities = ruleset.quantities[suits, lines.at.floors[rows, suits], levels]
        free = self._frees_face(seat, lines.direction)
        at = lines.at.after(rows, seat, suits, quantities, free)
        rest = lines.rest.take(rows, axis=0)
        if not self._answers(lines, seat):
            rest += self._moments(hands) - self._moments(self._hands[seat])
            hands = lines.hands.take(rows, axis=0)
        return _Lines(at, lines.direction, hands, rest, lines.origins[rows], reach)

    def _risk_on_turn(self, lines: _Lines, turns: int) -> Array:
        """The less of opening's risk and that of the raises with most dice to spare."""
        at, ruleset, counts = lines.at, self.ruleset, self.ruleset.counts_of(lines.hands)
        amounts = np.arange(counts.shape[-1], dtype=np.float32)
        expected = lines.rest[:, :SUITS] + self._own.astype(np.float32)

        def held_and_true(rows: Array, suits: Array, quantities: Array) -> tuple[Array, Array]:
            """[call, count]: the chance that the answerer holds so many, and the call true too."""
            spare = (expected[rows, suits] - quantities + 0.5).astype(np.float32)[:, None] + amounts
            spread = np.sqrt(np.maximum(lines.rest[rows, SUITS + suits, None], 1e-4))
            held = counts[rows, suits]
            return held, held * sigmoid(spare * (_LOGISTIC_SCALE / spread))

        opening = np.einsum("lc->l", held_and_true(at.rows, at.suit, at.quantity)[1])
        width = _LATER_RAISES_OF_TWO if self._players == 2 else _LATER_RAISES
        short = at.floors - expected - counts @ amounts + 100 * ~at.may_raise
        rows, suits = at.rows.repeat(width), short.argsort(axis=1, kind="stable")[:, :width].ravel()
        answerer = self._next(self._seat, lines.direction)
        free = self._frees_face(self._seat, lines.direction)
        raised = at.after(rows, self._seat, suits, at.floors[rows, suits], free)
        held, true = held_and_true(rows, suits, raised.quantity)
        if turns > 1:
            staying = self._usual(answerer).stays(raised, answerer) * lines.hands.take(rows, axis=0)
            opens = 1 - ruleset.counts_of(staying)[raised.rows, suits] / (held + 1e-12)
        else:
            opens = self._usual(answerer).opens(raised, answerer)
        opened, caught = (np.einsum("lc,lc->l", each, opens) for each in (held, held - true))
        caught[raised.quantity > ruleset.most] = 1
        # With no more search: as if every other seat were as likely to open as the first.
        raising = caught + _SHARE_BEYOND / self._players * (1 - opened) ** (self._players - 1)
        if turns > 1:
            ranked = raising.reshape(-1, width).argsort(axis=1, kind="stable")
            best = (ranked[:, :_FOLLOWED_OF_TWO] + width * at.rows[:, None]).ravel()
            best, raising = best[caught[best] < opening[rows[best]]], np.ones(len(raising))
            if len(origins := rows[best]):
                beliefs = lines.hands[origins], lines.rest[origins]
                start = np.arange(len(best)), (1 - opened[best]).clip(0, 1)
                further = _Lines(raised.take(best), lines.direction, *beliefs, *start)
                returns = self._returns(further, self._seat, _LINES_OF_TWO * lines.reach[origins])
                raising[best] = caught[best] + self._risk_later(returns, len(best), turns - 1)
        risks: Array = np.minimum(opening, least(raising.reshape(-1, width)))
        return risks

    def _answers(self, lines: _Lines, seat: int) -> bool:
        return seat == self._next(self._seat, lines.direction)

    def _frees_face(self, caller: int, direction: int) -> bool:
        """Whether the seat after the caller may change the face of a palifico round."""
        return self._next(caller, direction) in self.view.calling.face_changers

    def _usual(self, seat: int) -> Policy:
        return usual_kind(self._models[seat], self.ruleset)


def _sampled(mass: Array, origins: Array, density: Array | int) -> _Points:
    """A stratified sample of ``mass`` [line, suit]. Its lines are in the order of origins."""
    mass = mass.astype(float)  # or the running total would round a point out of its own stratum
    totals = np.bincount(origins, np.einsum("ls->l", mass))
    sizes = np.ceil(totals * density).astype(int) * (totals > 1e-3)
    owners = np.arange(len(sizes)).repeat(sizes)
    places = np.arange(len(owners)) - (sizes.cumsum() - sizes)[owners]
    # With no jitter, lines of equal mass would all get the same suit.
    jitter, spots = (0.5 + _STRIDES * places) % 1
    each = totals[owners] / sizes[owners]
    points = (totals.cumsum() - totals)[owners] + each * (places + 0.001 + 0.998 * jitter)
    rows, suits = np.divmod(mass.cumsum().searchsorted(points), SUITS)
    return _Points(rows, suits, each, spots)
