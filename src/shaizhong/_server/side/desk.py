"""What the jobs of one side process share: the database, and what they keep for later."""

from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from threading import Lock
from typing import Any, Generic, TypeVar, TypeVarTuple

from shaizhong._server.side.scheduler import Steps, on_thread
from shaizhong._store import BadDatabase, Logs, StorageDamaged, StorageDown, open_engine
from shaizhong._table import Refused

_Args = TypeVarTuple("_Args")
_Key = TypeVar("_Key")
_T = TypeVar("_T")


class Desk:
    def __init__(self, database: str) -> None:
        self._database = database
        self._logs: Logs | None = None
        self._opening = Lock()
        self._kept: dict[object, Any] = {}

    def kept(self, kind: Callable[[], _T]) -> _T:
        """This process's only one of a kind, which is made when first wanted."""
        if kind not in self._kept:
            self._kept[kind] = kind()
        kept: _T = self._kept[kind]
        return kept

    def read(self, reading: Callable[[Logs, *_Args], _T], *arguments: *_Args) -> Steps[_T]:
        return on_thread(lambda: self.read_now(reading, *arguments))

    def read_now(self, reading: Callable[[Logs, *_Args], _T], *arguments: *_Args) -> _T:
        """It blocks, so it is for other threads than the scheduler's."""
        # A connection that has lain idle since the database restarted fails once.
        with suppress(StorageDown, StorageDamaged, BadDatabase):
            return reading(self._open(), *arguments)
        try:
            return reading(self._open(), *arguments)
        except (StorageDown, StorageDamaged, BadDatabase):
            raise Refused("storage_down") from None

    def close(self) -> None:
        if self._logs:
            self._logs.engine.dispose()

    def _open(self) -> Logs:
        with self._opening:
            self._logs = self._logs or Logs(open_engine(self._database, create=False))
            return self._logs


class Latest(Generic[_Key, _T]):
    """Values by key. Past its capacity, it drops the one that was used longest ago."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._values: OrderedDict[_Key, _T] = OrderedDict()

    def __contains__(self, key: _Key) -> bool:
        return key in self._values

    def get(self, key: _Key) -> _T | None:
        if key in self._values:
            self._values.move_to_end(key)
        return self._values.get(key)

    def put(self, key: _Key, value: _T) -> None:
        self._values[key] = value
        self._values.move_to_end(key)
        if len(self._values) > self._capacity:
            self._values.popitem(last=False)
