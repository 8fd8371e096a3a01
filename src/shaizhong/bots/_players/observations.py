"""The choices that a finished round shows its players to have made, as features."""

from collections.abc import Container, Iterator
from typing import Final, NamedTuple

import numpy as np

from shaizhong.bots._hands import SUITS, Array, suit_of
from shaizhong.bots._players.features import OUT_OF_TURN_BELOW, Features, Group, features_for
from shaizhong.bots._players.positions import LEVELS, Positions, ruleset_for
from shaizhong.games import EXACT, Action, Call, DaHuaRules, Reversal
from shaizhong.games._internal import SHAKES
from shaizhong.notation import Round

_OPEN: Final = SUITS * LEVELS


class Observation(NamedTuple):
    """One choice: on turn among every raise and opening, or out of turn whether to open."""

    seat: int
    on_turn: bool
    #: [move, feature], less the features of the move that was made.
    features: Array
    #: [move]
    is_legal: Array


def observations_in(round_: Round, seats: Container[int]) -> Iterator[Observation]:
    """Those that these seats made for themselves, with dice that the round shows."""
    rules, entries = round_.rules, round_.entries
    if not isinstance(rules, DaHuaRules) or round_.void or any(e.spoken for e in entries):
        return
    ruleset = ruleset_for(rules, len(round_.players))
    cups = {e.seat: e.dice for e in entries if e.move is Action.ROLL and e.seat in seats}
    # Somebody for whom the table had to move may not have been watching.
    absent = {entry.seat for entry in entries if entry.auto}
    counts = {s: ruleset.hands.counts[:, ruleset.hands.index(c)] for s, c in cups.items() if c}
    at = Positions.start(ruleset, round_.starter)
    for entry in entries:
        seat, move = entry.seat, entry.move
        if move in SHAKES:
            continue
        if move is EXACT:
            return  # The model has no such move, and it is not a doubt of the call.
        if at.calls and rules.open == "anyone":
            bystanders = set(counts) - absent - {at.turn, at.caller}
            # If somebody cut in, the others may just have been slower.
            for other in sorted(bystanders if seat == at.turn else bystanders & {seat}):
                features = features_for(ruleset, other)
                yield from _cutting_in(features, at, counts[other], opened=other == seat)
        if seat == at.turn and seat in counts and not entry.auto:
            call = move if isinstance(move, Call) else None
            yield _on_turn(features_for(ruleset, seat), at, counts[seat], call)
        if not isinstance(move, Call):
            return
        at = after_call(at, move)


def after_call(at: Positions, call: Call) -> Positions:
    at = at.turned() if isinstance(call, Reversal) else at
    return at.after(at.rows, np.array([suit_of(call)]), np.array([call.quantity]))


def level_of(quantities: Array, call: Call) -> int:
    """The level that stands for a call, given one position's [suit, level]."""
    gaps = np.abs(quantities[suit_of(call)] - call.quantity)
    is_jump = call.quantity > quantities[suit_of(call), 0]
    return int(gaps[1:].argmin()) + 1 if is_jump else 0


def _on_turn(features: Features, at: Positions, counts: Array, call: Call | None) -> Observation:
    """A ``call`` of None is an open or a pi."""
    ruleset = at.ruleset
    quantities = ruleset.quantities(at.floors)
    raises = _read(features.raises, features.raise_indexes(at, quantities), counts[:, None])
    opens = _read(features.opens, features.open_indexes(at), counts[at.suit])
    width = raises.shape[-1]
    rows = np.zeros((_OPEN + 1, width + opens.shape[-1]), np.float32)
    rows[:_OPEN, :width], rows[_OPEN, width:] = raises.reshape(_OPEN, -1), opens
    is_legal = np.append(quantities.ravel() <= ruleset.most, at.calls > 0)
    made = _OPEN if call is None else suit_of(call) * LEVELS + level_of(quantities[0], call)
    is_legal[made] = True
    return Observation(features.seat, True, rows - rows[made], is_legal)


def _cutting_in(
    features: Features, at: Positions, counts: Array, *, opened: bool
) -> Iterator[Observation]:
    count = counts[at.suit]
    if features.alone[at.suit, at.quantity, count] < OUT_OF_TURN_BELOW:
        opens = _read(features.cuts_in, features.open_indexes(at)[:2], count)
        rows = np.vstack([0 * opens, opens])
        yield Observation(features.seat, False, rows - rows[int(opened)], np.ones(2, bool))


def _read(groups: tuple[Group, ...], indexes: tuple[Array, ...], counts: Array) -> Array:
    parts = [group.table[at, counts] for group, at in zip(groups, indexes, strict=True)]
    return np.concatenate(parts, axis=-1)
