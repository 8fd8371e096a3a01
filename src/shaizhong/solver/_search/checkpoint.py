"""A solve on disk, so that it can carry on: a ZIP of plain arrays, with no pickle."""

import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, Final

import msgspec
import numpy as np

from shaizhong.errors import CannotSolve
from shaizhong.games import DaHuaRules
from shaizhong.solver._games import canonical_rules
from shaizhong.solver._search.coordinator import BestStrategy, Coordinator, MatchCoordinator
from shaizhong.solver._search.search import Schedule
from shaizhong.solver._search.tree import Capacity, Tree
from shaizhong.solver._strategy import Strategy
from shaizhong.solver._system import replacing

#: Raise this with any change to the tree's layout, the tables' states or the order of low calls.
_VERSION: Final = 2
_STRATEGY_ARRAYS: Final = ("move", "depth", "size", "hand", "chance")


class _Contents(msgspec.Struct):
    version: int
    rules: str
    iterations: int
    #: Each search's seat, number of pruned calls, and schedule.
    seat_searches: list[tuple[int, int, Schedule]] = msgspec.field(name="fronts")
    concedes: tuple[float, float]


def save(coordinator: Coordinator | MatchCoordinator, path: Path) -> None:
    arrays = {
        prefix + name: array
        for prefix, round_ in _by_prefix(coordinator).items()
        for name, array in _arrays_of(round_).items()
    }
    with replacing(path) as file:
        np.savez(file, **arrays)


def _by_prefix(coordinator: Coordinator | MatchCoordinator) -> dict[str, Coordinator]:
    """A match's rounds share the file, each with its own prefix on the names of its arrays."""
    if isinstance(coordinator, Coordinator):
        return {"": coordinator}
    return {f"round{number}.": each for number, each in enumerate(coordinator.rounds.values())}


def _arrays_of(coordinator: Coordinator) -> dict[str, Any]:
    coordinator.keep_best()
    searches = coordinator.seat_searches
    contents = _Contents(
        _VERSION,
        coordinator.rules.in_full(),
        coordinator.iterations,
        [(each.seat, each.pruned, each.search.schedule) for each in searches],
        (coordinator.best[0].concedes, coordinator.best[1].concedes),
    )
    arrays: dict[str, Any] = {"contents": np.frombuffer(msgspec.json.encode(contents), np.uint8)}
    for each in searches:
        arrays |= {f"tree{each.seat}.{key}": part for key, part in each.search.tree.parts().items()}
    for seat, best in coordinator.best.items():
        arrays |= {f"best{seat}.{name}": getattr(best.strategy, name) for name in _STRATEGY_ARRAYS}
    return arrays


def restore(coordinator: Coordinator | MatchCoordinator, path: Path) -> None:
    for prefix, round_ in _by_prefix(coordinator).items():
        _restore_round(round_, path, prefix)


def _restore_round(coordinator: Coordinator, path: Path, prefix: str) -> None:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            contents = msgspec.json.decode(arrays[f"{prefix}contents"].tobytes(), type=_Contents)
            rules = DaHuaRules.parse(contents.rules)
            usable = contents.version == _VERSION
            if usable and canonical_rules(rules) == canonical_rules(coordinator.rules):
                _fill(coordinator, contents, lambda name: arrays[prefix + name])
                return
    except (OSError, EOFError, zipfile.BadZipFile, KeyError, TypeError, ValueError):
        usable = False
    if usable:
        raise CannotSolve("holds_other_rules", name=str(path), rules=str(rules))
    raise CannotSolve("state_unusable", name=str(path))


def _fill(coordinator: Coordinator, contents: _Contents, read: Callable[[str], Any]) -> None:
    coordinator.iterations = contents.iterations
    for seat, pruned, schedule in contents.seat_searches:
        capacity = Capacity(*read(f"tree{seat}.used").tolist())
        tree = Tree.blank(capacity)
        tree.used[:] = capacity
        for name, part in tree.parts().items():
            part[...] = read(f"tree{seat}.{name}")
        coordinator.resume(seat, pruned, tree, schedule)
    for seat, concedes in enumerate(contents.concedes):
        strategy = Strategy(seat, *(read(f"best{seat}.{name}") for name in _STRATEGY_ARRAYS))
        coordinator.best[seat] = BestStrategy(concedes, strategy)
