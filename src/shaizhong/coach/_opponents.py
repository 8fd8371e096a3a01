"""What the coach knows of the other players: nothing, their style, or their past rounds."""

from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple

from shaizhong.bots._estimation import STRANGER, STYLES, PlayerModel
from shaizhong.coach._reasons import CannotCoach, Reason
from shaizhong.games import DaHuaView
from shaizhong.notation._internal import name_key

#: With two players, advice keeps to the book until this many of the other's moves have been seen.
ENOUGH_MOVES: Final = 20
#: With two players these bots play the book, or fall back on it, so advice keeps to it too.
_BOOK_BOTS: Final = ("master", "shark")


class Opponents(NamedTuple):
    #: By seat. The viewer's is not used.
    models: tuple[PlayerModel, ...]
    #: The other seats of which something is known, and that in words.
    known: tuple[int, ...] = ()
    notes: tuple[Reason, ...] = ()
    #: Whether enough is known for advice to play on their habits instead of following a book.
    habits_known: bool = False


def strangers(view: DaHuaView) -> Opponents:
    return Opponents((STRANGER,) * view.players)


def of_style(view: DaHuaView, style: str) -> Opponents:
    if (name := style.strip().lower()) not in STYLES:
        raise CannotCoach("no_such_style", style=style, styles=list(STYLES))
    note = Reason("against_style", {"style": name})
    return Opponents((STYLES[name],) * view.players, _others(view), (note,), name != "master")


def styles_of_bots(view: DaHuaView, bots: Sequence[str | None]) -> dict[int, str]:
    """By seat, the style of each other bot that need not be learned. ``bots`` are by seat.

    With two players, a weak bot is played by the book until its habits have been seen.
    """
    named = {seat: "master" if bot in _BOOK_BOTS else bot for seat, bot in enumerate(bots)}
    usable = ("master",) if view.players == 2 else STYLES
    return {s: style for s, style in named.items() if s != view.seat and style and style in usable}


def as_seen(
    view: DaHuaView,
    names: Sequence[str | None],
    models: Mapping[str, PlayerModel],
    bots: Sequence[str | None] = (),
) -> Opponents:
    """``names`` and the kinds of any ``bots`` are by seat, and ``models`` by name."""
    if len(names) != view.players:
        raise CannotCoach("name_for_each_seat", players=view.players)
    named = styles_of_bots(view, bots)
    if len(named) == view.players - 1 and len(alike := set(named.values())) == 1:
        return of_style(view, alike.pop())
    by_key = {name_key(name): model for name, model in models.items()}
    seated = [by_key.get(name_key(name or ""), STRANGER) for name in names]
    seated[view.seat or 0] = STRANGER
    for seat, style in named.items():
        seated[seat] = STYLES[style]
    seen = [seat for seat, model in enumerate(seated) if model.moves_seen]
    moves = sum(model.moves_seen for model in seated)
    notes = [Reason("against_bots", {})] if named else []
    if seen:
        players = tuple(names[seat] for seat in seen)
        notes.append(Reason("against_seen", {"players": players, "count": moves}))
    known = tuple(sorted([*seen, *named]))
    return Opponents(tuple(seated), known, tuple(notes), moves >= ENOUGH_MOVES)


def _others(view: DaHuaView) -> tuple[int, ...]:
    return tuple(seat for seat in range(view.players) if seat != view.seat)
