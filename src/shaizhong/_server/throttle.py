"""Limits on how often a thing may be done."""

import ipaddress
import time
from collections import deque
from functools import lru_cache


class Window:
    """Allows ``limit`` uses in any span of ``seconds``."""

    def __init__(self, limit: int, seconds: float) -> None:
        self._seconds = seconds
        self._uses: deque[float] = deque(maxlen=limit)

    @property
    def is_spent(self) -> bool:
        uses = self._uses
        return len(uses) == uses.maxlen and time.monotonic() - uses[0] < self._seconds

    @property
    def is_rested(self) -> bool:
        return not self._uses or time.monotonic() - self._uses[-1] >= self._seconds

    def use(self) -> bool:
        """Count a use and return True, unless the limit has been reached."""
        if self.is_spent:
            return False
        self._uses.append(time.monotonic())
        return True


class PerAddress:
    """Allows each address ``limit`` uses a minute."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._windows: dict[str, Window] = {}

    def is_spent(self, address: str) -> bool:
        window = self._windows.get(network_of(address))
        return window is not None and window.is_spent

    def use(self, address: str) -> bool:
        return self._windows.setdefault(network_of(address), Window(self.limit, 60)).use()

    def forget_rested(self) -> None:
        self._windows = {key: w for key, w in self._windows.items() if not w.is_rested}


@lru_cache(maxsize=4096)
def network_of(address: str) -> str:
    """One IPv6 subscriber has a whole /64 to choose from."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or int(parsed) >> 64)
