"""Which way this machine reaches the rest of the network, read from its routing table."""

import re
import subprocess
import sys
from pathlib import Path
from typing import Final

_LINUX_ROUTES: Final = Path("/proc/net/route")
_LINUX_ROW: Final = r"^(?P<way>\S+)\s+0{8}(\s+\S+){4}\s+(?P<metric>\d+)\s+0{8}\s"
#: Only the numbers are read, as the headings and "On-link" are in the system's language.
_WINDOWS_ROW: Final = r"^ *(0\.0\.0\.0 +){2}\S.*? (?P<way>\d+(\.\d+){3}) +(?P<metric>\d+)\s*$"


def default_route() -> str | None:
    """Its adapter's name, or on Windows its address. None if there is none, or no telling."""
    try:
        if sys.platform == "linux":
            return _cheapest(_LINUX_ROW, _LINUX_ROUTES.read_text("utf-8", "replace"))
        if sys.platform == "win32":
            return _cheapest(_WINDOWS_ROW, _output_of("route", "print", "-4"))
        found = re.search(r"interface: (\S+)", _output_of("/sbin/route", "-n", "get", "default"))
        return found[1] if found else None
    except (OSError, subprocess.TimeoutExpired):
        return None


def _cheapest(row: str, table: str) -> str | None:
    routes = [(int(found["metric"]), found["way"]) for found in re.finditer(row, table, re.M)]
    return min(routes)[1] if routes else None


def _output_of(*command: str) -> str:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=2)
    return done.stdout.decode("ascii", "replace")
