"""Candidate moves, and the evaluator network's chance of losing the round after each."""

from dataclasses import dataclass
from typing import Final

import numpy as np

from shaizhong.bots._hands import SUITS, Array
from shaizhong.bots._master.belief import Belief
from shaizhong.bots._master.networks import Network, clamp, logit, sigmoid, stack
from shaizhong.bots._master.precomputed import tail_chance
from shaizhong.bots._master.public_belief import KINDS

EVALUATOR_FEATURES: Final = 68
_ALL_SUITS: Final = np.arange(SUITS)[:, None]
# Besides each suit's lowest raise, the quantities this far from its expected total are tried.
_JUMPS: Final = np.array([-1, 0, 1])
_HOPELESS: Final = 0.08


@dataclass(frozen=True)
class Candidates:
    """Calls to be evaluated, one to a row, from any of a batch's rounds."""

    rounds: Array
    suits: Array
    quantities: Array
    #: Whether this is the round's last call, which another seat made.
    standing: Array


@dataclass(frozen=True)
class Evaluation:
    """The evaluator's predictions for each row of some ``Candidates``."""

    features: Array
    #: The chance that the call is true.
    true: Array
    #: The chance that it is opened, if it is false.
    caught: Array
    #: The chance of losing later in the round, after making the call or letting it stand.
    later: Array
    #: The chance of losing the round by making the call or, if it stands, by opening it.
    risk: Array


def sensible_candidates(belief: Belief) -> Candidates:
    """The standing call and the raises worth evaluating, for the seat on turn."""
    public, precomputed = belief.public, belief.public.precomputed
    floors = public.floors[:, :, None]
    stride = max(1, round(precomputed.spread / 2.4))
    middle = np.floor(belief.means[:, :, None]).astype(int)
    quantities = np.concatenate(
        [floors, np.maximum(middle, floors + 1 + stride) + stride * _JUMPS], axis=2
    )
    needed = quantities - belief.own[:, :, None]
    chances = tail_chance(belief.tails, public.rounds[:, None, None], _ALL_SUITS, needed)
    # Where every raise is hopeless, the least hopeless ones remain.
    bar = np.minimum(_HOPELESS, chances[:, :, 0].max(axis=1) / 2 - 1e-9)[:, None, None]
    rounds, suits, steps = np.nonzero((chances >= bar) & (quantities <= precomputed.most))
    raises = Candidates(
        rounds, suits, quantities[rounds, suits, steps], np.zeros(len(rounds), bool)
    )
    return joined(standing_candidates(belief), raises) if public.calls else raises


def standing_candidates(belief: Belief) -> Candidates:
    public = belief.public
    return Candidates(public.rounds, public.suit, public.quantity, np.ones(len(public.suit), bool))


def joined(first: Candidates, second: Candidates) -> Candidates:
    return Candidates(
        *map(np.concatenate, zip(vars(first).values(), vars(second).values(), strict=True))
    )


def evaluate(evaluator: Network, belief: Belief, rows: Candidates) -> Evaluation:
    features = _features(belief, rows)
    true, caught, later = outcomes(features, evaluator(features)).T
    # A call that the seat's own dice settle needs no estimate.
    needed = rows.quantities - belief.own[rows.rounds, rows.suits]
    precomputed = belief.public.precomputed
    possible = tail_chance(precomputed.odds[belief.seat], 0, rows.suits, needed) > 1e-13
    true = np.where(needed <= 0, 1.0, true * possible)
    risk = np.where(rows.standing, true, np.minimum((1 - true) * caught + later, 1))
    return Evaluation(features, true, caught, later, risk)


def outcomes(features: Array, outputs: Array) -> Array:
    """[row, (true, caught, later)]. The first corrects the chance that Bayes' rule gave."""
    logits = outputs.copy()
    logits[:, 0] += 4 * features[:, 0]
    return sigmoid(logits)


def _features(belief: Belief, rows: Candidates) -> Array:
    columns = [
        *_truth_features(belief, rows),
        *_next_seat_features(belief, rows),
        *_headroom_features(belief, rows),
        *_history_features(belief, rows),
        *_opponent_features(belief, rows),
    ]
    return stack(columns, rows.rounds.shape)


def _truth_features(belief: Belief, rows: Candidates) -> list[Array | float]:
    """How likely the call is, by each model of the other cups."""
    public, precomputed, rounds, suits = (
        belief.public,
        belief.public.precomputed,
        rows.rounds,
        rows.suits,
    )
    own = belief.own[rounds, suits]
    needed = rows.quantities - own
    posterior = tail_chance(belief.tails, rounds, suits, needed)
    reader_tails = (
        public.reader_tails
        if belief.seat == public.turn
        else public.reader_tails_without(belief.seat)
    )
    best_held = (belief.own[:, None] * (precomputed.steps <= 1)).max(axis=2)[rounds, suits]
    return [
        logit(posterior) / 4,
        2 * posterior - 1,
        2 * tail_chance(belief.tails, rounds, suits, needed + 1) - 1,
        2 * tail_chance(belief.tails, rounds, suits, needed - 1) - 1,
        2 * tail_chance(precomputed.odds[belief.seat], 0, suits, needed) - 1,
        2 * tail_chance(reader_tails, rounds, suits, needed) - 1,
        clamp((belief.means[rounds, suits] - rows.quantities) / precomputed.spread, 4) / 2,
        clamp((public.reader_means[rounds, suits] - rows.quantities) / precomputed.spread, 4) / 2,
        own / 2 - 1,
        own == 0,
        (best_held - own) / 2,
        belief.own[rounds, 1] / 2,
    ]


