"""The deals of an arena: who sits where, with which dice and which memory."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager, redirect_stdout
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from random import Random
from typing import Final, NamedTuple, TypeAlias

from shaizhong.bots._loading import BadBot, Entrant, load_bot
from shaizhong.bots._memory import Memory, WithMemory, has_memory
from shaizhong.bots._simulation import Bot, play_out
from shaizhong.games import DaHua, DaHuaRules, Match
from shaizhong.notation import Entry, Round
from shaizhong.notation._internal import as_seen

# About this many go to a worker at once. It must not depend on the number of workers.
_ROUNDS_PER_BATCH: Final = 60
_MATCHES_PER_BATCH: Final = 8


class Loss(NamedTuple):
    #: It lost a duel of the round, or did not win the match.
    lost: bool
    stake: int


#: Of one round or match, for each player.
Outcome: TypeAlias = list[Loss]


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
    evening: int | None = None

    @property
    def group_size(self) -> int:
        """So many rounds in a row share deals or memories, and are independent of all others."""
        return len(self.entrants) * (self.evening or 1)

    @property
    def batches(self) -> range:
        """The first round of each batch. A batch holds whole evenings, or else whole deals."""
        whole = self.evening or len(self.entrants)
        wanted = _MATCHES_PER_BATCH if self.rules.lose == "die" else _ROUNDS_PER_BATCH
        return range(0, self.rounds, max(wanted // whole, 1) * whole)

    def has_learner(self) -> bool:
        with self._running_bots():
            return any(map(has_memory, self._fresh_bots()))

    def play_batch(self, first: int) -> list[Outcome] | BadBot:
        """A fault is returned, so that the earliest is the one raised."""
        numbers = range(first, min(first + self.batches.step, self.rounds))
        try:
            with self._running_bots():
                if (length := self.evening) is None:
                    bots = self._fresh_bots()
                    return [self._play(bots, {}, number) for number in numbers]
                evenings = (numbers[at : at + length] for at in range(0, len(numbers), length))
                return [loss for evening in evenings for loss in self._play_evening(evening)]
        except BadBot as fault:
            return fault

    @contextmanager
    def _running_bots(self) -> Iterator[None]:
        # A bot's own printing must not get into the results.
        with chdir(self.folder), redirect_stdout(sys.stderr):
            yield

    def _fresh_bots(self) -> list[Bot]:
        """These keep a bot that stores things from depending on who ran which batch."""
        return [load_bot(entrant) for entrant in self.entrants]

    def _play_evening(self, numbers: range) -> list[Outcome]:
        bots = self._fresh_bots()
        memories = {
            name: Memory(())
            for name, bot in zip(self._names(0), bots, strict=True)
            if has_memory(bot)
        }
        return [self._play(bots, memories, number) for number in numbers]

    def _play(self, bots: list[Bot], memories: dict[str, Memory], number: int) -> Outcome:
        """One round or one match. It adds what each learner saw to ``memories``."""
        seats = len(bots)
        deal, rotation = self._deal_and_rotation(number)
        table = _Table(
            self._names(rotation),
            bots[rotation:] + bots[:rotation],
            memories,
            Random(f"{self.seed} round {number}"),
        )
        dice_seed = f"{self.seed} deal {deal}"
        if self.rules.lose == "die":
            outcome = table.play_match(
                Match.start(seats, self.rules, starter=deal % seats), dice_seed
            )
        else:
            game = DaHua.start(seats, self.rules, starter=deal % seats)
            scores = table.play_round(game, range(seats), dice_seed).scores
            outcome = [Loss(bool(score.lost), score.lost) for score in scores]
        return [outcome[(entrant - rotation) % seats] for entrant in range(seats)]

    def _deal_and_rotation(self, number: int) -> tuple[int, int]:
        """The bots move round between evenings, so that no memory meets a deal twice."""
        length = self.evening or 1
        evening, place = divmod(number, length)
        group, rotation = divmod(evening, len(self.entrants))
        return group * length + place, rotation

    def _names(self, rotation: int) -> tuple[str, ...]:
        """In seat order. A name is a place among the entrants, and tells nothing of the bot."""
        seats = len(self.entrants)
        return tuple(f"P{(seat + rotation) % seats + 1}" for seat in range(seats))


@dataclass(frozen=True)
class _Table:
    """The bots in one rotation."""

    names: tuple[str, ...]
    bots: Sequence[Bot]
    #: By name, for the bots that learn.
    memories: dict[str, Memory]
    rng: Random

    def play_match(self, match: Match, dice_seed: str) -> Outcome:
        dice_lost, numbers = [0] * match.players, count()
        while not match.over:
            seed = f"{dice_seed} round {next(numbers)}"
            game = self.play_round(match.next_round(), match.seats, seed)
            for seat, score in zip(match.seats, game.scores, strict=True):
                dice_lost[seat] += score.lost
            match = match.after(game)
        return [Loss(seat != match.winner, lost) for seat, lost in enumerate(dice_lost)]

    def play_round(self, game: DaHua, seats: Sequence[int], dice_seed: str) -> DaHua:
        names, memories = tuple(self.names[seat] for seat in seats), self.memories
        for name in memories:
            memories[name] = memories[name].after(players=names)
        bots = [
            WithMemory(self.bots[seat], memories[name]) if name in memories else self.bots[seat]
            for seat, name in zip(seats, names, strict=True)
        ]
        cups = [Random(f"{dice_seed} cup {seat}") for seat in seats]
        steps = list(play_out(game, bots, self.rng, cups))
        entries = tuple(Entry(seat, move, dice) for seat, move, dice, _ in steps)
        round_ = Round(game.rules, names, entries, game.starter)
        for name in memories:
            # A learner who is out of the match goes on watching.
            seat = names.index(name) if name in names else None
            memories[name] = memories[name].after(as_seen(round_, seat))
        return steps[-1][-1]
