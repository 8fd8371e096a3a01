"""The calls worth a thought, and the chance of losing the round after each."""

from dataclasses import dataclass
from typing import Final

import numpy as np

from shaizhong.bots._hands import SUITS, Array
from shaizhong.bots._master.belief import Belief
from shaizhong.bots._master.network import Network, clamp, logit, sigmoid, stack
from shaizhong.bots._master.table import reaching
from shaizhong.bots._master.talk import KINDS

JUDGEMENT_FEATURES: Final = 68
_ALL_SUITS: Final = np.arange(SUITS)[:, None]
# Besides each suit's lowest raise, the quantities this far from its expected total are tried.
_JUMPS: Final = np.array([-1, 0, 1])
_HOPELESS: Final = 0.08


@dataclass(frozen=True)
class Rows:
    """Calls to be judged, from any of a batch's rounds."""

    rounds: Array
    suits: Array
    quantities: Array
    #: Whether this is the round's last call, which another seat made.
    standing: Array


@dataclass(frozen=True)
class Verdict:
    """What is expected to come of each row."""

    features: Array
    #: The chance that the call is true.
    true: Array
    #: The chance that it is opened, if it is false.
    caught: Array
    #: The chance of losing later in the round, after making the call or letting it stand.
    later: Array
    #: The chance of losing the round by making the call or, if it stands, by opening it.
    risk: Array


def sensible_rows(belief: Belief) -> Rows:
    """The standing call and the raises worth judging, for the seat on turn."""
    talk, table = belief.talk, belief.talk.table
    floors = talk.floors[:, :, None]
    stride = max(1, round(table.spread / 2.4))
    middle = np.floor(belief.means[:, :, None]).astype(int)
    quantities = np.concatenate(
        [floors, np.maximum(middle, floors + 1 + stride) + stride * _JUMPS], axis=2
    )
    needed = quantities - belief.own[:, :, None]
    chances = reaching(belief.tails, talk.rounds[:, None, None], _ALL_SUITS, needed)
    # Where every raise is hopeless, the least hopeless ones remain.
    bar = np.minimum(_HOPELESS, chances[:, :, 0].max(axis=1) / 2 - 1e-9)[:, None, None]
    rounds, suits, steps = np.nonzero((chances >= bar) & (quantities <= table.most))
    raises = Rows(rounds, suits, quantities[rounds, suits, steps], np.zeros(len(rounds), bool))
    return joined(standing_rows(belief), raises) if talk.calls else raises


def standing_rows(belief: Belief) -> Rows:
    talk = belief.talk
    return Rows(talk.rounds, talk.suit, talk.quantity, np.ones(len(talk.suit), bool))


def joined(first: Rows, second: Rows) -> Rows:
    return Rows(*map(np.concatenate, zip(vars(first).values(), vars(second).values(), strict=True)))


def judge(judgement: Network, belief: Belief, rows: Rows) -> Verdict:
    features = _features(belief, rows)
    true, caught, later = outcomes(features, judgement(features)).T
    # A call that the seat's own dice settle needs no estimate.
    needed = rows.quantities - belief.own[rows.rounds, rows.suits]
    table = belief.talk.table
    possible = reaching(table.odds[belief.seat], 0, rows.suits, needed) > 1e-13
    true = np.where(needed <= 0, 1.0, true * possible)
    risk = np.where(rows.standing, true, np.minimum((1 - true) * caught + later, 1))
    return Verdict(features, true, caught, later, risk)


def outcomes(features: Array, outputs: Array) -> Array:
    """[row, (true, caught, later)]. The first corrects the chance that Bayes' rule gave."""
    logits = outputs.copy()
    logits[:, 0] += 4 * features[:, 0]
    return sigmoid(logits)


def _features(belief: Belief, rows: Rows) -> Array:
    columns = [
        *_chances(belief, rows),
        *_next_seat(belief, rows),
        *_room(belief, rows),
        *_story(belief, rows),
        *_company(belief, rows),
    ]
    return stack(columns, rows.rounds.shape)


def _chances(belief: Belief, rows: Rows) -> list[Array | float]:
    """How likely the call is, by each way of reckoning."""
    talk, table, rounds, suits = belief.talk, belief.talk.table, rows.rounds, rows.suits
    own = belief.own[rounds, suits]
    needed = rows.quantities - own
    believed = reaching(belief.tails, rounds, suits, needed)
    read_tails = talk.read_tails if belief.seat == talk.turn else talk.read_without(belief.seat)
    best_held = (belief.own[:, None] * (table.steps <= 1)).max(axis=2)[rounds, suits]
    return [
        logit(believed) / 4,
        2 * believed - 1,
        2 * reaching(belief.tails, rounds, suits, needed + 1) - 1,
        2 * reaching(belief.tails, rounds, suits, needed - 1) - 1,
        2 * reaching(table.odds[belief.seat], 0, suits, needed) - 1,
        2 * reaching(read_tails, rounds, suits, needed) - 1,
        clamp((belief.means[rounds, suits] - rows.quantities) / table.spread, 4) / 2,
        clamp((talk.read_means[rounds, suits] - rows.quantities) / table.spread, 4) / 2,
        own / 2 - 1,
        own == 0,
        (best_held - own) / 2,
        belief.own[rounds, 1] / 2,
    ]


