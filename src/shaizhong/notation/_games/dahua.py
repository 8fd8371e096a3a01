"""Da Hua in a record."""

import dataclasses
from collections.abc import Sequence
from typing import Final

from shaizhong.errors import IllegalMove
from shaizhong.games import Action, Call, DaHua, DaHuaRules, Move
from shaizhong.games._internal import SHAKES, AnyRules
from shaizhong.notation._games import NotationPart
from shaizhong.notation._move_formatter import is_fei
from shaizhong.notation._move_parser import read_any_length
from shaizhong.notation._record import Entry, Round


class _DaHuaNotation(NotationPart[DaHua]):
    def read_move(self, text: str, game: DaHua) -> Move:
        return read_any_length(text, game.calling)

    def write_move(self, move: Move, before: Move | None) -> str:
        flies = isinstance(move, Call) and isinstance(before, Call) and is_fei(move, before)
        return f"{move}{' fei' * flies}"

    def check_line(self, game: DaHua, *, rolls: bool) -> None:
        if rolls and game.history:
            raise IllegalMove("rolls_in_round")

    def prepared(self, game: DaHua, entry: Entry, players: Sequence[str]) -> DaHua:
        return game if game.history or entry.move in SHAKES else with_dice_kept(game, players)

    def cup_size(self, round_: Round, at: int) -> int:
        assert isinstance(round_.rules, DaHuaRules)
        dice = round_.rules.dice
        return dice if isinstance(dice, int) else dice[round_.entries[at].seat]

    def turned(self, rules: AnyRules, first: int) -> AnyRules:
        assert isinstance(rules, DaHuaRules)
        if isinstance(rules.dice, int):
            return rules
        return dataclasses.replace(rules, dice=rules.dice[first:] + rules.dice[:first])


PART: Final = _DaHuaNotation()


def with_dice_kept(game: DaHua, players: Sequence[str]) -> DaHua:
    """Records leave keeping unsaid: the first call shows that everybody has."""
    if game.over:
        return game
    if missing := [name for name, cup in zip(players, game.cups, strict=True) if cup is None]:
        raise IllegalMove("rolls_missing", players=missing)
    for seat in game.view(None).shaking:
        game = game.apply(seat, Action.KEEP)
    return game
