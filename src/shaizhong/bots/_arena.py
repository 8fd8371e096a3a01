"""Bots against each other at Da Hua: running the rounds, and the standings that they give."""

import sys
import warnings
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from math import sqrt
from os import PathLike
from pathlib import Path
from typing import Final

from msgspec.structs import replace

from shaizhong.bots._loading import BadBot, Entrant, UsersBot, load_bot
from shaizhong.bots._memory import has_memory
from shaizhong.bots._tournament import Outcome, Tournament, player_name, printing_aside
from shaizhong.errors import BadRules, Unreadable
from shaizhong.games import DaHua, DaHuaRules
from shaizhong.notation import Record, Round, write_record
from shaizhong.notation._internal import LONGEST_NAME, check_names, name_key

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
    #: A ``TextBot``'s replies that were no legal move, and the moves that were then made for it.
    illegal: int = 0
    automatic: int = 0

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
    save: str | PathLike[str] | None = None,
    progress: Callable[[int], object] | None = None,
) -> tuple[Standing, ...]:
    """Play ``rounds`` of Da Hua with one seat for each of ``bots``, and return their standings.

    A bot is a built-in name, ``"module:Class"``, a class or an object. ``workers`` is by default
    one for each core. An object or a ``TextBot`` plays in this process and is never copied, unless
    ``workers`` is 2 or more. ``save`` names a new file for a record of the rounds, and ``progress``
    is told how many have been played.

    Each deal is played once for each rotation of the bots round the table. With a ``TextBot``, an
    uncopied object or ``save``, every round is a fresh deal instead.

    A bot with memory keeps it for ``evening`` rounds. Under ``lose=die``, both ``rounds`` and
    ``evening`` count matches.
    """
    if isinstance(bots, str):
        raise TypeError("bots is a list, with one entry for each seat")
    for option, value in (("rounds", rounds), ("evening", evening), ("workers", workers)):
        if value is not None and value < 1:
            raise BadRules("arena_at_least_one", option=option, value=value)
    rules = DaHua.start(len(bots), rules).rules
    wants_workers = workers is not None and workers > 1
    with printing_aside():
        loaded = [load_bot(bot, copy=wants_workers) for bot in bots]
    names = [
        bot.name if isinstance(bot, UsersBot) else str(entrant)
        for entrant, bot in zip(bots, loaded, strict=True)
    ]
    # These could remember the dice of a deal, and must not meet it again.
    agents = {
        entrant: bot
        for entrant, bot in enumerate(loaded)
        if isinstance(bot, UsersBot) and (bot.is_text or bot.is_original)
    }
    tournament = Tournament(
        tuple(bots),
        rules,
        rounds,
        seed,
        Path.cwd(),
        evening=evening if any(map(has_memory, loaded)) else None,
        fresh_deals=bool(agents) or save is not None,
        gives_rounds=save is not None,
        lasting={} if wants_workers else agents,
    )
    record = None if save is None else _RecordFile(Path(save), _record_names(bots, names))
    results = _results(tournament, 1 if tournament.lasting else workers)
    with closing(results), closing(_outcomes(results, record, progress)) as outcomes:
        return _standings(tournament, names, outcomes)


def _results(tournament: Tournament, workers: int | None) -> Generator[Round | Outcome, None, None]:
    """The first batch is played in this process, so most faults show before a worker starts."""
    yield from tournament.play(0)
    rest = tournament.batches[1:]
    if workers == 1 or len(rest[:4]) < 4:
        yield from chain.from_iterable(map(tournament.play, rest))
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
            jobs = (joblib.delayed(tournament.play_in_worker)(first) for first in rest)
            with closing(pool(jobs)) as batches:
                for result in chain.from_iterable(batches):
                    if isinstance(result, BadBot):
                        raise result
                    yield result
    except (BrokenProcessPool, PicklingError) as error:
        raise BadBot("arena_worker_lost") from error


