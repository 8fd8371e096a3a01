"""Limits on how often an address may do a thing, and on how much it may make the server store."""

import ipaddress
import math
import time
from collections import Counter, deque
from functools import lru_cache
from typing import Final

from cachetools import TTLCache

from shaizhong._settings import Settings
from shaizhong._table import Refused, Row, Table

_DAY_SECONDS: Final = 86_400
#: About what a row's numbers and its two indexes take.
_ROW_BYTES: Final = 150
#: A round that has been dealt may always be finished, so it counts as this much until it ends.
#: Otherwise an address could deal thousands cheaply, and play them out beyond its allowance.
_DEPOSIT_BYTES: Final = 100_000


class Window:
    """Allows ``limit`` uses in any span of ``seconds``."""

    def __init__(self, limit: int, seconds: float) -> None:
        self._seconds = seconds
        self._uses: deque[float] = deque(maxlen=limit)

    @property
    def is_spent(self) -> bool:
        uses = self._uses
        return len(uses) == uses.maxlen and time.monotonic() - uses[0] < self._seconds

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
        self._windows: TTLCache[str, Window] = TTLCache(maxsize=math.inf, ttl=60)

    def is_spent(self, address: str) -> bool:
        window = self._windows.get(network_of(address))
        return window is not None and window.is_spent

    def use(self, address: str) -> bool:
        network = network_of(address)
        # It is stored again each time, so that it is dropped a minute after its last use.
        window = self._windows[network] = self._windows.get(network) or Window(self.limit, 60)
        return window.use()


@lru_cache(maxsize=4096)
def network_of(address: str) -> str:
    """What the limits count an address as. For IPv6 it is the /64, all of which one user has."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or int(parsed) >> 64)


class Allowances:
    """What each address has stored today through this process. Any excess counts tomorrow too."""

    def __init__(self, settings: Settings) -> None:
        self._megabytes = settings.megabytes_per_day
        # Tables are spread evenly over the workers, so each allows an equal part.
        self._share = settings.megabytes_per_day * 1_000_000 // settings.workers
        self._stored: Counter[str] = Counter()
        self._day_ends = time.monotonic() + _DAY_SECONDS

    def is_spent(self, address: str) -> bool:
        return self._today()[network_of(address)] >= self._share

    def refuse_if_spent(self, address: str) -> None:
        if self.is_spent(address):
            later_days = self._stored[network_of(address)] // self._share - 1
            seconds = self._day_ends + later_days * _DAY_SECONDS - time.monotonic()
            raise Refused("too_much_stored", limit=self._megabytes, hours=math.ceil(seconds / 3600))

    def charge(self, address: str, size: int) -> None:
        stored, network = self._today(), network_of(address)
        stored[network] = max(0, stored[network] + size)

    def _today(self) -> Counter[str]:
        while time.monotonic() >= self._day_ends:
            self._day_ends += _DAY_SECONDS
            self._stored -= dict.fromkeys(self._stored, self._share)
        return self._stored


class TableAccount:
    """Charges one table's rows: a round's moves to its dealer, and other commands to their sender.

    ``visitor`` is charged for the rest: arrivals, departures, and the bots' moves in a round that
    another process dealt.
    """

    def __init__(self, allowances: Allowances) -> None:
        self._allowances = allowances
        #: The address that last asked for the table.
        self.visitor = ""
        #: The address that dealt the round in play, and that round's number.
        self._dealt: tuple[str, int] | None = None
        #: By player, the last round in which they came back from an address with no allowance.
        self._came_back: dict[int, int] = {}

    def may_show(self, address: str, table: Table, token_hash: str | None) -> bool:
        """Whether a player may be shown as online, which takes a row.

        An address with no allowance left gets that once for each player in the round in play.
        """
        if not self._allowances.is_spent(address):
            return True
        player, round_ = table.holder(token_hash), table.in_play
        if not (player and round_ and player.id in round_.players):
            return False
        had_come_back = self._came_back.get(player.id) == round_.number
        self._came_back[player.id] = round_.number
        return not had_come_back

    def check(self, sender: str | None, before: Table, after: Table) -> None:
        if sender is not None and not _plays_on(before, after):
            self._allowances.refuse_if_spent(sender)

    def charge(self, sender: str | None, row: Row, before: Table, after: Table) -> None:
        payer = self.visitor if sender is None else sender
        text = f"{row.command or ''}{row.events}{row.checkpoint or ''}"
        size = _ROW_BYTES + len(text.encode())
        dealer = self._dealt[0] if self._dealt and _plays_on(before, after) else payer
        self._allowances.charge(dealer, size)
        if self._dealt and self._dealt[1] < after.first_unfinished:
            self._allowances.charge(self._dealt[0], -_DEPOSIT_BYTES)
            self._dealt = None
        if after.in_play and after.round_number != before.round_number:
            self._allowances.charge(payer, _DEPOSIT_BYTES)
            self._dealt = payer, after.round_number


def _plays_on(before: Table, after: Table) -> bool:
    """Whether a change makes a move in the round in play, ends it, or takes a hand back from a bot.

    These need no allowance, because one round can hold only so many of them.
    """
    if before.in_play is None or after.round_number != before.round_number:
        return False
    takes_back = any(
        not before.players[player].can_speak and after.players[player].can_speak
        for player in before.in_play.players
    )
    return takes_back or after.in_play is None or after.in_play.step > before.in_play.step
