"""The full-table method's estimate of one seat's position, for the bot and for the coach.

``estimate(view, also=[move])`` works at any table size and under any options: on turn, out of
turn, in answer to a pi, and in a spoken round. It never looks at a book.

- ``.options`` has each sensible move, best first, with how often to make it and the chance of
  not losing after it. Every legal action is among them, and so is each legal call in ``also``.
  For an exact call ``win`` is the chance that it is right, and for opening several that no duel is
  lost. ``value`` weighs raised stakes, and in a match the chance of winning it: see ``_stakes``.
- ``.hands(seat)``, ``.counts(seat, call)`` and ``.kinds(seat)`` say what another seat probably
  holds and how it probably plays. No call, however absurd, rules a hand out.

The figures are estimates, against the mixture of players that master was trained among.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Final

import numpy as np

from shaizhong.bots._base import may_open
from shaizhong.bots._challenges import (
    Chance,
    answers_to_pi,
    challenges,
    is_exact_tempting,
    mixed,
    only_playing,
    playing_on,
    sensible_reversals,
)
from shaizhong.bots._hands import Array, call_of, suit_of
from shaizhong.bots._master.belief import Belief
from shaizhong.bots._master.belief_update import belief_after_calls, belief_after_pis
from shaizhong.bots._master.evaluation import (
    Candidates,
    Evaluation,
    evaluate,
    joined,
    sensible_candidates,
    standing_candidates,
    temperature,
)
from shaizhong.bots._master.networks import logit, shipped_networks, sigmoid
from shaizhong.bots._master.precomputed import tail_chance
from shaizhong.bots._master.public_belief import KINDS, PublicBelief
from shaizhong.bots._turn import is_awaited
from shaizhong.dice import Dice
from shaizhong.games import EXACT, Call, DaHuaView, Move, Reversal
from shaizhong.odds._internal import Outlook
from shaizhong.solver._internal import MoveFigures

# Opening out of turn must be better than waiting by this much, in chance of losing.
_OUT_OF_TURN_MARGIN: Final = 0.02
# Out of turn, a call that is this likely is left alone without further thought.
_PLAUSIBLE: Final = 0.4


@dataclass(frozen=True)
class Estimate:
    """One seat's moves with their figures, and its belief about the other seats."""

    #: Best first. ``_stakes`` gives the scale of their values.
    options: tuple[MoveFigures, ...]
    _belief: Belief = field(repr=False)

    def hands(self, seat: int) -> Mapping[Dice, float]:
        """The chance of each sorted hand in another seat's cup."""
        chances = self._belief.hands_of(seat)[0].tolist()
        hands = self._belief.public.precomputed.hands.all
        return {hand: chance for hand, chance in zip(hands, chances, strict=True) if chance}

    def counts(self, seat: int, call: Call) -> tuple[float, ...]:
        """At index n, the chance that another seat's cup gives n toward a call."""
        counts = self._belief.counts[self._belief.others.index(seat)]
        return tuple(counts[0, suit_of(call)].tolist())

    def kinds(self, seat: int) -> Mapping[str, float]:
        """The chance that another seat is each kind of player."""
        chances = self._belief.kinds[0, self._belief.others.index(seat)]
        return dict(zip(KINDS, chances.tolist(), strict=True))


def estimate(view: DaHuaView, also: Iterable[Move] = ()) -> Estimate:
    """Evaluate the sensible moves of a seat that may call, open or answer a pi, and the legal calls
    in ``also``. It is the same for the same view, and safe to call from any thread.
    """
    if view.seat is None or not view.dice or view.shaking or not view.legal_moves:
        raise ValueError("only a seat that has seen its dice and may now speak has an estimate")
    belief = _belief(view, belief_after_calls(view))
    if view.calling.challenger is not None:
        after_pis = _belief(view, belief_after_pis(belief.public, view))
        options = answers_to_pi(view, _true_after_pis(belief, after_pis))
        belief = after_pis
    elif is_awaited(view) and not view.calling.spoken:
        options = _on_turn(view, belief, also)
    else:
        options = _off_turn(view, belief)
    return Estimate(mixed(options, float(temperature(belief)[0])), belief)


