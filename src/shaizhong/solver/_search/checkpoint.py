"""A solve on disk, so that it can carry on: a ZIP of plain arrays, with no pickle."""

import zipfile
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

#: Any change to what is stored, to the tables' states or to the order of low calls must raise this.
#: That costs users their unfinished solves, so a test carries on from the last release's file.
_VERSION: Final = 2
_NODE_COLUMNS: Final = "state", "span", "sequences", "first_sequence", "first_infoset", "first_open"
_STRATEGY_ARRAYS: Final = ("move", "depth", "size", "hand", "chance")


class _Contents(msgspec.Struct):
    version: int
    rules: str
    iterations: int
    #: Each search's seat, number of pruned calls, and schedule.
    searches: list[tuple[int, int, Schedule]] = msgspec.field(name="fronts")
    concedes: tuple[float, float]


def save(coordinator: Coordinator | MatchCoordinator, path: Path) -> None:
    arrays = {
        prefix + name: array
        for prefix, round_ in _by_prefix(coordinator).items()
        for name, array in _arrays_of(round_).items()
    }
    with replacing(path) as file:
        np.savez(file, **arrays)


def _arrays_of(round_: Coordinator) -> dict[str, Any]:
    round_.keep_best()
    arrays, searches = dict[str, Any](), []
    for search in round_.searches:
        seat, tree = search.game.seat, search.tree
        searches.append((seat, search.game.pruned, search.schedule))
        nodes = np.column_stack([tree.nodes[column][: search.nodes] for column in _NODE_COLUMNS])
        parts = {"used": tree.used, "nodes": nodes} | tree.parts()
        arrays |= {f"tree{seat}.{name}": part for name, part in parts.items()}
    for seat, best in round_.best.items():
        arrays |= {f"best{seat}.{name}": getattr(best.strategy, name) for name in _STRATEGY_ARRAYS}
    concedes = round_.best[0].concedes, round_.best[1].concedes
    contents = _Contents(_VERSION, round_.rules.in_full(), round_.iterations, searches, concedes)
    return arrays | {"contents": np.frombuffer(msgspec.json.encode(contents), np.uint8)}


def restore(coordinator: Coordinator | MatchCoordinator, path: Path) -> None:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            for prefix, round_ in _by_prefix(coordinator).items():
                _fill(round_, arrays, prefix, str(path))
    except CannotSolve:
        raise
    except (OSError, EOFError, zipfile.BadZipFile, KeyError, TypeError, ValueError):
        raise CannotSolve("state_unusable", name=str(path)) from None


def _fill(round_: Coordinator, arrays: Any, prefix: str, name: str) -> None:
    contents = msgspec.json.decode(arrays[f"{prefix}contents"].tobytes(), type=_Contents)
    rules = DaHuaRules.parse(contents.rules)
    if contents.version != _VERSION:
        raise CannotSolve("state_unusable", name=name)
    if canonical_rules(rules) != canonical_rules(round_.rules):
        raise CannotSolve("holds_other_rules", name=name, rules=str(rules))
    round_.iterations = contents.iterations
    for seat, pruned, schedule in contents.searches:
        round_.resume(seat, pruned, _tree_in(arrays, f"{prefix}tree{seat}."), schedule)
    for seat, concedes in enumerate(contents.concedes):
        columns = (arrays[f"{prefix}best{seat}.{column}"] for column in _STRATEGY_ARRAYS)
        round_.best[seat] = BestStrategy(concedes, Strategy(seat, *columns))


def _tree_in(arrays: Any, prefix: str) -> Tree:
    tree = Tree.blank(Capacity(*arrays[f"{prefix}used"].tolist()))
    for column, values in zip(_NODE_COLUMNS, arrays[f"{prefix}nodes"].T, strict=True):
        tree.nodes[column] = values
    tree.set_depths_and_infosets()
    for name, part in tree.parts().items():
        part[...] = arrays[prefix + name]
    return tree


def _by_prefix(coordinator: Coordinator | MatchCoordinator) -> dict[str, Coordinator]:
    """A match's rounds share the file, each with its own prefix on the names of its arrays."""
    if isinstance(coordinator, Coordinator):
        return {"": coordinator}
    return {f"round{number}.": each for number, each in enumerate(coordinator.rounds.values())}
