"""The choices that a finished round shows its players to have made, as features."""

from collections.abc import Container, Iterator, Sequence, Set
from typing import NamedTuple

import numpy as np

from shaizhong.bots._engine.features import (
    BEST_RAISE,
    CUTS_IN_BELOW,
    Features,
    Tables,
    features_for,
)
from shaizhong.bots._engine.positions import Positions
from shaizhong.bots._hands import Array, hands_for
from shaizhong.games import EXACT, Action, Call, Calling, DaHuaRules
from shaizhong.games._internal import SHAKES
from shaizhong.notation import Round


class Observations(NamedTuple):
    """Some choices by one player, with a row for each option that was passed over."""

    #: [row, feature], less the features of the option that was taken.
    features: Array
    #: [row]: whether it is the first of its choice.
    is_first: Array
    #: The turns that they were made in.
    moves: int


class _Turn(NamedTuple):
    """A seat's chance to open, some calls into the round."""

    row: int
    seat: int
    opened: bool


def observations_in(round_: Round, seats: Container[int]) -> dict[int, Observations]:
    """By seat, those that these seats made for themselves, with dice that the round shows."""
    rules, entries = round_.rules, round_.entries
    if not isinstance(rules, DaHuaRules) or round_.void or any(e.spoken for e in entries):
        return {}
    cups = {e.seat: e.dice for e in entries if e.move is Action.ROLL and e.seat in seats}
    hands = {seat: hands_for(rules).index(cup) for seat, cup in cups.items() if cup}
    if not hands:
        return {}

    at, on_turn, out_of_turn = _turns(round_, rules, hands.keys())
    held = np.array([hands.get(seat, 0) for seat in range(at.ruleset.players)])
    features = features_for(at.ruleset)
    free = [turn for turn in on_turn if turn.row and at.may_raise[turn.row].any()]
    found = [
        *_opening(features, features.opens, at, held, free),
        *_opening(features, features.cuts_in, at, held, out_of_turn),
        *_raising(features, at, held, [turn for turn in on_turn if not turn.opened]),
    ]
    if not found:
        return {}
    rows, is_first, by = map(np.concatenate, zip(*found, strict=True))
    return {
        seat: Observations(rows[own], is_first[own], sum(turn.seat == seat for turn in on_turn))
        for seat in hands
        if (own := by == seat).any()
    }


def _turns(
    round_: Round, rules: DaHuaRules, seats: Set[int]
) -> tuple[Positions, list[_Turn], list[_Turn]]:
    """The positions along a round, and the turns that these seats had on turn and out of turn."""
    # Somebody for whom the table had to move may not have been watching.
    watching = sorted(seats - {entry.seat for entry in round_.entries if entry.auto})
    calling = Calling.start(len(round_.players), rules, starter=round_.starter)
    calls, on_turn, out_of_turn = [], [], []
    for row, entry in enumerate(each for each in round_.entries if each.move not in SHAKES):
        seat, move, turn = entry.seat, entry.move, calling.turn
        if move is EXACT:
            break  # The model has no such move, and it is not a doubt of the call.
        if row and rules.open == "anyone":
            # If somebody cut in, the others may just have been slower.
            for other in watching:
                if other not in (turn, calling.caller) and seat in (turn, other):
                    out_of_turn.append(_Turn(row, other, other == seat))
        if seat == turn and seat in seats and not entry.auto:
            on_turn.append(_Turn(row, seat, not isinstance(move, Call)))
        if not isinstance(move, Call):
            break
        calls.append((seat, move))
        calling = calling.after_call(seat, move, calling.reversals)
    return Positions.along(calls, calling), on_turn, out_of_turn


def _opening(
    features: Features, choice: Tables, along: Positions, hands: Array, turns: Sequence[_Turn]
) -> Iterator[tuple[Array, Array, Array]]:
    if turns:
        rows, seats, opened = np.array(turns).T
        at = along.take(rows)
        indexes = features.open_indexes(at, seats)
        held = at.ruleset.hands.counts[at.suit, hands[seats]]
        options = np.arange(2)[:, None] * choice.read(indexes, held)[:, None]
        is_legal = np.ones((len(rows), 2), bool)
        if choice is features.cuts_in:
            is_legal &= features.alone[indexes[0], held][:, None] < CUTS_IN_BELOW
        else:
            options[:, 1, BEST_RAISE] = features.best_raises(at, seats)[at.rows, hands[seats]]
        yield _passed_over(features, choice, options, is_legal, opened, seats)


def _raising(
    features: Features, along: Positions, hands: Array, turns: Sequence[_Turn]
) -> Iterator[tuple[Array, Array, Array]]:
    if turns:
        rows, seats, _ = np.array(turns).T
        at, suits, ruleset = along.take(rows), along.suit[rows + 1], along.ruleset
        counts = ruleset.hands.counts.T[hands[seats]]
        options = features.suits.read(features.suit_indexes(at, seats), counts)
        yield _passed_over(features, features.suits, options, at.may_raise, suits, seats)
        indexes = features.jump_indexes(along, seats, rows, suits)
        options = features.jumps.read(indexes, counts[at.rows, suits, None])
        is_legal = along.by_level(rows, suits) <= ruleset.most
        levels = along.level_made(rows)
        yield _passed_over(features, features.jumps, options, is_legal, levels, seats)


def _passed_over(
    features: Features, choice: Tables, options: Array, is_legal: Array, made: Array, seats: Array
) -> tuple[Array, Array, Array]:
    """The rows of ``Observations`` and their seats, from [choice, option, feature]."""
    is_legal[np.arange(len(made)), made] = False
    choices, others = is_legal.nonzero()
    rows = np.zeros((len(choices), features.cuts_in.columns.stop), np.float32)
    rows[:, choice.columns] = options[choices, others] - options[choices, made[choices]]
    return rows, is_legal.cumsum(axis=1)[is_legal] == 1, seats[choices]
