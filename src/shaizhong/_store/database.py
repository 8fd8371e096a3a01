"""Opening the database that a user names, migrating it, and keeping a second server off it."""

import os
import shutil
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, Final, Literal, NamedTuple

import filelock
from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, inspect, text

from shaizhong._store.logs import ASCII_ONLY, Logs, StorageDamaged, StorageDown, classified
from shaizhong._store.naming import BadDatabase, database_url, describe, file_of

#: ``peers.py`` relies on each statement seeing all that was committed before it.
READ_COMMITTED: Final = "SET default_transaction_isolation = 'read committed'"

VERSION_TABLE: Final = "shaizhong_format"
#: Every migration's revision, oldest first. A new kind of event needs one too, even if it changes
#: no column, so that an older release refuses the database.
FORMATS: Final = ("1", "2", "3")

#: The key of PostgreSQL's advisory lock that lets one process migrate at a time.
_MIGRATION_LOCK: Final = 0x5A1_2046
#: Long enough for another server to write its address, or for the system to free a dead one's lock.
_LOCK_WAIT_SECONDS: Final = 1.0


class Migration(NamedTuple):
    #: The format that the database had.
    found: str
    #: A SQLite file as it was, which the older release can still open.
    copy: Path | None


def engine_for(url: URL, **options: Any) -> Engine:
    """An engine that has not yet connected, and so has not checked the database's format."""
    engine = create_engine(url, hide_parameters=True, **options)
    event.listen(engine, "connect", _prepare_sqlite if file_of(url) else _prepare_postgres)
    return engine


def open_engine(named: str, migrated: Callable[[Migration], None] = lambda _: None) -> Engine:
    """Opens a server's database, and first makes or migrates it if need be."""
    url = database_url(named)
    with _explained(url):
        if (file := file_of(url)) and not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch(mode=0o600)  # it will hold hidden dice
        with engine_for(url, poolclass=NullPool).connect() as connection:
            found = _format_of(connection)
            if file:
                # This writes to the file, so it waits until a newer format has been refused.
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            connection.commit()
            migration = None if found == FORMATS[-1] else _upgrade(connection)
    if migration:
        migrated(migration)
    return engine_for(url)


@contextmanager
def open_logs(named: str, purpose: Literal["read", "delete", "append"]) -> Iterator[Logs]:
    """Opens a database without migrating it, since an older server may be running on it.

    Reading leaves every byte as it is. Appending needs the newest format, because an older release
    could not read new events.
    """
    url = database_url(named)
    with _explained(url), ExitStack() as stack:
        if (file := file_of(url)) and not file.exists():
            raise BadDatabase("no_database", database=describe(url))
        engine = _engine_to_look(url) if purpose == "read" else engine_for(url)
        stack.callback(engine.dispose)
        with engine.connect() as connection:
            if (found := _format_of(connection)) is None:
                raise BadDatabase("no_database", database=describe(url))
        if purpose == "append" and found != FORMATS[-1]:
            raise BadDatabase("older_database", found=found, known=FORMATS[-1])
        yield Logs(engine)


def refuse_if_foreign(named: str) -> None:
    """Refuses a database that holds another program's tables and none of ours.

    It also refuses another program's way of naming one, such as ``file:dev.db``, which would
    otherwise become the name of a new file.
    """
    url = database_url(named)
    if (file := file_of(url)) and not os.path.lexists(file):
        if not (named.startswith("sqlite:") or file.is_absolute()):
            raise BadDatabase("bad_database_url")
        return
    with _explained(url), _engine_to_look(url).connect() as connection:
        inspector = inspect(connection)
        schemas = set(inspector.get_schema_names()) - {"information_schema"}
        is_used = any(inspector.get_table_names(s) or inspector.get_view_names(s) for s in schemas)
        # Ours is looked for last, since another server may be making our tables at this moment.
        if is_used and not inspector.has_table(VERSION_TABLE):
            raise BadDatabase("foreign_database", database=describe(url))


def _engine_to_look(url: URL) -> Engine:
    if (file := file_of(url)) is None:
        return create_engine(url, hide_parameters=True, poolclass=NullPool)
    # On closing, a connection that may write moves the write-ahead log into the file.
    # One that may not write leaves an empty log behind, where there was none.
    mode = "ro" if _beside(file, "wal").exists() else "rw"
    as_uri = url.set(database=file.resolve().as_uri(), query={"uri": "true", "mode": mode})
    return engine_for(as_uri, poolclass=NullPool)


