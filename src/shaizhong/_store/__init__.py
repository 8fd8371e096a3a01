"""Tables' logs on SQLite or PostgreSQL. What the entries say is not this layer's concern."""

from shaizhong._store.engine import describe, open_engine
from shaizhong._store.failures import BadDatabase, StorageDamaged, StorageDown
from shaizhong._store.logs import Logs, Summary
from shaizhong._store.reading import Stored, catch_up, load, load_history
from shaizhong._store.store import Store
from shaizhong._store.writing import row_for

__all__ = [
    "BadDatabase",
    "Logs",
    "StorageDamaged",
    "StorageDown",
    "Store",
    "Stored",
    "Summary",
    "catch_up",
    "describe",
    "load",
    "load_history",
    "open_engine",
    "row_for",
]
