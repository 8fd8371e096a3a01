"""Check that installing needs no compiler on other systems. It needs uv and a package index.

python -m scripts.check_wheels [EXTRA...]

pip takes the newest release that is allowed, even one that has only source for the machine. So
this resolves in that way first, and then asks for a wheel of each release that was chosen.
"""

import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).parents[1] / "pyproject.toml"
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
PLATFORMS = {
    "macOS, Intel": "x86_64-apple-darwin",
    "macOS, ARM": "aarch64-apple-darwin",
    "Windows, x64": "x86_64-pc-windows-msvc",
    "Windows, ARM": "aarch64-pc-windows-msvc",
    "Linux, x64": "x86_64-manylinux_2_28",
    "Linux, ARM": "aarch64-manylinux_2_28",
}


def resolve(platform: str, python: str, *arguments: str, pins: str = "") -> str:
    command = ["uv", "pip", "compile", "--quiet", "--no-header", "--no-annotate", *arguments]
    command += ["--python-platform", platform, "--python-version", python, "--no-python-downloads"]
    return subprocess.run(command, input=pins, capture_output=True, text=True, check=True).stdout


def wheels_for(platform: str, python: str, extras: list[str]) -> list[str]:
    """The releases that would be installed. Raises CalledProcessError if one has no wheel."""
    pins = resolve(platform, python, str(PROJECT), *(f"--extra={extra}" for extra in extras))
    return resolve(platform, python, "-", "--no-deps", "--only-binary=:all:", pins=pins).split()


def main(extras: list[str]) -> int:
    failures = 0
    for name, platform in PLATFORMS.items():
        for python in PYTHONS:
            try:
                wheels = wheels_for(platform, python, extras)
            except subprocess.CalledProcessError as error:
                failures += 1
                verdict = "FAILS: " + " ".join(error.stderr.split())
            else:
                numba = next((pin for pin in wheels if pin.startswith("numba==")), "no Numba")
                verdict = f"{len(wheels)} wheels, {numba}"
            print(f"{name:14}Python {python}  {verdict}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