@contextmanager
def _explained(url: URL) -> Iterator[None]:
    """Turns the failures of a database or of its files into a refusal that names it."""
    try:
        with classified():
            yield
    except (StorageDown, StorageDamaged, OSError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        # The cause comes last in the driver's long chains of "failed: ...".
        reason = " ".join(str(reason).rpartition("failed:")[2].split())
        raise BadDatabase("cannot_open_database", database=describe(url), reason=reason) from None


def _prepare_sqlite(connection: Any, _: object) -> None:
    # Bytes that are not text must look like a damaged entry, not like a database that is away.
    connection.text_factory = lambda stored: stored.decode(errors="replace")
    for pragma in ("synchronous=FULL", "fullfsync=ON", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _prepare_postgres(connection: Any, pooled: Any) -> None:
    pooled.info[ASCII_ONLY] = connection.info.parameter_status("server_encoding") != "UTF8"
    connection.execute(READ_COMMITTED)
    if connection.execute("SHOW synchronous_commit").fetchone()[0] == "off":
        connection.execute("SET synchronous_commit = on")
    connection.commit()


def _format_of(connection: Connection) -> str | None:
    """None for a database that Shaizhong has not used. Refuses one from a later release."""
    if not inspect(connection).has_table(VERSION_TABLE):
        return None
    found: str | None = connection.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))
    if found is not None and found not in FORMATS:
        raise BadDatabase("newer_database", found=found, known=FORMATS[-1])
    return found


def _upgrade(connection: Connection) -> Migration | None:
    """Migrate in one transaction, and one process at a time. None if no older format was found."""
    # Alembic is slow to import, and most starts have no use for it.
    from alembic import command, config

    if file := file_of(connection.engine.url):
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
    migration = None
    if (found := _format_of(connection)) and found != FORMATS[-1]:
        migration = Migration(found, _keep_copy(file.resolve(), found) if file else None)
    setup = config.Config(attributes={"connection": connection})
    setup.set_main_option("script_location", "shaizhong._store:migrations")
    try:
        command.upgrade(setup, "head")
    except BaseException:
        # The file is as it was, and a server that is restarted for ever must not fill the disk.
        if migration and migration.copy:
            migration.copy.unlink()
        raise
    connection.commit()
    return migration


def _keep_copy(file: Path, found: str) -> Path:
    """Copies a SQLite file to a new name beside it, with the same owner and permissions."""
    names = (f"{file.name}.format-{found}{f'.{n}' * (n > 1)}.bak" for n in count(1))
    copy = next(path for path in map(file.with_name, names) if not os.path.lexists(path))
    draft = copy.with_suffix(".draft")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600, exist_ok=False)
        # Through SQLite, because the latest moves may be in the write-ahead log.
        with closing(sqlite3.connect(file)) as source, closing(sqlite3.connect(draft)) as target:
            source.backup(target)
        if sys.platform != "win32":
            with suppress(PermissionError):
                os.chown(draft, -1, file.stat().st_gid)
                os.chown(draft, file.stat().st_uid, -1)
        shutil.copymode(file, draft)
        return draft.rename(copy)
    except (OSError, sqlite3.Error) as error:
        reason = getattr(error, "strerror", None) or str(error)
        raise BadDatabase("cannot_copy_database", copy=str(copy), reason=reason) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def refuse_if_served(url: URL) -> None:
    """Refuses a SQLite file that a server is using. It works before the database is opened."""
    # A path that is wrong in itself gets a better error when the database is opened.
    with suppress(OSError, RuntimeError):
        if (file := file_of(url)) and _beside(file, "lock").exists():
            _lock(file).release()


@contextmanager
def sole_server(url: URL, address: str) -> Iterator[None]:
    """Keeps other servers off a SQLite file, and tells them this one's address.

    A second server would not hear of the first's moves.
    """
    with ExitStack() as stack:
        if file := file_of(url):
            with _explained(url):
                stack.callback(_lock(file).release)
                _beside(file, "address").write_text(address, "utf-8")
        yield


def _lock(file: Path) -> filelock.BaseFileLock:
    lock = filelock.FileLock(_beside(file, "lock"))
    try:
        lock.acquire(_LOCK_WAIT_SECONDS)
    except filelock.Timeout:
        address = _beside(file, "address").read_text("utf-8")
        raise BadDatabase("already_served", database=str(file), url=address) from None
    return lock


def _beside(file: Path, suffix: str) -> Path:
    return Path(f"{file.resolve()}-{suffix}")
