"""Tables' logs on SQLite or PostgreSQL."""

from shaizhong._store.database import Database, Migration
from shaizhong._store.logs import (
    Logs,
    StorageDamaged,
    StorageDown,
    Summary,
    catch_up,
    load,
    load_history,
)
from shaizhong._store.naming import BadDatabase, db_argument
from shaizhong._store.store import Store
