"""One server to a SQLite file: a second would not hear of the first's moves.

The lock is an open transaction on a small database beside the file, which also holds the server's
address. SQLite's locks work on every system, and end with their process however that ends.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Final

from sqlalchemy import URL

from shaizhong._store.failures import BadDatabase

#: Long enough for another server's look at the lock, or for the system to free a dead one's.
_PATIENCE_SECONDS: Final = 1.0


def refuse_if_served(url: URL) -> None:
    """Makes no file, so it can come before anything is known of the database."""
    if url.drivername == "sqlite":
        # What is wrong with the path is better said by opening the database.
        with suppress(OSError, RuntimeError):
            if _lock_file(url).exists():
                with _lock_database(url) as lock:
                    lock.execute("BEGIN IMMEDIATE")


@contextmanager
def sole_server(url: URL, address: str) -> Iterator[None]:
    """Keeps other servers off a SQLite file meanwhile, and tells them this address."""
    if url.drivername != "sqlite":
        yield
        return
    with _lock_database(url) as lock:
        lock.execute("BEGIN IMMEDIATE")
        # Others can read only what is committed, and committing lets go of the lock.
        while _address_in(lock) != address:
            lock.execute("CREATE TABLE IF NOT EXISTS server (address TEXT)")
            lock.execute("REPLACE INTO server (rowid, address) VALUES (1, ?)", [address])
            lock.execute("COMMIT")
            lock.execute("BEGIN IMMEDIATE")
        yield


def _lock_file(url: URL) -> Path:
    real = Path(url.database or "").resolve()
    return real.with_name(f"{real.name}-server")


@contextmanager
def _lock_database(url: URL) -> Iterator[sqlite3.Connection]:
    path = _lock_file(url)
    try:
        with closing(sqlite3.connect(path, _PATIENCE_SECONDS, isolation_level=None)) as lock:
            try:
                yield lock
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                first = _address_in(lock)
                raise BadDatabase("already_served", database=url.database, url=first) from None
    except sqlite3.Error as error:
        raise BadDatabase("cannot_open_database", database=str(path), reason=str(error)) from None


def _address_in(lock: sqlite3.Connection) -> str:
    if not lock.execute("SELECT name FROM sqlite_master").fetchall():
        return ""
    return "".join(address for (address,) in lock.execute("SELECT address FROM server").fetchall())
