"""The first release, from this repository's history, to measure against."""

import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

COMMIT = "5d37ffc"


@contextmanager
def released_program() -> Iterator[list[str]]:
    """The command that runs the release's ``shaizhong``."""
    with tempfile.TemporaryDirectory() as folder:
        archive, repository = Path(folder, "release.tar"), Path(__file__).parents[2]
        subprocess.run(["git", "archive", "-o", archive, COMMIT, "src"], cwd=repository, check=True)
        with tarfile.open(archive) as files:
            files.extractall(folder, filter="data")
        path = os.pathsep.join([f"{folder}/src", os.environ.get("PYTHONPATH", "")])
        python = ["env", f"PYTHONPATH={path}", sys.executable, "-P"]
        where = [*python, "-c", "import shaizhong; print(shaizhong.__file__)"]
        assert subprocess.check_output(where, text=True).startswith(folder)
        yield [*python, "-m", "shaizhong"]
