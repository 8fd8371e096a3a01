"""Bots against each other at Da Hua."""

import sys
import warnings
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from contextlib import chdir, closing, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Final, TypeAlias

from shaizhong.bots._interval import interval
from shaizhong.bots._loading import BadBot, Entrant, load_bot, name_of
from shaizhong.bots._protocol import Bot
from shaizhong.bots._simulation import play_out
from shaizhong.errors import BadRules
from shaizhong.games import DaHua, DaHuaRules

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
    workers: int | None = None,
    progress: Callable[[int], object] | None = None,
) -> tuple[Standing, ...]:
    """Play ``rounds`` of Da Hua with one seat for each of ``bots``, and return their standings.

    A bot is a built-in name, ``"module:Class"``, a class, or an object, which is copied. Each deal
    is played once for each rotation of the bots round the table. The result depends on ``seed`` and
    not on ``workers``, by default one for each core. ``progress`` is told the rounds played so far.
    """
    if isinstance(bots, str):
        raise TypeError("bots is a list, with one entry for each seat")
    for option, value in (("rounds", rounds), ("workers", workers)):
        if value is not None and value < 1:
            raise BadRules("arena_at_least_one", option=option, value=value)
    tournament = _Tournament(tuple(bots), DaHuaRules.parse(rules), rounds, seed, Path.cwd())
    DaHua.start(len(bots), tournament.rules)

    deals: list[Counter[tuple[int, int]]] = [Counter() for _ in bots]
    stakes, played = [0] * len(bots), 0
    with closing(_play_batches(tournament, workers)) as batches:
        for batch in batches:
            if isinstance(batch, BadBot):
                raise batch
            for deal in batch:
                losers = [loser for loser, _ in deal]
                for entrant, tally in enumerate(deals):
                    tally[losers.count(entrant), len(deal)] += 1
                for loser, stake in deal:
                    stakes[loser] += stake
                played += len(deal)
            if progress is not None:
                progress(played)
    losses = [sum(lost * many for (lost, _), many in tally.items()) for tally in deals]
    return tuple(
        Standing(name_of(bot), lost, lost / rounds, interval(tally), stake / rounds)
        for bot, lost, tally, stake in zip(bots, losses, deals, stakes, strict=True)
    )


@dataclass(frozen=True)
class _Tournament:
    entrants: tuple[Entrant, ...]
    rules: DaHuaRules
    rounds: int
    seed: int
    #: Where users' modules are looked for. A worker may have been started somewhere else.
    folder: Path

    @property
    def batches(self) -> range:
        """The first round of each batch. A batch holds whole deals."""
        return range(0, self.rounds, _ROUNDS_PER_BATCH - _ROUNDS_PER_BATCH % len(self.entrants))

    def play_batch(self, first: int) -> list[list[_Loss]] | BadBot:
        """The losses of each deal. A fault is returned, so that the earliest is the one raised."""
        seats, end = len(self.entrants), min(first + self.batches.step, self.rounds)
        try:
            # A bot's own printing must not get into the results.
            with chdir(self.folder), redirect_stdout(sys.stderr):
                # Fresh bots keep one that remembers things from depending on who ran which batch.
                bots = [load_bot(entrant) for entrant in self.entrants]
                losses = [self._play_round(bots, number) for number in range(first, end)]
        except BadBot as fault:
            return fault
        return [losses[at : at + seats] for at in range(0, len(losses), seats)]

    def _play_round(self, bots: list[Bot], number: int) -> _Loss:
        seats = len(bots)
        deal, rotation = divmod(number, seats)
        cups = [Random(f"{self.seed} deal {deal} cup {seat}") for seat in range(seats)]
        game = DaHua.start(seats, self.rules, starter=deal % seats)
        seated = bots[rotation:] + bots[:rotation]
        *_, (_, _, _, game) = play_out(game, seated, Random(f"{self.seed} round {number}"), cups)
        assert game.result is not None
        return (game.result.loser + rotation) % seats, game.result.stake


def _play_batches(
    tournament: _Tournament, workers: int | None
) -> Generator[list[list[_Loss]] | BadBot, None, None]:
    """In order. The first is played here, so that most faults show before any worker starts."""
    yield tournament.play_batch(0)
    rest = tournament.batches[1:]
    if workers == 1 or len(rest[:4]) < 4:
        yield from map(tournament.play_batch, rest)
        return
    from concurrent.futures.process import BrokenProcessPool
    from pickle import PicklingError

    import joblib  # type: ignore[import-untyped]

    pool = joblib.Parallel(len(rest[: workers or joblib.cpu_count()]), return_as="generator")
    try:
        with warnings.catch_warnings():
            # Stopping at a fault leaves batches unplayed, as it should.
            warnings.filterwarnings("ignore", ".*tasks.*", UserWarning, "joblib")
            yield from pool(joblib.delayed(tournament.play_batch)(first) for first in rest)
    except (BrokenProcessPool, PicklingError) as error:
        raise BadBot("arena_worker_lost") from error
