"""What the coach knows of the other players: nothing, their style, or their past rounds."""

from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple

from shaizhong.bots._estimation import STRANGER, STYLES, PlayerModel
from shaizhong.coach._errors import CannotCoach
from shaizhong.coach._reasons import Reason
from shaizhong.games import DaHuaView
from shaizhong.notation._internal import name_key

#: Until this many of a player's moves have been seen, they might still be any kind of player.
ENOUGH_MOVES: Final = 20
#: With two players these play the book, or fall back on it, so leaving it would only lose.
BOOK_BOTS: Final = ("master", "shark")
_NO_STYLES: Final[Mapping[int, str]] = {}


class Opponents(NamedTuple):
    #: By seat. The viewer's is not used.
    models: tuple[PlayerModel, ...]
    #: The other seats of which something is known, and those that might be any kind of player.
    known: tuple[int, ...]
    unsure: tuple[int, ...]
    #: What is known, in words.
    notes: tuple[Reason, ...] = ()

    def taken_as(self, style: str) -> list[PlayerModel]:
        """The models, if all the unsure seats are of this kind."""
        return [STYLES[style] if s in self.unsure else model for s, model in enumerate(self.models)]


def strangers(view: DaHuaView) -> Opponents:
    return Opponents((STRANGER,) * view.players, (), _others(view))


def of_style(view: DaHuaView, style: str) -> Opponents:
    if (name := style.strip().lower()) not in STYLES:
        raise CannotCoach("no_such_style", style=style, styles=list(STYLES))
    note = Reason("against_style", {"style": name})
    return Opponents((STYLES[name],) * view.players, _others(view), (), (note,))


def styles_of_bots(view: DaHuaView, bots: Sequence[str | None]) -> dict[int, str]:
    """By seat, the style of each other bot that need not be learned. ``bots`` are by seat.

    With two players, a weak bot is played by the book until its habits have been seen.
    """
    styles = {seat: "master" if bot in BOOK_BOTS else bot for seat, bot in enumerate(bots)}
    usable = ("master",) if view.players == 2 else STYLES
    return {s: style for s, style in styles.items() if s != view.seat and style and style in usable}


def as_seen(
    view: DaHuaView,
    names: Sequence[str | None],
    models: Mapping[str, PlayerModel],
    styles: Mapping[int, str] = _NO_STYLES,
) -> Opponents:
    """``names`` and the ``styles`` of any bots are by seat, and ``models`` by name."""
    if len(names) != view.players:
        raise CannotCoach("name_for_each_seat", players=view.players)
    if len(styles) == view.players - 1 and len(alike := set(styles.values())) == 1:
        return of_style(view, alike.pop())
    by_key = {name_key(name): model for name, model in models.items()}
    seated = tuple(
        STYLES[styles[seat]] if seat in styles else by_key.get(name_key(name or ""), STRANGER)
        for seat, name in enumerate(names)
    )
    learned = [seat for seat in _others(view) if seat not in styles]
    seen = [seat for seat in learned if seated[seat].moves_seen]
    unsure = tuple(seat for seat in learned if seated[seat].moves_seen < ENOUGH_MOVES)
    if not (seen or styles):
        return strangers(view)
    notes = [Reason("against_bots", {})] if styles else []
    if seen:
        moves = sum(seated[seat].moves_seen for seat in seen)
        players = tuple(names[seat] for seat in seen)
        notes.append(Reason("against_seen", {"players": players, "count": moves}))
    return Opponents(seated, tuple(sorted([*seen, *styles])), unsure, tuple(notes))


def _others(view: DaHuaView) -> tuple[int, ...]:
    return tuple(seat for seat in range(view.players) if seat != view.seat)
