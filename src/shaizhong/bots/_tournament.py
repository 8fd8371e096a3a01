"""The deals of an arena: who sits where, with which dice and which memory."""

import sys
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, chdir, redirect_stdout
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from random import Random
from typing import Final, NamedTuple, TypeAlias

from shaizhong.bots._loading import BadBot, Entrant, UsersBot, load_bot
from shaizhong.bots._memory import Memory, WithMemory, has_memory
from shaizhong.bots._simulation import Bot, play_out
from shaizhong.games import DaHua, DaHuaRules, Match
from shaizhong.notation import Entry, Round
from shaizhong.notation._internal import as_seen

# About this many go to a worker at once. It must not depend on the number of workers.
_ROUNDS_PER_BATCH: Final = 60
_MATCHES_PER_BATCH: Final = 8


class Loss(NamedTuple):
    """How one round or match went for one player."""

    #: It lost a duel of the round, or did not win the match.
    lost: bool
    stake: int
    illegal: int
    automatic: int


#: A ``Loss`` for each entrant.
Outcome: TypeAlias = list[Loss]


def player_name(entrant: int) -> str:
    """The name in rounds and memories, which tells nothing of the bot."""
    return f"P{entrant + 1}"


@dataclass(frozen=True)
class Tournament:
    """Under ``lose=die`` every count of rounds here, an evening's too, is of whole matches."""

    entrants: tuple[Entrant, ...]
    rules: DaHuaRules
    rounds: int
    seed: int
    #: Where users' modules are looked for. A worker may have been started somewhere else.
    folder: Path
    #: None if no bot has memory.
    evening: int | None
    #: Every round has dice of its own. Otherwise each deal is played in every rotation.
    fresh_deals: bool
    #: Whether ``play`` gives the rounds themselves, as well as their outcomes.
    gives_rounds: bool
    #: By entrant, the bots that play the whole tournament. The others are made for each batch.
    lasting: Mapping[int, Bot]

    @property
    def group_size(self) -> int:
        """How many rounds in a row share deals or memories. Such groups are independent."""
        return (1 if self.fresh_deals else len(self.entrants)) * (self.evening or 1)

    @property
    def batches(self) -> range:
        """The first round of each batch. A batch holds whole evenings, or else whole deals."""
        whole = self.evening or len(self.entrants)
        wanted = _MATCHES_PER_BATCH if self.rules.lose == "die" else _ROUNDS_PER_BATCH
        return range(0, self.rounds, max(wanted // whole, 1) * whole)

    def play(self, first: int) -> Iterator[Round | Outcome]:
        """Play the batch that starts here. An outcome follows the rounds that decided it."""
        for number in range(first, min(first + self.batches.step, self.rounds)):
            if (number - first) % (self.evening or self.batches.step) == 0:
                bots = self._new_bots()
                memories = {
                    player_name(entrant): Memory(())
                    for entrant, bot in enumerate(bots)
                    if has_memory(bot)
                }
            for result in self._play_one(bots, memories, number):
                if self.gives_rounds or not isinstance(result, Round):
                    yield result

    def play_in_worker(self, first: int) -> list[Round | Outcome | BadBot]:
        """A fault ends the list, so that what came before is kept and the earliest is raised."""
        results: list[Round | Outcome | BadBot] = []
        try:
            with chdir(self.folder):
                for result in self.play(first):
                    results.append(result)
        except BadBot as fault:
            results.append(fault)
        return results

    def _new_bots(self) -> list[Bot]:
        """Each batch makes its own bots, so results do not depend on which worker plays it."""
        with printing_aside():
            return [self.lasting.get(at) or load_bot(each) for at, each in enumerate(self.entrants)]

    def _play_one(
        self, bots: list[Bot], memories: dict[str, Memory], number: int
    ) -> Iterator[Round | Outcome]:
        """One round or one match. It adds what each bot with memory saw to ``memories``."""
        seats = len(bots)
        deal, rotation = self._deal_and_rotation(number)
        table = _Table(
            tuple(player_name((seat + rotation) % seats) for seat in range(seats)),
            bots[rotation:] + bots[:rotation],
            memories,
            Random(f"{self.seed} round {number}"),
        )
        dice_seed = f"{self.seed} deal {number if self.fresh_deals else deal}"
        play = table.play_match if self.rules.lose == "die" else table.play_single_round
        losses = yield from play(self.rules, deal % seats, dice_seed)
        yield [
            Loss(*losses[(entrant - rotation) % seats], *_take_counts(bot))
            for entrant, bot in enumerate(bots)
        ]

    def _deal_and_rotation(self, number: int) -> tuple[int, int]:
        """The bots move round between evenings, so that no memory meets a deal twice."""
        length = self.evening or 1
        evening, place = divmod(number, length)
        group, rotation = divmod(evening, len(self.entrants))
        return group * length + place, rotation


def printing_aside() -> AbstractContextManager[object]:
    """Sends what a bot prints to standard error, so that it cannot get into the results."""
    return redirect_stdout(sys.stderr)


def _take_counts(bot: Bot) -> tuple[int, int]:
    """Its illegal replies and automatic moves since this was last asked."""
    if not isinstance(bot, UsersBot):
        return 0, 0
    counts = bot.illegal, bot.automatic
    bot.illegal = bot.automatic = 0
    return counts


#: Yields each round as it ends, and returns for each seat whether it lost, and how much.
_Playing: TypeAlias = Generator[Round, None, list[tuple[bool, int]]]


@dataclass(frozen=True)
class _Table:
    """The bots in one rotation."""

    names: tuple[str, ...]
    bots: Sequence[Bot]
    #: By name, for the bots that have one.
    memories: dict[str, Memory]
    rng: Random

    def play_single_round(self, rules: DaHuaRules, starter: int, dice_seed: str) -> _Playing:
        game = DaHua.start(len(self.bots), rules, starter=starter)
        round_, game = self._play(game, range(game.players), dice_seed)
        yield round_
        return [(bool(score.lost), score.lost) for score in game.scores]

    def play_match(self, rules: DaHuaRules, starter: int, dice_seed: str) -> _Playing:
        match = Match.start(len(self.bots), rules, starter=starter)
        dice_lost, numbers = [0] * match.players, count()
        while not match.over:
            seed = f"{dice_seed} round {next(numbers)}"
            round_, game = self._play(match.next_round(), match.seats, seed)
            yield round_
            for seat, score in zip(match.seats, game.scores, strict=True):
                dice_lost[seat] += score.lost
            match = match.after(game)
        return [(seat != match.winner, lost) for seat, lost in enumerate(dice_lost)]

    def _play(self, game: DaHua, seats: Sequence[int], dice_seed: str) -> tuple[Round, DaHua]:
        names, memories = tuple(self.names[seat] for seat in seats), self.memories
        for name in memories:
            memories[name] = memories[name].after(players=names)
        bots = [
            WithMemory(self.bots[seat], memories[name]) if name in memories else self.bots[seat]
            for seat, name in zip(seats, names, strict=True)
        ]
        cups = [Random(f"{dice_seed} cup {seat}") for seat in seats]
        entries, ended = [], game
        with printing_aside():
            for seat, move, dice, after in play_out(game, bots, self.rng, cups):
                bot, ended = self.bots[seats[seat]], after
                auto = isinstance(bot, UsersBot) and bot.was_automatic
                entries.append(Entry(seat, move, dice, auto=auto))
        round_ = Round(game.rules, names, tuple(entries), game.starter)
        for name in memories:
            # A bot that is out of the match goes on watching.
            own_seat = names.index(name) if name in names else None
            memories[name] = memories[name].after(as_seen(round_, own_seat))
        return round_, ended
