"""Reading a table's settled rounds for its bots, without keeping play waiting."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Final, TypeAlias

from shaizhong._server.side.desk import Desk
from shaizhong._server.side.scheduler import Steps, on_thread
from shaizhong._store import Logs, load_history
from shaizhong._table import PastRound, Table, remembered, settled_numbers

#: How long after a read began the bots go on without it.
_PATIENCE_SECONDS: Final = 2.0
#: More rounds than this would keep other tables' bots waiting while they were learned.
_FEW_ROUNDS: Final = 5

_Past: TypeAlias = tuple[PastRound, ...]

_logger = logging.getLogger("shaizhong")


class PastRounds:
    """One table's. Each is read from the log once, when a bot first needs it."""

    def __init__(self) -> None:
        #: The number of the first round that is unread, and those before it.
        self._known: tuple[int, _Past] = 1, ()
        self._asked_until = 1
        self._reading: threading.Thread | None = None
        self._give_up_at = 0.0

    def settled(
        self, desk: Desk, table: Table, learn: Callable[[_Past], object]
    ) -> Steps[_Past | None]:
        """None if the read is slow, or has failed. A failed one is tried again next round.

        After a long read, ``learn`` is called on the reading thread.
        """
        until = settled_numbers(table).stop
        if until > self._asked_until and not (self._reading and self._reading.is_alive()):
            self._asked_until, self._give_up_at = until, time.monotonic() + _PATIENCE_SECONDS
            arguments = desk, table.code, until, learn
            self._reading = threading.Thread(target=self._read, args=arguments, daemon=True)
            self._reading.start()
        if self._reading and self._reading.is_alive():
            yield from on_thread(self._reading.join, self._give_up_at - time.monotonic())
        first_unread, rounds = self._known
        if first_unread < until:
            return None
        return rounds if first_unread == until else tuple(r for r in rounds if r.number < until)

    def _read(self, desk: Desk, code: str, until: int, learn: Callable[[_Past], object]) -> None:
        first_unread, rounds = self._known
        try:
            rounds += desk.read_now(_load, code, range(first_unread, until))
        except Exception as error:
            # Its words could hold somebody's dice.
            _logger.error("A table's bots could not read its past (%s)", type(error).__name__)
            return
        if until - first_unread > _FEW_ROUNDS:
            learn(rounds)
        self._known = until, rounds


def _load(logs: Logs, code: str, numbers: range) -> _Past:
    return remembered(r for r in load_history(logs, code, numbers).rounds if r.number in numbers)
