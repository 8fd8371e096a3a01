"""Bots against each other at Da Hua."""

import sys
import warnings
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import chdir, closing, contextmanager, redirect_stdout
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from random import Random
from typing import Final, TypeAlias

from shaizhong.bots._interval import interval
from shaizhong.bots._loading import BadBot, Entrant, load_bot, name_of
from shaizhong.bots._memory import Memory, WithMemory, has_memory
from shaizhong.bots._protocol import Bot
from shaizhong.bots._simulation import play_out
from shaizhong.errors import BadRules
from shaizhong.games import DaHua, DaHuaRules
from shaizhong.notation import Entry, Round
from shaizhong.notation._internal import as_seen

# About this many rounds go to a worker at once. It must not depend on the number of workers.
_ROUNDS_PER_BATCH: Final = 60

#: A round's loser, as its place among the entrants, and the stake.
_Loss: TypeAlias = tuple[int, int]


@dataclass(frozen=True)
class Standing:
    """How one entrant did. A fair share of the losses is 1 / the number of seats."""

    bot: str
    losses: int
    loss_rate: float
    #: The low and high ends of a 95% interval for ``loss_rate``.
    ci95: tuple[float, float]
    mean_stake_lost: float


def arena(
    bots: Sequence[Entrant],
    rounds: int,
    rules: DaHuaRules | str = "",
    *,
    seed: int = 0,
    evening: int = 50,
    workers: int | None = None,
    progress: Callable[[int], object] | None = None,
) -> tuple[Standing, ...]:
    """Play ``rounds`` of Da Hua with one seat for each of ``bots``, and return their standings.

    A bot is a built-in name, ``"module:Class"``, a class, or an object, which is copied. Each deal
    is played once for each rotation of the bots round the table. The result depends on ``seed`` and
    not on ``workers``, by default one for each core. ``progress`` is told the rounds played so far.

    A bot with memory keeps it for ``evening`` rounds. Each rotation is then an evening of its own.
    """
    if isinstance(bots, str):
        raise TypeError("bots is a list, with one entry for each seat")
    for option, value in (("rounds", rounds), ("evening", evening), ("workers", workers)):
        if value is not None and value < 1:
            raise BadRules("arena_at_least_one", option=option, value=value)
    tournament = _Tournament(tuple(bots), DaHuaRules.parse(rules), rounds, seed, Path.cwd())
    DaHua.start(len(bots), tournament.rules)
    if tournament.has_learner():
        tournament = replace(tournament, evening=evening)

    groups: list[Counter[tuple[int, int]]] = [Counter() for _ in bots]
    stakes = [0] * len(bots)
    with closing(_losses(tournament, workers, progress)) as results:
        while group := list(islice(results, min(tournament.group_size, sys.maxsize))):
            losers = [loser for loser, _ in group]
            for entrant, tally in enumerate(groups):
                tally[losers.count(entrant), len(group)] += 1
            for loser, stake in group:
                stakes[loser] += stake
    losses = [sum(lost * many for (lost, _), many in tally.items()) for tally in groups]
    intervals = [interval(tally, large=tournament.evening is not None) for tally in groups]
    return tuple(
        Standing(name_of(bot), lost, lost / rounds, ci95, stake / rounds)
        for bot, lost, ci95, stake in zip(bots, losses, intervals, stakes, strict=True)
    )


@dataclass(frozen=True)
class _Tournament:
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
        return range(0, self.rounds, max(_ROUNDS_PER_BATCH // whole, 1) * whole)

    def has_learner(self) -> bool:
        with self._running_bots():
            return any(map(has_memory, self._fresh_bots()))

    def play_batch(self, first: int) -> list[_Loss] | BadBot:
        """A fault is returned, so that the earliest is the one raised."""
        numbers = range(first, min(first + self.batches.step, self.rounds))
        try:
            with self._running_bots():
                if (length := self.evening) is None:
                    bots = self._fresh_bots()
                    return [self._play_round(bots, number)[0] for number in numbers]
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

    def _play_evening(self, numbers: range) -> Iterator[_Loss]:
        bots, (_, rotation) = self._fresh_bots(), self._deal_and_rotation(numbers[0])
        memories = [Memory(self._names(rotation)) for _ in bots]
        for number in numbers:
            loss, round_ = self._play_round(list(map(WithMemory, bots, memories)), number)
            for entrant, bot in enumerate(bots):
                if has_memory(bot):
                    seat = (entrant - rotation) % len(bots)
                    memories[entrant] = memories[entrant].after(as_seen(round_, seat))
            yield loss

    def _play_round(self, bots: list[Bot], number: int) -> tuple[_Loss, Round]:
        seats = len(bots)
        deal, rotation = self._deal_and_rotation(number)
        cups = [Random(f"{self.seed} deal {deal} cup {seat}") for seat in range(seats)]
        game = DaHua.start(seats, self.rules, starter=deal % seats)
        seated = bots[rotation:] + bots[:rotation]
        steps = list(play_out(game, seated, Random(f"{self.seed} round {number}"), cups))
        result = steps[-1][-1].result
        assert result is not None
        entries = tuple(Entry(seat, move, dice) for seat, move, dice, _ in steps)
        round_ = Round(self.rules, self._names(rotation), entries, deal % seats)
        return ((result.loser + rotation) % seats, result.stake), round_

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


def _losses(
    tournament: _Tournament, workers: int | None, progress: Callable[[int], object] | None
) -> Generator[_Loss, None, None]:
    played = 0
    with closing(_play_batches(tournament, workers)) as batches:
        for batch in batches:
            if isinstance(batch, BadBot):
                raise batch
            played += len(batch)
            if progress is not None:
                progress(played)
            yield from batch


def _play_batches(
    tournament: _Tournament, workers: int | None
) -> Generator[list[_Loss] | BadBot, None, None]:
    """In order. The first is played here, so that most faults show before any worker starts."""
    yield tournament.play_batch(0)
    rest = tournament.batches[1:]
    if workers == 1 or len(rest[:4]) < 4:
        yield from map(tournament.play_batch, rest)
        return
    from concurrent.futures.process import BrokenProcessPool
    from pickle import PicklingError

    import joblib  # type: ignore[import-untyped]

    # The bots' arrays are small, and more BLAS threads would only take cores from other workers.
    with joblib.parallel_config("loky", inner_max_num_threads=1):
        pool = joblib.Parallel(len(rest[: workers or joblib.cpu_count()]), return_as="generator")
    try:
        with warnings.catch_warnings():
            # Stopping at a fault leaves batches unplayed, as it should.
            warnings.filterwarnings("ignore", ".*tasks.*", UserWarning, "joblib")
            yield from pool(joblib.delayed(tournament.play_batch)(first) for first in rest)
    except (BrokenProcessPool, PicklingError) as error:
        raise BadBot("arena_worker_lost") from error
