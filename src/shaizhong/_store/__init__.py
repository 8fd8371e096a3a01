"""Tables' logs on SQLite or PostgreSQL."""

from shaizhong._store.database import (
    Migration,
    engine_for,
    open_engine,
    open_logs,
    refuse_if_foreign,
    refuse_if_served,
    sole_server,
)
from shaizhong._store.logs import (
    Logs,
    StorageDamaged,
    StorageDown,
    Summary,
    catch_up,
    load,
    load_history,
)
from shaizhong._store.naming import BadDatabase, database_url, db_argument, describe
from shaizhong._store.store import Store
