"""Take screenshots of the page in real Chromium. It needs the test extra.

python scripts/screenshots.py               the pictures in docs/images/page/
python scripts/screenshots.py --all FOLDER  every screen, at each size and in each language
"""

import argparse
import sys
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from shaizhong._messages import LANGUAGES  # noqa: E402
from tests.browser import tour  # noqa: E402
from tests.browser.chromium import SIZES, find_chromium, running_chromium  # noqa: E402
from tests.browser.visitor import Visitor  # noqa: E402
from tests.support.server import running_server  # noqa: E402

FOR_DOCS = ("home", "calling", "reveal", "bowl")


def screens(walks, **options):
    """Each screen's name, and the visitor who is looking at it."""
    with (
        TemporaryDirectory() as scratch,
        running_server(Path(scratch)) as server,
        running_chromium() as browser,
    ):
        for suffix, walk in walks:
            visitor = Visitor(browser, server, **options)
            for name in walk(visitor, server):
                yield name + suffix, visitor
            visitor.context.close()


def take_for_docs():
    walks = [("", partial(walk, players=4)) for walk in (tour.da_hua, tour.old_games)]
    for name, visitor in screens([("", tour.away_from_tables), *walks], device_scale_factor=1.25):
        if name in FOR_DOCS:
            visitor.page.screenshot(path=ROOT / "docs/images/page" / f"{name}.png")


def take_all(folder, languages, sizes):
    walks = [("", tour.away_from_tables)] + [
        (f"-{players}", partial(walk, players=players))
        for walk, players in product(tour.AT_TABLES, (2, 12))
    ]
    for name, visitor in screens(walks):
        for size, language in product(sizes, languages):
            visitor.resize(size)
            visitor.switch_language(language)
            visitor.page.screenshot(path=folder / f"{size}-{language}" / f"{name}.png")
        visitor.resize("phone")
        visitor.switch_language("en")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--all", metavar="FOLDER", type=Path)
    parser.add_argument("--languages", nargs="+", choices=LANGUAGES, default=LANGUAGES)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    chosen = parser.parse_args()
    if not find_chromium():
        parser.error("Chromium is not on the PATH. Set SHAIZHONG_CHROMIUM to the program.")
    if chosen.all:
        take_all(chosen.all, chosen.languages, chosen.sizes)
    else:
        take_for_docs()


if __name__ == "__main__":
    main()
