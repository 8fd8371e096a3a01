"""A guarantee, in words and in JSON."""

import math
from typing import TYPE_CHECKING, Any

from shaizhong._cli.options import words
from shaizhong.games import DaHuaRules

if TYPE_CHECKING:
    from shaizhong.solver import Guarantee


def guarantee_fields(rules: DaHuaRules, guarantee: "Guarantee") -> dict[str, Any]:
    value, exploitability = list(guarantee.value), guarantee.exploitability
    return {"rules": str(rules), "value": value, "exploitability": exploitability}


def figures(guarantee: "Guarantee") -> dict[str, str]:
    """Rounded outward, so that what is printed is still a guarantee."""
    low, high = guarantee.value
    return {
        "low": f"{math.floor(low * 1e5) / 1e5:+.5f}",
        "high": f"{math.ceil(high * 1e5) / 1e5:+.5f}",
        "exploitability": f"{math.ceil(guarantee.exploitability * 1e5) / 1e5:.5f}",
    }


def guarantee_lines(rules: DaHuaRules, guarantee: "Guarantee") -> list[str]:
    from shaizhong.solver._internal import is_match

    wins = math.ceil((1 + guarantee.exploitability) * 5e4) / 1e3
    meaning = "solver.meaning_with_pi" if rules.max_stake > 1 else "solver.meaning"
    if is_match(rules):
        meaning = "solver.meaning_for_match"
    return [
        words("solver.rules", rules=str(rules)),
        words("solver.value", **figures(guarantee)),
        words(meaning, wins=f"{wins:.3f}%", **figures(guarantee)),
    ]