class _RecordFile:
    """A record that grows by a round or a match at a time, and can be read at any moment."""

    def __init__(self, path: Path, names: Sequence[str]) -> None:
        self._path, self._is_empty = path.absolute(), True
        self._names = {player_name(at): name for at, name in enumerate(names)}
        self._append("")
        if self._path.stat().st_size:
            raise Unreadable("file_exists", path=str(path), option="--save")

    def add(self, rounds: Iterable[Round]) -> None:
        named = (replace(r, players=tuple(self._names[p] for p in r.players)) for r in rounds)
        text = write_record(Record(tuple(named)))
        # Only the first part keeps its ``format:`` line.
        self._append(text if self._is_empty else text[text.index("\n") :])
        self._is_empty = False

    def _append(self, text: str) -> None:
        try:
            with self._path.open("a", encoding="utf-8") as file:
                file.write(text)
        except OSError as error:
            raise Unreadable("cannot_save", name=str(self._path), reason=error.strerror) from None


def _record_names(bots: Sequence[Entrant], titles: Sequence[str]) -> list[str]:
    """The titles without their modules. Equal ones get their places too, as in ``odds 2``."""
    names = []
    for bot, title in zip(bots, titles, strict=True):
        name = title.rpartition(":")[2] if title == bot else title
        names.append(" ".join(name[:LONGEST_NAME].split()))
    uses = Counter(map(name_key, names))
    for at, name in enumerate(names):
        if uses[name_key(name)] > 1:
            names[at] = f"{name[: LONGEST_NAME - len(' 12')].rstrip()} {at + 1}"
    check_names(names, LONGEST_NAME)
    return names


def _outcomes(
    results: Iterable[Round | Outcome],
    record: _RecordFile | None,
    progress: Callable[[int], object] | None,
) -> Generator[Outcome, None, None]:
    """Saves each round or match as it ends, and the rounds of a match that is broken off."""
    unsaved: list[Round] = []

    def save() -> None:
        rounds, unsaved[:] = list(unsaved), []
        if record and rounds:
            record.add(rounds)

    played = 0
    try:
        for result in results:
            if isinstance(result, Round):
                unsaved.append(result)
                continue
            save()
            played += 1
            if progress is not None:
                progress(played)
            yield result
    finally:
        save()


def _standings(
    tournament: Tournament, names: Sequence[str], outcomes: Iterator[Outcome]
) -> tuple[Standing, ...]:
    groups: list[Counter[tuple[int, int]]] = [Counter() for _ in names]
    sums: list[Counter[str]] = [Counter() for _ in names]
    while group := list(islice(outcomes, min(tournament.group_size, sys.maxsize))):
        for entrant, own in enumerate(zip(*group, strict=True)):
            groups[entrant][sum(loss.lost for loss in own), len(group)] += 1
            for loss in own:
                sums[entrant].update(loss._asdict())
    return tuple(
        Standing(
            name,
            losses=int(total["lost"]),
            loss_rate=total["lost"] / tournament.rounds,
            ci95=interval(own_groups, large=tournament.evening is not None),
            mean_stake_lost=total["stake"] / tournament.rounds,
            illegal=total["illegal"],
            automatic=total["automatic"],
        )
        for name, total, own_groups in zip(names, sums, groups, strict=True)
    )


def interval(groups: Mapping[tuple[int, int], int], *, large: bool = False) -> tuple[float, float]:
    """A 95% interval for a loss rate. ``groups`` counts independent groups by (losses, rounds).

    This is Wilson's interval, for the number of independent rounds that would vary as much as the
    groups did. ``large`` groups are whole evenings, of which there may be very few, so they get
    Student's exact t.
    """
    count = sum(groups.values())
    rounds = sum(size * many for (_, size), many in groups.items())
    rate = sum(losses * many for (losses, _), many in groups.items()) / rounds
    effective, z = float(count), _Z
    if 1 < count < rounds and 0 < rate < 1:
        squares = sum((losses - rate * size) ** 2 * many for (losses, size), many in groups.items())
        # Adding 1 keeps the interval from shrinking to nothing when all groups happen to agree.
        variance = (squares + 1) * count / (count - 1) / rounds**2
        effective = rate * (1 - rate) / variance
        z += (_Z**3 + _Z) / (4 * (count - 1))  # nearly Student's t
        if large:
            z = _T.get(count, z)
    pull = z * z / effective
    middle = (rate + pull / 2) / (1 + pull)
    half = sqrt(pull * rate * (1 - rate) + pull * pull / 4) / (1 + pull)
    return max(min(middle - half, rate), 0.0), min(max(middle + half, rate), 1.0)
