"""Who is playing, the game as it stands, and the record of it so far."""

from collections.abc import Iterator, Sequence
from itertools import count, cycle, islice
from random import Random, SystemRandom
from typing import Final, NamedTuple

from msgspec.structs import replace

from shaizhong._cli.options import language, words
from shaizhong.bots import BOTS, Bot, get_bot
from shaizhong.bots._internal import next_move
from shaizhong.dice import Dice, roll
from shaizhong.errors import Unreadable
from shaizhong.games import UNSEEN, Action, DaHua, Move, Score, start_game
from shaizhong.games._internal import MIN_PLAYERS, AnyRules, check_players
from shaizhong.notation import Entry, Record, Round
from shaizhong.notation._internal import LONGEST_NAME, check_names, name_key

_DEFAULT_BOT: Final = "odds"


class Seat(NamedTuple):
    name: str
    #: The name, and for a bot which one it is.
    title: str
    bot: Bot | None = None


def take_seats(
    rules: AnyRules, people: Sequence[str], bots: int | None, kinds: Sequence[str]
) -> list[Seat]:
    """The people, then the bots. Unnamed people fill a table that would be too small."""
    dice = getattr(rules, "dice", None)
    wanted = len(dice) if isinstance(dice, tuple) else MIN_PLAYERS
    if bots is None:
        bots = len(kinds) or max(wanted - max(len(people), 1), 0)
    if bots < len(kinds):
        raise Unreadable("more_bots_named", named=len(kinds), bots=bots)
    humans = max(len(people), wanted - bots, 1)
    check_players(humans + bots)
    names = [" ".join(name.split()) for name in people]
    check_names(names, LONGEST_NAME)
    if humans == 1 and not names:
        names = [words("term.you")]
    names += list(islice(_free_names("term.person", names, len(names) + 1), humans - len(names)))
    bot_names = islice(_free_names("term.bot", names, 1), bots)
    return [Seat(name, name) for name in names] + [
        Seat(name, words("term.bot_title", name=name, bot=_bot_title(kind)), get_bot(kind))
        for name, kind in zip(bot_names, cycle(kinds or [_DEFAULT_BOT]))
    ]


def _bot_title(kind: str) -> str:
    return words(f"bot.{kind}") if kind in BOTS and language() != "en" else kind


def _free_names(key: str, taken: Sequence[str], first: int) -> Iterator[str]:
    taken_keys = set(map(name_key, taken))
    names = (words(key, number=number) for number in count(first))
    return (name for name in names if name_key(name) not in taken_keys)


class Session:
    def __init__(self, rules: AnyRules, seats: Sequence[Seat], seed: int | None) -> None:
        self.seats = seats
        self.names = tuple(seat.name for seat in seats)
        self.people = tuple(number for number, seat in enumerate(seats) if seat.bot is None)
        self.game = start_game(rules, len(seats), throw_for_order=True)
        self._rules = rules
        # Apart, so that a seed rolls the same dice whichever bots play.
        self._dice = SystemRandom() if seed is None else Random(f"dice {seed}")
        self._thinking = Random(None if seed is None else f"bots {seed}")
        self._rounds: list[Round] = []
        self._entries: list[Entry] = []
        self._starter = 0
        self._banked = (Score(),) * len(seats)

    def bots_move(self) -> tuple[int, Move] | None:
        """The next move by a bot, with its seat, or None if play is waiting only for people."""
        return next_move(self.game, [seat.bot for seat in self.seats], self._thinking)

    def apply(self, seat: int, move: Move) -> Dice:
        """Make a move, and return any dice that it rolled."""
        dice = None
        if move is Action.ROLL and move in self.game.legal_moves(seat):
            number, sides = self.game.dice_to_roll(seat)
            dice = roll(number, self._dice, sides)
        entry = Entry(seat, move, dice, for_order=getattr(self.game, "ordering", False))
        self.game = self.game.apply(seat, move, dice)
        self._entries.append(entry)
        return dice or ()

    def next_round(self) -> None:
        assert isinstance(self.game, DaHua)
        self._rounds.append(self._round())
        self._banked = tuple(self.totals().values())
        self.game = self.game.next_round()
        self._entries, self._starter = [], self.game.turn

    def totals(self) -> dict[str, Score]:
        scores = zip(self.names, self._banked, self.game.scores, strict=True)
        return {name: banked + score for name, banked, score in scores}

    def record(self) -> Record:
        return Record((*self._rounds, self._round()))

    def _round(self) -> Round:
        entries = self._entries
        if isinstance(self.game, DaHua):
            entries = self._as_seen(self.game) if self.game.history or self.game.over else []
        return Round(self._rules, self.names, tuple(entries), self._starter)

    def _as_seen(self, game: DaHua) -> list[Entry]:
        """The round's entries, without the dice that stayed under somebody else's cup."""
        view = game.view(None)
        reader = self.people if len(self.people) == 1 else ()
        return [
            entry
            if entry.move is not Action.ROLL
            or view.cups is not None
            or entry.seat in reader
            or self._shown(at, view.straights)
            else replace(entry, dice=UNSEEN)
            for at, entry in enumerate(self._entries)
        ]

    def _shown(self, at: int, straights: Sequence[tuple[int, Dice]]) -> bool:
        seat = self._entries[at].seat
        earlier_rolls = sum(entry.seat == seat for entry in self._entries[:at])
        return earlier_rolls < sum(shaker == seat for shaker, _ in straights)