def is_worth_a_thought(view: DaHuaView, last: Call) -> bool:
    """Out of turn, a quick look, which spares most positions the estimate."""
    if may_open(view) and _is_doubtful(view, last):
        return True
    return EXACT in view.legal_moves and is_exact_tempting(
        view, _chance_by(_belief(view, belief_after_calls(view)))
    )


def _is_doubtful(view: DaHuaView, last: Call) -> bool:
    outlook = Outlook(view.dice or (), view.players, view.rules)
    if outlook.ways(last) / outlook.shakes > _PLAUSIBLE:
        return False
    return bool(_posterior_true(_belief(view, belief_after_calls(view)))[0] <= _PLAUSIBLE)


def _belief(view: DaHuaView, public: PublicBelief) -> Belief:
    assert view.seat is not None
    return Belief(public, view.seat, np.array([public.precomputed.hands.index(view.dice or ())]))


def _posterior_true(belief: Belief) -> Array:
    """The last call's chance by Bayes' rule alone."""
    public = belief.public
    return tail_chance(belief.tails, 0, public.suit, public.quantity - belief.own[0, public.suit])


def _chance_by(belief: Belief) -> Chance:
    def chance(call: Call) -> float:
        suit = np.array([suit_of(call)])
        needed = call.quantity - belief.own[0, suit]
        return float(tail_chance(belief.tails, 0, suit, needed)[0].clip(0, 1))

    return chance


def _on_turn(view: DaHuaView, belief: Belief, also: Iterable[Move]) -> list[MoveFigures]:
    rows = sensible_candidates(belief)
    raises = ~rows.standing
    sensible = list(map(call_of, rows.quantities[raises].tolist(), rows.suits[raises].tolist()))
    asked = [move for move in also if isinstance(move, Call) and move in view.legal_moves]
    extra = [c for c in dict.fromkeys(asked) if c not in sensible and not isinstance(c, Reversal)]
    evaluation = evaluate(shipped_networks().evaluator, belief, joined(rows, _candidates(extra)))
    stands = int(rows.standing.sum())
    options = challenges(view, float(evaluation.true[0]), _chance_by(belief)) if stands else []
    risks, trues = evaluation.risk[stands:].tolist(), evaluation.true[stands:].tolist()
    options += playing_on(view, zip(sensible + extra, risks, trues, strict=True))

    reversals = sensible_reversals(view, sensible)
    if calls := list(dict.fromkeys([*reversals, *(c for c in asked if isinstance(c, Reversal))])):
        turned = _belief(view, replace(belief.public, direction=-belief.public.direction))
        evaluation = evaluate(shipped_networks().evaluator, turned, _candidates(calls))
        risks, trues = evaluation.risk.tolist(), evaluation.true.tolist()
        options += playing_on(view, zip(calls, risks, trues, strict=True))
    return only_playing(options, [*sensible, *reversals])


def _candidates(calls: Sequence[Call]) -> Candidates:
    suits = np.array([suit_of(call) for call in calls], int)
    quantities = np.array([call.quantity for call in calls], int)
    return Candidates(0 * suits, suits, quantities, np.zeros(len(calls), bool))


def _off_turn(view: DaHuaView, belief: Belief) -> list[MoveFigures]:
    evaluation = _evaluate_standing(belief)
    true, later = float(evaluation.true[0]), float(evaluation.later[0])
    endings = challenges(view, true, _chance_by(belief))
    if is_awaited(view):
        return endings
    assert view.calling.last is not None
    [waiting] = playing_on(view, [(None, later, true)])
    worth_opening = true + _OUT_OF_TURN_MARGIN < later and _is_doubtful(view, view.calling.last)

    def is_worth_it(ending: MoveFigures) -> bool:
        if ending.move is EXACT:
            return ending.value > waiting.value + 2 * _OUT_OF_TURN_MARGIN
        return worth_opening

    return [waiting, *(each._replace(probability=float(is_worth_it(each))) for each in endings)]


def _evaluate_standing(belief: Belief) -> Evaluation:
    return evaluate(shipped_networks().evaluator, belief, standing_candidates(belief))


def _true_after_pis(before: Belief, after: Belief) -> float:
    """The evaluator's chance of the last call, moved as far as the pis move the plain belief."""
    true = _evaluate_standing(before).true
    was, now = logit(_posterior_true(before)), logit(_posterior_true(after))
    return float((sigmoid(logit(true) + now - was) if 0 < true[0] < 1 else true)[0])
