"""The choices that a finished round shows its players to have made, as features."""

from collections.abc import Container, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from shaizhong.bots._engine.features import (
    BEST_RAISE,
    CUTS_IN_BELOW,
    Features,
    Tables,
    features_for,
)
from shaizhong.bots._engine.positions import Positions, ruleset_for
from shaizhong.bots._hands import Array
from shaizhong.games import EXACT, Action, Call, Calling, DaHuaRules, Reversal
from shaizhong.games._internal import SHAKES
from shaizhong.notation import Entry, Round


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
    ruleset = ruleset_for(rules, len(round_.players))
    cups = {e.seat: e.dice for e in entries if e.move is Action.ROLL and e.seat in seats}
    hands = {seat: ruleset.hands.index(cup) for seat, cup in cups.items() if cup}
    moves = [entry for entry in entries if entry.move not in SHAKES]
    calls = list(takewhile(lambda entry: isinstance(entry.move, Call), moves))
    moves = moves[: len(calls) + 1]
    on_turn, out_of_turn = _turns(round_, moves, hands)
    if not (on_turn or out_of_turn):
        return {}

    made = [(e.seat, e.move) for e in calls if isinstance(e.move, Call)]
    face_changers = Calling.start(ruleset.players, rules, starter=round_.starter).face_changers
    at = Positions.along(ruleset, made, face_changers, moves[-1].seat)
    held = np.array([hands.get(seat, 0) for seat in range(ruleset.players)])
    features = features_for(ruleset)
    may_raise = at.floors.min(axis=1) <= ruleset.most
    free = [turn for turn in on_turn if turn.row and may_raise[turn.row]]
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


def level_of(at: Positions, rows: Array) -> Array:
    """The level that stands for the call made in each of these rows of ``Positions.along``."""
    suits, quantities = at.suit[rows + 1], at.quantity[rows + 1]
    jumps = at.ruleset.quantities[suits, at.floors[rows, suits], 1:]
    gaps = np.abs(jumps - quantities[:, None]) + at.ruleset.barred * (jumps > at.ruleset.most)
    levels: Array = (gaps.argmin(axis=1) + 1) * at.jumped[rows + 1]
    return levels


def _turns(
    round_: Round, moves: Sequence[Entry], seats: Container[int]
) -> tuple[list[_Turn], list[_Turn]]:
    """Those that these seats had on turn, and out of turn."""
    assert isinstance(round_.rules, DaHuaRules)
    # Somebody for whom the table had to move may not have been watching.
    absent = {entry.seat for entry in round_.entries if entry.auto}
    players, on_turn, out_of_turn = len(round_.players), [], []
    turn, caller, direction = round_.starter, None, 1
    for row, (seat, move, auto) in enumerate((e.seat, e.move, e.auto) for e in moves):
        if move is EXACT:
            break  # The model has no such move, and it is not a doubt of the call.
        if row and round_.rules.open == "anyone":
            # If somebody cut in, the others may just have been slower.
            for other in range(players) if seat == turn else [seat]:
                if other in seats and other not in {turn, caller, *absent}:
                    out_of_turn.append(_Turn(row, other, other == seat))
        if seat == turn and seat in seats and not auto:
            on_turn.append(_Turn(row, seat, not isinstance(move, Call)))
        direction = -direction if isinstance(move, Reversal) else direction
        turn, caller = (seat + direction) % players, seat
    return on_turn, out_of_turn


def _opening(
    features: Features, choice: Tables, along: Positions, hands: Array, turns: Sequence[_Turn]
) -> Iterator[tuple[Array, Array, Array]]:
    if turns:
        rows, seats, opened = np.array(turns).T
        at = along.take(rows)
        indexes, held = (
            features.open_indexes(at, seats),
            at.ruleset.hands.counts[at.suit, hands[seats]],
        )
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
        is_legal = at.floors <= ruleset.most
        yield _passed_over(features, features.suits, options, is_legal, suits, seats)
        indexes = features.jump_indexes(along, seats, rows, suits)
        options = features.jumps.read(indexes, counts[at.rows, suits, None])
        is_legal = ruleset.quantities[suits, along.floors[rows, suits]] <= ruleset.most
        yield _passed_over(
            features, features.jumps, options, is_legal, level_of(along, rows), seats
        )


def _passed_over(
    features: Features, choice: Tables, options: Array, is_legal: Array, made: Array, seats: Array
) -> tuple[Array, Array, Array]:
    """The rows of ``Observations`` and their seats, from [choice, option, feature]."""
    is_legal[np.arange(len(made)), made] = False
    choices, others = is_legal.nonzero()
    rows = np.zeros((len(choices), features.cuts_in.columns.stop), np.float32)
    rows[:, choice.columns] = options[choices, others] - options[choices, made[choices]]
    return rows, is_legal.cumsum(axis=1)[is_legal] == 1, seats[choices]
