"""A kernel never runs stale code from the cache. Tiny kernels stand in for the real ones."""

import ast
import importlib
import inspect
import os
import pkgutil
import subprocess
import sys
from numbers import Number

import pytest
from numba.core.caching import NullCache
from numba.extending import is_jitted

from shaizhong import solver
from shaizhong.solver._kernel_cache import _KernelCache

pytestmark = pytest.mark.slow

SOURCES = {
    "toy/numbers.py": "OFFSET = 100",
    "toy/helper.py": """
from typing import NamedTuple
from toy.numbers import OFFSET
from shaizhong.solver._search.jit import inlined

class Box(NamedTuple):
    number: int

@inlined
def scaled(number):
    return 2 * number + OFFSET

ARGUMENT = Box(1)
""",
    "toy/main.py": """
from shaizhong.solver._search.jit import kernel
from toy.helper import ARGUMENT, scaled

@kernel
def answer(box):
    return scaled(box.number)

print(answer(ARGUMENT), "loaded" if answer.stats.cache_hits else "compiled")
""",
}


@pytest.fixture
def run(tmp_path):
    """Run the toy kernel in a new process, after replacing some text in one of its sources."""
    (tmp_path / "toy").mkdir()
    for name, text in SOURCES.items():
        (tmp_path / name).write_text(text)
    env = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    env["PYTHONPATH"] = os.pathsep.join([str(tmp_path), *sys.path])
    env["HOME"] = env["XDG_CACHE_HOME"] = str(tmp_path / "home")

    def run(name="toy/numbers.py", changes=None):
        path = tmp_path / name
        for old, new in (changes or {}).items():
            path.write_text(path.read_text().replace(old, new))
        command = [sys.executable, "-B", "-c", "import toy.main"]
        return subprocess.check_output(command, env=env, text=True).strip()

    return run


def test_an_edit_to_anything_compiled_in_is_noticed_and_old_entries_go_unread(run, tmp_path):
    folder = tmp_path / "toy" / "__pycache__"
    assert run() == "102 compiled"
    assert run() == "102 loaded"
    before = set(folder.iterdir())
    # An old entry names the class Box, so reading it would now fail.
    assert run("toy/helper.py", {"2 *": "3 *", "Box": "Crate"}) == "103 compiled"
    after = set(folder.iterdir())
    assert len(after) == len(before) == 2
    assert not after & before
    assert run("toy/numbers.py", {"100": "200"}) == "203 compiled"


def test_kernels_run_with_nowhere_to_write(run, tmp_path):
    # Files in the folders' places, since permissions would not stop root.
    (tmp_path / "toy" / "__pycache__").touch()
    (tmp_path / "home").touch()
    assert run() == "102 compiled"


def test_every_real_kernel_has_this_cache_and_its_helpers_and_constants_beside_it():
    cached = set()
    for info in pkgutil.walk_packages(solver.__path__, "shaizhong.solver."):
        module = importlib.import_module(info.name)
        functions = [value for value in vars(module).values() if is_jitted(value)]
        for function in functions:
            assert isinstance(function._cache, _KernelCache | NullCache)
            if isinstance(function._cache, _KernelCache):
                cached.add(function.__name__)
        assert {f.__module__.rpartition(".")[0] for f in functions} <= {module.__package__}
        for node in ast.parse(inspect.getsource(module)).body if functions else ():
            if isinstance(node, ast.ImportFrom) and not node.module.startswith(module.__package__):
                imported = [getattr(module, name.asname or name.name) for name in node.names]
                assert not any(isinstance(value, Number) for value in imported), node.module
    assert cached >= {"update_players", "best_responses", "_fill_regions", "_round", "_walk"}