def _next_seat(belief: Belief, rows: Rows) -> list[Array | float]:
    """How the call will look to the next seat, with each count that it may hold."""
    talk, table, seat, after = belief.talk, belief.talk.table, belief.seat, belief.others[0]
    rounds, suits = rows.rounds[:, None], rows.suits[:, None]
    holds = belief.counts[0][rows.rounds, rows.suits]
    needs = rows.quantities[:, None] - table.amounts
    beyond = reaching(belief.beyond_next, rounds, suits, needs - belief.own[rounds, suits])
    if_false = holds * (1.001 - beyond)
    if_false /= _total(if_false)[:, None]

    as_read = talk.cups[seat].read_counts * np.exp(table.amounts)
    as_read /= _total(as_read)[:, :, None]
    rest = [talk.cups[other].read_spectrum for other in belief.others[1:]]
    read_tails = table.at_least([table.spectrum(as_read), *rest])
    columns: list[Array | float] = [holds @ table.amounts - 1.5]
    for seen in (
        reaching(table.odds[after], 0, suits, needs),
        reaching(read_tails, rounds, suits, needs),
    ):
        columns.append(2 * _total(holds * seen) - 1)
        columns.append(2 * _total(if_false * seen) - 1)
        columns += [2 * _total(if_false * (seen < doubt)) - 1 for doubt in (0.35, 0.5, 0.65)]
    return columns


def _room(belief: Belief, rows: Rows) -> list[Array | float]:
    """How much higher the calling can go after the call: in truth, to all, and to the next seat."""
    talk, table, rounds, suits = belief.talk, belief.talk.table, rows.rounds, rows.suits
    surprise = (belief.counts[0] - talk.cups[belief.others[0]].read_counts) @ table.amounts
    columns: list[Array | float] = []
    for means in (belief.means, talk.read_means, talk.read_means + surprise):
        same_kind = (means[:, None] - table.steps).max(axis=2)[rounds, suits] - rows.quantities
        other_kind = (means[:, None] * table.switches).max(axis=2)[rounds, suits]
        other_kind -= table.switch_floors[suits, rows.quantities]
        columns += [clamp(room / table.spread, 4) / 2 for room in (same_kind, other_kind)]
    return columns


def _story(belief: Belief, rows: Rows) -> list[Array | float]:
    """The call itself, and how it follows on from the earlier ones."""
    talk, table, rounds, suits = belief.talk, belief.talk.table, rows.rounds, rows.suits
    faces, begun = table.faces[suits], talk.calls > 0
    jump = np.where(rows.standing, talk.jump[rounds], rows.quantities - talk.floors[rounds, suits])
    said = talk.said[rounds, :, faces]
    waits = (belief.seat - talk.turn) % table.players
    return [
        rows.standing,
        jump > 0,
        np.minimum(jump, 6) / 3,
        table.ranks[suits] / 3 - 1,
        table.wild[suits],
        faces == 1,
        (suits == talk.suit[rounds]) & begun,
        (faces == table.faces[talk.suit[rounds]]) & begun,
        (table.zhai[suits] != table.zhai[talk.suit[rounds]]) & begun,
        np.minimum(said[:, belief.seat], 2),
        np.minimum(said[:, belief.others[0]], 2),
        np.minimum(said[:, belief.others[-1]], 2),
        np.minimum(_total(said > 0), 4) / 2,
        not begun,
        min(talk.calls / table.players, 3) - 1,
        talk.calls < table.players - 1,
        waits > 0,
        1 / waits if waits else 0,
    ]


def _company(belief: Belief, rows: Rows) -> list[Array | float]:
    """The kinds of the other players, and the table."""
    table, kinds = belief.talk.table, belief.kinds
    rules, players = table.rules, table.players
    about = np.concatenate([kinds[:, 0], kinds[:, -1, 2:], kinds.mean(axis=1)], axis=1)
    return [
        *(2 * about[rows.rounds].T),
        4 / players - 1,
        players == 2,
        players == 3,
        table.spread / 2 - 1,
        rules.open == "anyone",
        rules.fei == "never",
        rules.wild == "until-zhai",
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
    unheard = belief.kinds[:, :, KINDS.index("odds")].min(axis=1)
    heat: Array = 0.028 * (1 - 0.8 * unheard) / belief.talk.table.players
    return heat
