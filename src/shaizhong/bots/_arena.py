"""Bots against each other at Da Hua: who sits where with which dice, and the standings."""

import itertools
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, chdir, closing, redirect_stdout
from dataclasses import dataclass
from math import sqrt
from os import PathLike
from pathlib import Path
from random import Random
from typing import Final, NamedTuple

from msgspec.structs import replace

from shaizhong.bots._loading import BadBot, Entrant, UsersBot, load_bot
from shaizhong.bots._memory import Players, has_memory
from shaizhong.bots._simulation import play_out
from shaizhong.errors import BadRules, Unreadable
from shaizhong.games import DaHua, DaHuaRules, Game
from shaizhong.games._internal import match_after
from shaizhong.notation import Entry, Record, Round, write_record
from shaizhong.notation._internal import LONGEST_NAME, Lineup, check_names, game_after, name_key

# About this many go to a worker at once. It must not depend on the number of workers.
_ROUNDS_PER_BATCH: Final = 60
_MATCHES_PER_BATCH: Final = 8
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

    @property
    def win_ci95(self) -> tuple[float, float]:
        low, high = self.ci95
        return 1 - high, 1 - low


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
    tournament = _Tournament(bots, rules, rounds, seed, evening, wants_workers, save is not None)
    record = None if save is None else _RecordFile(Path(save), tournament)
    # For each entrant: whether it lost each round, and the sums of its counts.
    lost = [bytearray() for _ in bots]
    sums = [Counter[str]() for _ in bots]

    def take(played: _Played) -> None:
        if record and played.rounds:
            record.add(played.rounds)
        for entrant, counts in enumerate(played.counts):
            lost[entrant].append(counts["lost"])
            sums[entrant].update(counts)
        if progress is not None and played.counts:
            progress(len(lost[0]))

    _play_all(tournament, workers, take)
    return tuple(
        Standing(
            title,
            losses=total["lost"],
            loss_rate=total["lost"] / rounds,
            ci95=tournament.interval_of(own),
            mean_stake_lost=total["stake"] / rounds,
            illegal=total["illegal"],
            automatic=total["automatic"],
        )
        for title, total, own in zip(tournament.titles, sums, lost, strict=True)
    )


class _Played(NamedTuple):
    """One round or one match."""

    #: Its finished rounds, if they are to be saved.
    rounds: list[Round]
    #: Each entrant's ``lost``, ``stake``, ``illegal`` and ``automatic``. Empty if it broke off.
    counts: list[dict[str, int]]


