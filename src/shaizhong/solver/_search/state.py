"""A campaign on disk, so that a solve can carry on: a ZIP of plain arrays, with no pickle."""

import zipfile
from pathlib import Path
from typing import Any, Final

import msgspec
import numpy as np

from shaizhong.errors import BadRules
from shaizhong.games import DaHuaRules
from shaizhong.solver._duel import essence
from shaizhong.solver._errors import CannotSolve
from shaizhong.solver._files import replacing
from shaizhong.solver._search.campaign import Best, Campaign
from shaizhong.solver._search.search import Pace
from shaizhong.solver._search.tree import Room, Tree
from shaizhong.solver._strategy import Strategy

#: Raise this with any change to the tree's layout, the tables' states or the order of low calls.
_VERSION: Final = 1
_STRATEGY_ARRAYS: Final = ("move", "depth", "size", "hand", "chance")


class _Contents(msgspec.Struct):
    version: int
    rules: str
    iterations: int
    #: Each front's seat, number of barred calls, and pace.
    fronts: list[tuple[int, int, Pace]]
    concedes: tuple[float, float]


def save(campaign: Campaign, path: Path) -> None:
    campaign.remember()
    contents = _Contents(
        _VERSION,
        campaign.rules.in_full(),
        campaign.iterations,
        [(front.seat, front.barred, front.search.pace) for front in campaign.fronts],
        (campaign.best[0].concedes, campaign.best[1].concedes),
    )
    arrays: dict[str, Any] = {"contents": np.frombuffer(msgspec.json.encode(contents), np.uint8)}
    for front in campaign.fronts:
        arrays |= {f"tree{front.seat}.{k}": part for k, part in front.search.tree.parts().items()}
    for seat, best in campaign.best.items():
        arrays |= {f"best{seat}.{name}": getattr(best.strategy, name) for name in _STRATEGY_ARRAYS}
    with replacing(path) as file:
        np.savez(file, **arrays)


def restore(campaign: Campaign, path: Path) -> None:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            contents = msgspec.json.decode(arrays["contents"].tobytes(), type=_Contents)
            rules = DaHuaRules.parse(contents.rules)
            usable = contents.version == _VERSION
            if usable and essence(rules) == essence(campaign.rules):
                _fill(campaign, contents, arrays)
                return
    except (OSError, EOFError, zipfile.BadZipFile, KeyError, TypeError, ValueError, BadRules):
        usable = False
    if usable:
        raise CannotSolve("holds_other_rules", name=str(path), rules=str(rules))
    raise CannotSolve("state_unusable", name=str(path))


def _fill(campaign: Campaign, contents: _Contents, arrays: Any) -> None:
    campaign.iterations = contents.iterations
    for seat, barred, pace in contents.fronts:
        room = Room(*arrays[f"tree{seat}.used"].tolist())
        tree = Tree.blank(room)
        tree.used[:] = room
        for name, part in tree.parts().items():
            part[...] = arrays[f"tree{seat}.{name}"]
        campaign.resume(seat, barred, tree, pace)
    for seat, concedes in enumerate(contents.concedes):
        strategy = Strategy(seat, *(arrays[f"best{seat}.{name}"] for name in _STRATEGY_ARRAYS))
        campaign.best[seat] = Best(concedes, strategy)
