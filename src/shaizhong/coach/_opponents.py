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
#: With two players these bots play the book, or fall back on it, so leaving it would only lose.
BOOK_BOTS: Final = ("master", "shark")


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


def as_seen(
    view: DaHuaView, names: Sequence[str | None], models: Mapping[str, PlayerModel]
) -> Opponents:
    """``names`` are by seat, and ``models`` by name."""
    if len(names) != view.players:
        raise CannotCoach("name_for_each_seat", players=view.players)
    by_key = {name_key(name): model for name, model in models.items()}
    seated = tuple(by_key.get(name_key(name or ""), STRANGER) for name in names)
    known = tuple(seat for seat in _others(view) if seated[seat].moves_seen)
    unsure = tuple(seat for seat in _others(view) if seated[seat].moves_seen < ENOUGH_MOVES)
    if not known:
        return strangers(view)
    moves = sum(seated[seat].moves_seen for seat in known)
    note = Reason("against_seen", {"players": tuple(names[s] for s in known), "count": moves})
    return Opponents(seated, known, unsure, (note,))


def _others(view: DaHuaView) -> tuple[int, ...]:
    return tuple(seat for seat in range(view.players) if seat != view.seat)