class _Tournament:
    """Under ``lose=die`` every count of rounds here, an evening's too, is of whole matches."""

    def __init__(
        self,
        entrants: Sequence[Entrant],
        rules: DaHuaRules,
        rounds: int,
        seed: int,
        evening: int,
        wants_workers: bool,
        saves: bool,
    ) -> None:
        self.rules = rules
        self.rounds = rounds
        self.seed = seed
        self.saves = saves
        #: By the name that rounds and memories use, which tells nothing of the bot.
        self.entrants = {f"P{number}": each for number, each in enumerate(entrants, 1)}
        #: Where users' modules are looked for. A worker may have been started somewhere else.
        self.folder = Path.cwd()

        #: What the standings call each entrant.
        self.titles: list[str] = []
        #: None if no bot has memory.
        self.evening: int | None = None
        # These could remember the dice of a deal, and must not meet it again.
        agents = {}
        for name, entrant in self.entrants.items():
            with _printing_aside():
                bot = load_bot(entrant, copy=wants_workers)
            self.titles.append(bot.name if isinstance(bot, UsersBot) else str(entrant))
            if has_memory(bot):
                self.evening = evening
            if isinstance(bot, UsersBot) and bot.may_remember_dice:
                agents[name] = bot
        #: Every round has dice of its own. Otherwise each deal is played in every rotation.
        self.fresh_deals = saves or bool(agents)
        #: The bots that play the whole tournament, in this process.
        self.lasting = {} if wants_workers else agents

    @property
    def batches(self) -> range:
        """The first round of each batch. A batch holds whole evenings, or else whole deals."""
        whole = self.evening or len(self.entrants)
        wanted = _MATCHES_PER_BATCH if self.rules.lose == "die" else _ROUNDS_PER_BATCH
        return range(0, self.rounds, max(wanted // whole, 1) * whole)

    def play(self, first: int, take: Callable[[_Played], object]) -> None:
        """Play the batch that starts here. It makes its own bots, so any worker plays it alike."""
        for number in range(first, min(first + self.batches.step, self.rounds)):
            played = _Played([], [])
            try:
                with _printing_aside():
                    if (number - first) % (self.evening or self.batches.step) == 0:
                        players = self._new_players()
                    self._play_one(players, number, played)
            finally:
                take(played)

    def play_in_worker(self, first: int) -> tuple[list[_Played], BadBot | None]:
        """A fault is returned, so that what came before is kept and the earliest is raised."""
        batch: list[_Played] = []
        try:
            with chdir(self.folder):
                self.play(first, batch.append)
        except BadBot as fault:
            return batch, fault
        return batch, None

    def interval_of(self, lost: bytearray) -> tuple[float, float]:
        """From an entrant's loss in each round. Rounds that share deals or memories are a group."""
        size = (1 if self.fresh_deals else len(self.entrants)) * (self.evening or 1)
        groups = (lost[first : first + size] for first in range(0, self.rounds, size))
        counted = Counter((sum(group), len(group)) for group in groups)
        return interval(counted, large=self.evening is not None)

    def _new_players(self) -> Players:
        entrants = self.entrants.items()
        return Players({name: self.lasting.get(name) or load_bot(each) for name, each in entrants})

    def _play_one(self, players: Players, number: int, played: _Played) -> None:
        """Play one round or one match, and fill in ``played``."""
        deal, names = self._deal_and_seating(number)
        lineup = Lineup(self.rules, names, starter=deal % len(names))
        rng = Random(f"{self.seed} round {number}")
        dice_seed = f"{self.seed} deal {number if self.fresh_deals else deal}"

        stakes = Counter[str]()
        for finished in itertools.count():
            seed = f"{dice_seed} round {finished}" if self.rules.lose == "die" else dice_seed
            cups = [Random(f"{seed} cup {names.index(name)}") for name in lineup.playing]
            round_, game = _play_round(lineup.round(), players, rng, cups)
            if self.saves:
                played.rounds.append(round_)
            for name, score in zip(round_.players, game.scores, strict=True):
                stakes[name] += score.lost
            lineup = lineup.after(game)
            if lineup.match is None:
                break

        if match := match_after(game):
            losers = set(names) - {round_.players[seat] for seat in match.seats}
        else:
            losers = {name for name in names if stakes[name]}
        for name, bot in players.bots.items():
            replies = bot.take_counts() if isinstance(bot, UsersBot) else {}
            played.counts.append({"lost": int(name in losers), "stake": stakes[name], **replies})

    def _deal_and_seating(self, number: int) -> tuple[int, tuple[str, ...]]:
        """The bots move round between evenings, so that no memory meets a deal twice."""
        length, names = self.evening or 1, tuple(self.entrants)
        evening, place = divmod(number, length)
        group, rotation = divmod(evening, len(names))
        return group * length + place, names[rotation:] + names[:rotation]


def _printing_aside() -> AbstractContextManager[object]:
    """Sends what a bot prints to standard error, so that it cannot get into the results."""
    return redirect_stdout(sys.stderr)


def _play_round(
    round_: Round, players: Players, rng: Random, cups: Sequence[Random]
) -> tuple[Round, Game]:
    """A round that has no entries yet, played out, and the game at its end."""
    entries, ended = [], game_after(round_)
    for seat, move, dice, game in play_out(ended, players.seated(round_.players), rng, cups):
        bot, ended = players.bots[round_.players[seat]], game
        auto = isinstance(bot, UsersBot) and bot.was_automatic
        entries.append(Entry(seat, move, dice, auto=auto))
    round_ = replace(round_, entries=tuple(entries))
    players.remember(round_)
    return round_, ended


def _play_all(
    tournament: _Tournament, workers: int | None, take: Callable[[_Played], object]
) -> None:
    """The first batch is played in this process, so most faults show before a worker starts."""
    tournament.play(0, take)
    rest = tournament.batches[1:]
    if workers == 1 or tournament.lasting or len(rest[:4]) < 4:
        for first in rest:
            tournament.play(first, take)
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
                for batch, fault in batches:
                    for played in batch:
                        take(played)
                    if fault:
                        raise fault
    except (BrokenProcessPool, PicklingError) as error:
        raise BadBot("arena_worker_lost") from error


class _RecordFile:
    """A record that grows by a round or a match at a time, and can be read at any moment."""

    def __init__(self, path: Path, tournament: _Tournament) -> None:
        self._path, self._is_empty = path.absolute(), True
        names = _record_names(tournament.entrants.values(), tournament.titles)
        self._names = dict(zip(tournament.entrants, names, strict=True))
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


def _record_names(bots: Iterable[Entrant], titles: Sequence[str]) -> list[str]:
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
