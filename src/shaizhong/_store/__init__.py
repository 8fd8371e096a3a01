"""Tables' logs on SQLite or PostgreSQL. What the entries say is not this layer's concern."""

from shaizhong._store.engine import engine_for, open_engine, open_to_look, refuse_if_older
from shaizhong._store.failures import BadDatabase, StorageDamaged, StorageDown
from shaizhong._store.logs import Logs, Row, Summary
from shaizhong._store.naming import database_url, db_argument, describe
from shaizhong._store.reading import Stored, catch_up, load, load_history
from shaizhong._store.server_lock import refuse_if_served, sole_server
from shaizhong._store.store import Store
from shaizhong._store.upgrade import Migration
from shaizhong._store.writing import row_for

__all__ = [
    "BadDatabase",
    "Logs",
    "Migration",
    "Row",
    "StorageDamaged",
    "StorageDown",
    "Store",
    "Stored",
    "Summary",
    "catch_up",
    "database_url",
    "db_argument",
    "describe",
    "engine_for",
    "load",
    "load_history",
    "open_engine",
    "open_to_look",
    "refuse_if_older",
    "refuse_if_served",
    "row_for",
    "sole_server",
]