def _next_seat_features(belief: Belief, rows: Candidates) -> list[Array | float]:
    """How the call will look to the next seat, with each count that it may hold."""
    public, precomputed, seat, after = (
        belief.public,
        belief.public.precomputed,
        belief.seat,
        belief.others[0],
    )
    rounds, suits = rows.rounds[:, None], rows.suits[:, None]
    holds = belief.counts[0][rows.rounds, rows.suits]
    needs = rows.quantities[:, None] - precomputed.amounts
    beyond = tail_chance(belief.beyond_next, rounds, suits, needs - belief.own[rounds, suits])
    if_false = holds * (1.001 - beyond)
    if_false /= _total(if_false)[:, None]

    as_reader_sees = public.ranges[seat].reader_counts * np.exp(precomputed.amounts)
    as_reader_sees /= _total(as_reader_sees)[:, :, None]
    rest = [public.ranges[other].reader_spectrum for other in belief.others[1:]]
    reader_tails = precomputed.at_least([precomputed.spectrum(as_reader_sees), *rest])
    columns: list[Array | float] = [holds @ precomputed.amounts - 1.5]
    for seen in (
        tail_chance(precomputed.odds[after], 0, suits, needs),
        tail_chance(reader_tails, rounds, suits, needs),
    ):
        columns.append(2 * _total(holds * seen) - 1)
        columns.append(2 * _total(if_false * seen) - 1)
        columns += [2 * _total(if_false * (seen < doubt)) - 1 for doubt in (0.35, 0.5, 0.65)]
    return columns


def _headroom_features(belief: Belief, rows: Candidates) -> list[Array | float]:
    """How much higher the calling can go after the call: in truth, to all, and to the next seat."""
    public, precomputed, rounds, suits = (
        belief.public,
        belief.public.precomputed,
        rows.rounds,
        rows.suits,
    )
    surprise = (
        belief.counts[0] - public.ranges[belief.others[0]].reader_counts
    ) @ precomputed.amounts
    columns: list[Array | float] = []
    for means in (belief.means, public.reader_means, public.reader_means + surprise):
        same_kind = (means[:, None] - precomputed.steps).max(axis=2)[
            rounds, suits
        ] - rows.quantities
        other_kind = (means[:, None] * precomputed.switches).max(axis=2)[rounds, suits]
        other_kind -= precomputed.switch_floors[suits, rows.quantities]
        columns += [
            clamp(headroom / precomputed.spread, 4) / 2 for headroom in (same_kind, other_kind)
        ]
    return columns


def _history_features(belief: Belief, rows: Candidates) -> list[Array | float]:
    """The call itself, and how it follows on from the earlier ones."""
    public, precomputed, rounds, suits = (
        belief.public,
        belief.public.precomputed,
        rows.rounds,
        rows.suits,
    )
    faces, begun = precomputed.faces[suits], public.calls > 0
    jump = np.where(
        rows.standing, public.jump[rounds], rows.quantities - public.floors[rounds, suits]
    )
    face_calls = public.face_calls[rounds, :, faces]
    waits = (belief.seat - public.turn) * public.direction % precomputed.players
    return [
        rows.standing,
        jump > 0,
        np.minimum(jump, 6) / 3,
        precomputed.ranks[suits] / 3 - 1,
        precomputed.wild[suits],
        faces == 1,
        (suits == public.suit[rounds]) & begun,
        (faces == precomputed.faces[public.suit[rounds]]) & begun,
        (precomputed.apart[suits] != precomputed.apart[public.suit[rounds]]) & begun,
        np.minimum(face_calls[:, belief.seat], 2),
        np.minimum(face_calls[:, belief.others[0]], 2),
        np.minimum(face_calls[:, belief.others[-1]], 2),
        np.minimum(_total(face_calls > 0), 4) / 2,
        not begun,
        min(public.calls / precomputed.players, 3) - 1,
        public.calls < precomputed.players - 1,
        waits > 0,
        1 / waits if waits else 0,
    ]


def _opponent_features(belief: Belief, rows: Candidates) -> list[Array | float]:
    """The kinds of the other players, and the table."""
    precomputed, kinds = belief.public.precomputed, belief.kinds
    rules, players = precomputed.rules, precomputed.players
    about = np.concatenate([kinds[:, 0], kinds[:, -1, 2:], kinds.mean(axis=1)], axis=1)
    return [
        *(2 * about[rows.rounds].T),
        4 / players - 1,
        players == 2,
        players == 3,
        precomputed.spread / 2 - 1,
        rules.open == "anyone",
        rules.fei == "never",
        rules.wild == "until-zhai" or precomputed.steps_per_die.max() > 1,
        rules.five_bonus,
    ]


def _total(values: Array) -> Array:
    """The sum along a short last axis, where a product is far quicker than ``sum``."""
    totals: Array = values @ np.ones(values.shape[-1])
    return totals


def temperature(belief: Belief) -> Array:
    """A move that risks this much more than another is made e times less often.

    Mixing hides the dice at a price, which is not worth paying if nobody heeds the calls.
    """
    ignores_calls = belief.kinds[:, :, KINDS.index("odds")].min(axis=1)
    temperatures: Array = 0.028 * (1 - 0.8 * ignores_calls) / belief.public.precomputed.players
    return temperatures
