"""Red and Black in a record, and its picks as people say them."""

import re
from collections.abc import Sequence
from typing import Final

from shaizhong.errors import IllegalMove, Unreadable
from shaizhong.games import Action, HongHei, Move, Pick
from shaizhong.notation._games import NotationPart
from shaizhong.notation._lexicon import plain
from shaizhong.notation._record import Entry, Round

_SPELLINGS: Final = {
    Pick.RED: "red reds hong 红 紅",
    Pick.BLACK: "black blacks blue hei 黑",
    Pick.BIG: "big high large da 大",
    Pick.SMALL: "small low little xiao 小",
    Pick.ODD: "odd odds dan 单 單 奇",
    Pick.EVEN: "even evens shuang 双 雙 偶",
}
_PICKS: Final = {word: pick for pick, words in _SPELLINGS.items() for word in words.split()}
# Only words that cannot change the sense: 不要红 must never read as red.
_FILLERS: Final = (
    "i ill say says said call calls pick picks name names remove take out the dice ones wo "
    "我 喊 叫 选 選 出 拿掉 拿走 去掉 色 数 數 的 点 吧 啦 啊"
)
_WORD: Final = re.compile(
    "|".join(sorted([*_PICKS, *_FILLERS.split()], key=len, reverse=True)) + r"|[^\W_]"
)


class _HongHeiNotation(NotationPart[HongHei]):
    def read_move(self, text: str, game: HongHei, seat: int | None = None) -> Move:
        if len(picks := _picks_in(text)) != 1:
            raise Unreadable("unreadable_pick", text=text.strip())
        return picks.pop()

    def has_move_words(self, text: str) -> bool:
        return bool(_picks_in(text))

    def prepared(self, game: HongHei, entry: Entry, players: Sequence[str]) -> HongHei:
        missing = [name for name, cup in zip(players, game.cups, strict=True) if cup is None]
        if missing and entry.move is not Action.ROLL and not game.over:
            raise IllegalMove("pick_needs_rolls", players=missing)
        return game

    def cup_size(self, round_: Round, at: int) -> int:
        seat, size = round_.entries[at].seat, super().cup_size(round_, at)
        dice = None
        for entry in round_.entries[:at]:
            if isinstance(entry.move, Pick) and dice:
                size = entry.move.leaves(dice) or 1
            elif entry.seat == seat:
                dice = entry.dice
        return size


PART: Final = _HongHeiNotation()


def _picks_in(text: str) -> set[Pick]:
    """None at all if the text has a word that is not known."""
    words = set(_WORD.findall(plain(text))).difference(_FILLERS.split())
    return {_PICKS[word] for word in words} if words <= _PICKS.keys() else set()
