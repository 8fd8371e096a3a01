"""Red and Black at a table. The server shakes every cup, so a player only ever picks."""

from collections.abc import Sequence
from typing import ClassVar, Final, Literal

from msgspec import Struct
from msgspec.structs import asdict

from shaizhong._table.games import RoundView, TablePart
from shaizhong._table.state import RoundState
from shaizhong.games import HongHei, Pick

_FACES: Final = {str(pick): pick.faces for pick in Pick}
#: How long a page shows the lifted cups in place of the picks.
_LIFT_MS: Final = 3500


class LiftedHandView(Struct, frozen=True):
    player: int
    dice: Sequence[int]
    left: int


class LiftView(Struct, frozen=True):
    player: int
    move: str
    auto: bool
    cups: Sequence[LiftedHandView]


class HongHeiRoundView(RoundView, frozen=True):
    phase: Literal["picking", "over"]
    picks: dict[str, Sequence[int]]
    lifts: Sequence[LiftView]


class _HongHeiTable(TablePart[HongHei]):
    view_type = HongHeiRoundView
    #: Long enough to look at the cups that have just lifted.
    pauses_ms: ClassVar = {"picking": (4000, 4800)}

    def view(
        self, common: RoundView, seen: RoundState, game: HongHei | None, whole: bool
    ) -> RoundView:
        lifts = []
        shaken: dict[int, tuple[int, ...]] = {}
        for moved, entry in zip(seen.moves, seen.entries(), strict=True):
            if isinstance(pick := entry.move, Pick):
                cups = [LiftedHandView(p, shaken[p], pick.leaves(shaken[p])) for p in seen.players]
                lifts.append(LiftView(moved.player, moved.move, moved.auto, cups))
            else:
                shaken[moved.player] = moved.dice or ()
        return HongHeiRoundView(**asdict(common), picks=dict(_FACES), lifts=lifts)

    def reveal_ms(self, round_: RoundState) -> int:
        return _LIFT_MS if any(moved.move in _FACES for moved in round_.moves) else 0


PART: Final = _HongHeiTable()
