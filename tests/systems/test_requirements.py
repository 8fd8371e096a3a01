"""What each system is asked to install. ``scripts/check_wheels.py`` checks it against an index."""

import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))


@pytest.mark.parametrize(
    ("system", "machine", "python", "numba", "uvloop"),
    [
        ("darwin", "x86_64", "3.13", ["0.62.1"], True),
        ("darwin", "x86_64", "3.14", [], True),
        ("darwin", "arm64", "3.14", ["0.62.1", "0.63"], True),
        ("win32", "AMD64", "3.11", ["0.62.1", "0.63"], False),
        ("win32", "ARM64", "3.11", [], False),
        ("win32", "ARM64", "3.12", ["0.62.1", "0.63"], False),
        ("linux", "aarch64", "3.11", ["0.62.1", "0.63"], True),
        ("linux", "armv7l", "3.11", [], False),
    ],
)
def test_no_system_is_asked_for_what_has_no_wheel(system, machine, python, numba, uvloop):
    there = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    asked = {
        each.name: each.specifier
        for each in map(Requirement, PROJECT["project"]["dependencies"])
        if not each.marker or each.marker.evaluate(there)
    }
    allowed = asked["numba"].filter(["0.62.1", "0.63"]) if "numba" in asked else []
    assert (list(allowed), "uvloop" in asked) == (numba, uvloop)
