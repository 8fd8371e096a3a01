"""What makes the whole suite quicker. No test depends on any of it."""

import compileall
import gc
import os
from pathlib import Path

from xdist import is_xdist_worker

import shaizhong

_FIRST_FOLDERS = ("bots", "browser")


def pytest_sessionstart(session):
    # For the workers and the programs that tests start. On busy cores, idle BLAS threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # As in the server. With Python's own thresholds, finding the tests takes half as long again.
    gc.set_threshold(20_000, 20, 100)
    # Many tests start Python. Where PYTHONDONTWRITEBYTECODE is set, as it is in many containers,
    # each start would compile the package again.
    if not is_xdist_worker(session):
        compileall.compile_dir(Path(shaizhong.__file__).parent, quiet=2)


def pytest_collection_modifyitems(session, items):
    if is_xdist_worker(session):
        items.sort(key=_place_in_queue)


def _place_in_queue(item):
    """Workers take the files in this order.

    The bots' tests compile the solver before several tests need it at once. The browser's stay
    together, so that each worker starts Chromium once. The rest go by name alone, which mixes
    files that wait for a server with files that keep a core busy.
    """
    folder = item.path.parent.name
    if folder in _FIRST_FOLDERS:
        return 0, folder, item.path.name
    return 1, item.path.name, folder
