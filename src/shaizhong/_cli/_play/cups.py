"""Da Hua in the terminal: what is shown."""

from collections.abc import Sequence
from typing import Final

from rich.cells import cell_len, set_cell_size

from shaizhong._cli._games.dahua import round_ending
from shaizhong._cli._report import sentences
from shaizhong._cli._screen import Screen, digits
from shaizhong._cli.options import language, words
from shaizhong.dice import Dice
from shaizhong.games import Action, Call, DaHua, Move
from shaizhong.notation import say

# More than these would not fit a window of 24 lines.
_MOST_CUPS_DRAWN: Final = 3
_MOST_MOVES_RECALLED: Final = 12


class CupsDisplay:
    def __init__(self, screen: Screen, names: Sequence[str]) -> None:
        self._screen, self._names = screen, names
        width = max(map(cell_len, names)) + 2
        self._labels = [set_cell_size(name, width) for name in names]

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
            said = said.ljust(20)
        self._screen.line("  ", self._labels[seat], (said, "bold"), (aid, "dim"))

    def recent_moves(self, history: Sequence[tuple[int, Move]]) -> None:
        for end in range(len(history))[-_MOST_MOVES_RECALLED:]:
            self.last_move(history[: end + 1])

    def choices(self, game: DaHua) -> None:
        """What the seat on turn may say."""
        calling = game.calling
        actions = [str(move) for move in game.legal_moves(game.turn) if isinstance(move, Action)]
        lowest = [str(call) for call in calling.lowest_calls]
        standing = ""
        if calling.stake > 1:
            standing = words("term.stake", stake=calling.stake)
        elif calling.last and game.rules.wild == "until-zhai":
            zhai = "term.ones_called" if calling.last.face == 1 else "term.ones_not_wild"
            standing = words(zhai if calling.last.zhai else "term.ones_wild")
        offer = words("term.lowest", calls=lowest) if lowest else ""
        if calling._must_say_fei():
            offer = words("hint.say_fei", reason=offer)
        rest = words("term.or_say" if lowest else "term.say", moves=actions) if actions else ""
        self._screen.line(sentences(standing, offer, rest), style="dim")

    def ending(self, game: DaHua) -> None:
        cups, call, rules = game.view(None).cups, game.calling.last, game.rules
        self._screen.line()
        for seat, cup in enumerate(cups or ()):
            assert call is not None
            lit, gives = rules.matches(cup, call), rules.count(cup, call)
            key = "term.gives_with_bonus" if gives > sum(lit) else "term.gives"
            if rules.straight == "zero" and rules.is_straight(cup):
                key = "term.straight_gives_none"
            self._screen.line(self._labels[seat], digits(cup, lit), "  ", words(key, total=gives))
            if game.players <= _MOST_CUPS_DRAWN:
                self._screen.dice(cup, lit)
        self._screen.line(round_ending(game, self._names), style="bold")
