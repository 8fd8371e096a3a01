"""Da Hua in the terminal: what is shown."""

from collections.abc import Sequence
from typing import Final

from rich.cells import cell_len, set_cell_size

from shaizhong._cli._endings import dice_left, duel_endings, match_news
from shaizhong._cli._play.choices import choices, direction
from shaizhong._cli._report import sentences
from shaizhong._cli._screen import Screen, digits
from shaizhong._cli.options import language, words
from shaizhong.dice import Dice
from shaizhong.games import Call, DaHua, DaHuaRules, Move
from shaizhong.notation import say

# More than these would not fit a window of 24 lines.
_MOST_CUPS_DRAWN: Final = 3
_MOST_MOVES_RECALLED: Final = 12


class CupsDisplay:
    def __init__(self, screen: Screen, names: Sequence[str]) -> None:
        self._screen, self._names = screen, names
        width = max(map(cell_len, names)) + 2
        self._labels = [set_cell_size(name, width) for name in names]

    def match(self, game: DaHua, out: Sequence[str]) -> None:
        """Where the match stands, if the round is part of one."""
        if game.rules.lose != "die":
            return
        dice = game.rules.dice_per_seat(game.players)
        in_all = words("term.dice_in_all", count=sum(dice))
        watching = words("term.watching", players=out) if out else ""
        self._screen.line(sentences(dice_left(self._names, dice), in_all, watching))
        if game.rules.palifico_round:
            self._screen.line(sentences(words("term.palifico"), words("term.palifico_means")))

    def direction(self, game: DaHua) -> None:
        self._screen.line("  ", direction(game.calling, self._names), style="dim")

    def straights(self, shown: Sequence[tuple[int, Dice]]) -> None:
        for seat, dice in shown:
            self._screen.line(words("term.showed_straight", name=self._names[seat]), digits(dice))

    def last_move(self, history: Sequence[tuple[int, Move]]) -> None:
        seat, move = history[-1]
        before = history[-2][1] if len(history) > 1 else None
        after = before if isinstance(before, Call) else None
        said = say(move, language(), after=after)
        aid = ""
        if language() == "en":
            aid = f"{say(move, 'zh-Hans', after=after)} {say(move, 'pinyin', after=after)}"
            said = f"{said:<19} "
        self._screen.line("  ", self._labels[seat], (said, "bold"), (aid, "dim"))

    def recent_moves(self, history: Sequence[tuple[int, Move]]) -> None:
        for end in range(len(history))[-_MOST_MOVES_RECALLED:]:
            self.last_move(history[: end + 1])

    def choices(self, game: DaHua) -> None:
        """What the seat on turn may say."""
        for text in choices(game.calling, self._names):
            self._screen.line(text, style="dim")

    def ending(self, game: DaHua) -> None:
        calls = [call for _, call in game.calling.standing]
        for duel, text in enumerate(duel_endings(game, self._names)):
            self._screen.line()
            if cups := game.view(None).cups:
                drawn = game.players <= _MOST_CUPS_DRAWN and len(calls) == 1
                self._cups(game.rules, cups, calls[duel], drawn=drawn)
            self._screen.line(text, style="bold")
        if news := match_news(game, self._names):
            self._screen.line(news, style="bold")

    def _cups(self, rules: DaHuaRules, cups: Sequence[Dice], call: Call, *, drawn: bool) -> None:
        widest = max(map(len, cups))
        for label, cup in zip(self._labels, cups, strict=True):
            lit, gives = rules.matches(cup, call), rules.count(cup, call)
            key = "term.gives_with_bonus" if gives > sum(lit) else "term.gives"
            if rules.straight == "zero" and rules.is_straight(cup):
                key = "term.straight_gives_none"
            gap = "   " * (widest - len(cup)) + "  "
            self._screen.line(label, digits(cup, lit), gap, words(key, total=gives))
            if drawn:
                self._screen.dice(cup, lit)
