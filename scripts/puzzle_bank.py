"""Work out the puzzles that the page poses when it has no server. It takes about a minute.

python -m scripts.puzzle_bank

Run it after any change to the engine or to the coach's sentences. A test fails until then.
"""

import gzip
import json
from pathlib import Path

import shaizhong
from shaizhong._server.coaching.reviews import numbered_puzzle

BANK = Path(shaizhong.__file__).parent / "web" / "puzzles.json.gz"
#: By preset, how many there are for each size of table. web/js/coach/puzzles.js lists the same.
COUNTS = {"dahua": 45, "dudo": 15}
SIZES = range(3, 9)


def shortened(figure: str) -> float:
    """To four digits, unless that would make a chance look certain."""
    short = float(f"{float(figure):.4g}")
    return float(figure) if short == 1 else short


def main() -> None:
    puzzles = [
        json.loads(numbered_puzzle(rules, seed, players), parse_float=shortened)
        for rules, count in COUNTS.items()
        for players in SIZES
        for seed in range(100 * players, 100 * players + count)
    ]
    BANK.write_bytes(gzip.compress(json.dumps(puzzles, separators=(",", ":")).encode(), mtime=0))
    print(f"Wrote {len(puzzles)} puzzles, in {BANK.stat().st_size // 1000} KB.")


if __name__ == "__main__":
    main()
