"""The latest release, or any other commit of this repository, to measure against."""

import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path

LATEST = "2559ca5"


def released_python(commit: str = LATEST) -> list[str]:
    """The command for a Python that imports that commit's code. It is unpacked in the same place
    each time, so that its kernels are compiled only once.
    """
    repository = Path(__file__).resolve().parents[1]
    folder = repository / "build" / commit
    archive = subprocess.check_output(["git", "archive", commit, "src"], cwd=repository)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    path = os.pathsep.join([f"{folder}/src", os.environ.get("PYTHONPATH", "")])
    python = ["env", f"PYTHONPATH={path}", sys.executable, "-P"]
    where = [*python, "-c", "import shaizhong; print(shaizhong.__file__)"]
    assert subprocess.check_output(where, text=True).startswith(str(folder))
    return python


def released_program(commit: str) -> list[str]:
    return [*released_python(commit), "-m", "shaizhong"]
