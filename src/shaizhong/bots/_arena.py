"""Bots against each other at Da Hua: running the rounds, and the standings that they give."""

import sys
import warnings
from collections import Counter
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from math import sqrt
from pathlib import Path
from typing import Final

from shaizhong.bots._loading import BadBot, Entrant, name_of
from shaizhong.bots._tournament import Outcome, Tournament
from shaizhong.errors import BadRules
from shaizhong.games import DaHua, DaHuaRules

_Z: Final = 1.959964
#: Student's t, by the number of groups, where the formula below falls short of it.
_T: Final = {2: 12.706, 3: 4.303, 4: 3.182, 5: 2.776, 6: 2.571, 7: 2.447, 8: 2.365, 9: 2.306}


@dataclass(frozen=True)
class Standing:
    """How one entrant did. A fair share of the rounds lost is 1 / the number of seats.

    Under ``lose=die`` the figures are for whole matches, of which all but the winner lose each.
    """

    bot: str
    losses: int
    loss_rate: float
    #: The low and high ends of a 95% interval for ``loss_rate``.
    ci95: tuple[float, float]
    mean_stake_lost: float

    @property
    def win_rate(self) -> float:
        """The share that it did not lose."""
        return 1 - self.loss_rate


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
    Under ``lose=die``, both ``rounds`` and ``evening`` count matches.
    """
    if isinstance(bots, str):
        raise TypeError("bots is a list, with one entry for each seat")
    for option, value in (("rounds", rounds), ("evening", evening), ("workers", workers)):
        if value is not None and value < 1:
            raise BadRules("arena_at_least_one", option=option, value=value)
    tournament = Tournament(tuple(bots), DaHuaRules.parse(rules), rounds, seed, Path.cwd())
    DaHua.start(len(bots), tournament.rules)
    if tournament.has_learner():
        tournament = replace(tournament, evening=evening)

    groups: list[Counter[tuple[int, int]]] = [Counter() for _ in bots]
    stakes = [0] * len(bots)
    with closing(_outcomes(tournament, workers, progress)) as results:
        while group := list(islice(results, min(tournament.group_size, sys.maxsize))):
            for entrant, own in enumerate(zip(*group, strict=True)):
                groups[entrant][sum(loss.lost for loss in own), len(group)] += 1
                stakes[entrant] += sum(loss.stake for loss in own)
    losses = [sum(lost * many for (lost, _), many in tally.items()) for tally in groups]
    intervals = [interval(tally, large=tournament.evening is not None) for tally in groups]
    return tuple(
        Standing(name_of(bot), lost, lost / rounds, ci95, stake / rounds)
        for bot, lost, ci95, stake in zip(bots, losses, intervals, stakes, strict=True)
    )


def _outcomes(
    tournament: Tournament, workers: int | None, progress: Callable[[int], object] | None
) -> Generator[Outcome, None, None]:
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
    tournament: Tournament, workers: int | None
) -> Generator[list[Outcome] | BadBot, None, None]:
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


def interval(groups: Mapping[tuple[int, int], int], *, large: bool = False) -> tuple[float, float]:
    """``groups`` says how many independent groups had each (losses, rounds).

    This is Wilson's interval, for the number of independent rounds that would vary as much as the
    groups did. If they are ``large``, a few can seem to agree closely by chance.
    """
    count = sum(groups.values())
    rounds = sum(size * many for (_, size), many in groups.items())
    rate = sum(losses * many for (losses, _), many in groups.items()) / rounds
    effective, z = float(count), _Z
    if count > 1 and 0 < rate < 1:
        squares = sum((losses - rate * size) ** 2 * many for (losses, size), many in groups.items())
        # The extra 1 stands for a surprise not yet seen: groups that all agree prove no certainty.
        variance = (squares + 1) * count / (count - 1) / rounds**2
        effective = rate * (1 - rate) / variance
        z += (_Z**3 + _Z) / (4 * (count - 1))  # nearly Student's t
        if large:
            z = _T.get(count, z)
    pull = z * z / effective
    middle = (rate + pull / 2) / (1 + pull)
    half = sqrt(pull * rate * (1 - rate) + pull * pull / 4) / (1 + pull)
    return max(min(middle - half, rate), 0.0), min(max(middle + half, rate), 1.0)
