"""Who is playing, the game as it stands, and the record of it so far."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import count, cycle, islice
from random import Random, SystemRandom
from typing import Final, NamedTuple

from shaizhong._cli.options import language, words
from shaizhong._cli.results import Tally, unit_of
from shaizhong.bots import Bot, get_bot
from shaizhong.bots._internal import Players, next_move
from shaizhong.dice import Dice, roll
from shaizhong.errors import Unreadable
from shaizhong.games import Action, DaHuaRules, Move, start_game
from shaizhong.games._internal import MIN_PLAYERS, ORDER, SHAKES, AnyRules, check_players
from shaizhong.notation import Entry, Record, Round
from shaizhong.notation._internal import (
    LONGEST_NAME,
    Lineup,
    as_seen,
    check_names,
    game_after,
    name_key,
)

_DEFAULT_BOT: Final = "odds"


class Seat(NamedTuple):
    name: str
    bot: Bot | None = None
    #: The bot's name among ``BOTS``.
    kind: str | None = None

    @property
    def title(self) -> str:
        """The name, and for a bot which one it is."""
        if self.kind is None:
            return self.name
        kind = self.kind if language() == "en" else words(f"bot.{self.kind}")
        return words("term.bot_title", name=self.name, bot=kind)


def take_seats(
    rules: AnyRules, people: Sequence[str], bots: int | None, kinds: Sequence[str]
) -> list[Seat]:
    """The people, then the bots. Unnamed people fill a table that would be too small."""
    wanted = (isinstance(rules, DaHuaRules) and rules.fixed_players) or MIN_PLAYERS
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
    named_bots = zip(bot_names, cycle(kinds or [_DEFAULT_BOT]))
    return [*map(Seat, names), *(Seat(name, get_bot(kind), kind) for name, kind in named_bots)]


def _free_names(key: str, taken: Sequence[str], first: int) -> Iterator[str]:
    taken_keys = set(map(name_key, taken))
    names = (words(key, number=number) for number in count(first))
    return (name for name in names if name_key(name) not in taken_keys)


class Session:
    """A game in the terminal: it rolls the dice, asks the bots, and keeps the record.

    ``seats`` is the whole table. Seat numbers are those of the round in play, which in a match
    leaves out whoever has no dice.
    """

    def __init__(self, rules: AnyRules, seats: Sequence[Seat], seed: int | None) -> None:
        self.seats = seats
        self.game = start_game(rules, len(seats), throw_for_order=True)
        self.lineup = Lineup(rules, tuple(seat.name for seat in seats))
        self._players = Players({seat.name: seat.bot for seat in seats})
        self._bots = self._players.seated(self.names)
        # Two generators, so that a seed rolls the same dice whichever bots play.
        self._dice = SystemRandom() if seed is None else Random(f"dice {seed}")
        self._thinking = Random(None if seed is None else f"bots {seed}")
        self._rounds: list[Round] = []
        self._entries: list[Entry] = []
        self._earlier_tally = Tally(self.game.name, unit_of(self.game))

    @property
    def names(self) -> tuple[str, ...]:
        return self.lineup.playing

    @property
    def people(self) -> tuple[int, ...]:
        return tuple(seat for seat, bot in enumerate(self._bots) if bot is None)

    @property
    def at_keyboard(self) -> list[str]:
        """The people's names, whether or not they are still in."""
        return [seat.name for seat in self.seats if seat.bot is None]

    def bots_move(self) -> tuple[int, Move] | None:
        """The next move by a bot, with its seat, or None if play is waiting only for people."""
        return next_move(self.game, self._bots, self._thinking)

    def apply(self, seat: int, move: Move) -> Dice:
        """Make a move, and return any dice that it rolled."""
        dice = None
        if move is Action.ROLL and move in self.game.legal_moves(seat):
            number, sides = self.game.dice_to_roll(seat)
            dice = roll(number, self._dice, sides)
        entry = Entry(seat, move, dice, for_order=self.game.phase() == ORDER)
        self.game = self.game.apply(seat, move, dice)
        self._entries.append(entry)
        return dice or ()

    def deal(self) -> None:
        """Make the rolls that are nobody's choice."""
        for seat in self.game.to_deal():
            self.apply(seat, Action.ROLL)

    def next_round(self) -> None:
        self._rounds.append(self._round())
        self._players.remember(self.lineup.round(*self._entries))
        self._earlier_tally, self._entries = self.tally(), []
        self.lineup = self.lineup.after(self.game)
        self.game = game_after(self.lineup.round())
        self._bots = self._players.seated(self.names)

    def tally(self) -> Tally:
        """The tally of the whole session, with the game in play as far as it has got."""
        tally = deepcopy(self._earlier_tally)
        tally.add(self.game, self.names)
        return tally

    def record(self) -> Record:
        return Record((*self._rounds, self._round()))

    def _round(self) -> Round:
        """The round so far, with only the dice that everybody at the keyboard has seen."""
        only_dealt = all(entry.move in SHAKES for entry in self._entries) and not self.game.over
        entries = () if self.game.in_rounds and only_dealt else tuple(self._entries)
        is_one_seat = len(self.at_keyboard) == 1 and self.people
        return as_seen(self.lineup.round(*entries), self.people[0] if is_one_seat else None)
