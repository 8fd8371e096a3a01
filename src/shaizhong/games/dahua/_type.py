"""Da Hua, as the rest of the program sees it."""

from collections.abc import Iterable, Iterator, Sequence

from shaizhong.games._game_type import GameType, Step
from shaizhong.games._moves import Action, Call, Move, lifts_cups
from shaizhong.games.dahua._round import STRAIGHTS_THAT_LOSE, DaHua, DaHuaView
from shaizhong.games.dahua._rules import DaHuaRules


class DaHuaType(GameType[DaHuaRules, DaHua]):
    name = family = DaHua.name
    rules, view = DaHuaRules, DaHuaView
    other_names = ("吹牛", "liarsdice")
    record_format = 1
    can_be_spoken = True
    simultaneous_phases = ("shaking",)

    def start(self, rules: DaHuaRules, players: int, starter: int, throw_for_order: bool) -> DaHua:
        return DaHua.start(players, rules, starter=starter)

    def phase(self, game: DaHua) -> str:
        return "shaking" if game.shaking else "pi" if game.calling.stake > 1 else "calling"

    def to_deal(self, game: DaHua) -> Sequence[int]:
        return [seat for seat in game.shaking if game.cups[seat] is None]

    def apply_spoken(self, game: DaHua, seat: int, move: Move, reversals: int = 0) -> DaHua:
        if not isinstance(move, Call):
            return super().apply_spoken(game, seat, move)
        return game.heard(seat, move, reversals=reversals)

    def next_starter(self, game: DaHua) -> int | None:
        return game._next_starter() if game.over else None

    def shown_rolls(self, rules: DaHuaRules, steps: Sequence[Step]) -> Iterable[int]:
        lifted = steps and lifts_cups(steps[-1].move)
        return range(len(steps)) if lifted else straights_shown(rules, steps)


def straights_shown(rules: DaHuaRules, steps: Sequence[Step]) -> Iterator[int]:
    """The places of the shakes that were shown as straights, in the order of showing."""
    shakes: dict[int, list[int]] = {}
    for at, step in enumerate(steps):
        if step.move is Action.ROLL:
            earlier = shakes.setdefault(step.seat, [])
            yield from earlier[-1:]
            earlier.append(at)
            if len(earlier) == STRAIGHTS_THAT_LOSE and rules.is_straight(step.dice or ()):
                yield at
