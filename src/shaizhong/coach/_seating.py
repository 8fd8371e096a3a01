"""Who sits where, from the names that were typed before the calls."""

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from shaizhong.coach._reasons import Reason
from shaizhong.games import DaHuaView
from shaizhong.notation import Record
from shaizhong.notation._internal import name_key

_ONESELF: Final = ("me", "i", "我")


class Seating(NamedTuple):
    #: By seat. None where nothing says who sits there.
    names: tuple[str | None, ...]
    #: How the names contradict the seats. The seats win: each move is by the player on turn.
    warnings: tuple[Reason, ...]


def seating_of(
    view: DaHuaView, speakers: Sequence[str | None], usual: Sequence[str] = ()
) -> Seating:
    """``speakers`` has the name given for each move so far, and then for the viewer.

    If the names fit the ``usual`` order round the table, it supplies those that are missing.
    """
    names: dict[int, str] = {}
    warnings = []
    assert view.seat is not None
    seats = [*(seat for seat, _ in view.history), view.seat]
    for seat, name in zip(seats, speakers, strict=True):
        if name is None:
            continue
        holder = next((s for s, other in names.items() if name_key(other) == name_key(name)), None)
        if name_key(name) in _ONESELF and name_key(name) not in map(name_key, usual):
            if seat != view.seat:
                warnings.append(Reason("not_your_seat", {"player": name, "seats": view.players}))
        elif holder is None and seat in names:
            fields = {"player": name, "other": names[seat], "seats": view.players}
            warnings.append(Reason("seat_named_twice", fields))
        elif holder is None:
            names[seat] = name
        elif holder != seat:
            warnings.append(Reason("name_in_two_seats", {"player": name, "seats": view.players}))

    keys = {seat: name_key(name) for seat, name in names.items()}
    is_usual_table = len(usual) == view.players and {*keys.values()} <= {*map(name_key, usual)}
    if names and is_usual_table and not warnings:
        for order in _rotations(usual):
            if all(name_key(order[seat]) == key for seat, key in keys.items()):
                return Seating(order, ())
        warnings.append(Reason("not_usual_order", {"players": tuple(usual)}))
    # One slip shifts every later name, so only the first contradiction is worth telling.
    return Seating(tuple(map(names.get, range(view.players))), tuple(warnings[:1]))


def unmatched(view: DaHuaView, names: Sequence[str | None], record: Record) -> Iterator[Reason]:
    """Warnings of other players whom the record cannot be used for."""
    others = [name for seat, name in enumerate(names) if name and seat != view.seat]
    recorded = {name_key(name) for round_ in record.rounds for name in round_.players}
    if not others:
        yield Reason("nobody_named", {})
    elif missing := tuple(name for name in others if name_key(name) not in recorded):
        yield Reason("not_in_record", {"players": missing})


def _rotations(names: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return ((*names[first:], *names[:first]) for first in range(len(names)))
