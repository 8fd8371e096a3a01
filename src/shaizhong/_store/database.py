"""Opening the database that a user names, migrating it, and keeping a second server off it."""

import os
import shutil
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, Final, NamedTuple

import filelock
from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, exc, inspect, text

from shaizhong._store.logs import ASCII_ONLY, reason_of
from shaizhong._store.naming import BadDatabase, database_url, describe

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
    is_sqlite = url.drivername == "sqlite"
    event.listen(engine, "connect", _prepare_sqlite if is_sqlite else _prepare_postgres)
    return engine


def open_engine(
    named: str, *, create: bool = True, migrated: Callable[[Migration], None] = lambda _: None
) -> Engine:
    """Makes or migrates the database. Without ``create``, it stays in the format that it has."""
    url = database_url(named)
    with _opening(url):
        if url.drivername == "sqlite":
            _find_file(Path(url.database or ""), create)
        # A plain connection first: preparing one writes to a SQLite file, which may be too new.
        with create_engine(url, poolclass=NullPool).connect() as connection:
            found = format_of(connection)
        if found is None and not create:
            raise BadDatabase("no_database", database=describe(url))
        engine, migration = engine_for(url), None
        if create and found != FORMATS[-1]:
            with engine.connect() as connection:
                migration = upgrade(connection)
    if migration:
        migrated(migration)
    return engine


def open_to_look(named: str) -> Engine:
    """An engine for reading a database of any known format, which leaves every byte as it is."""
    url = database_url(named)
    with _opening(url):
        if url.drivername == "sqlite":
            _find_file(Path(url.database or ""), create=False)
        with (engine := _engine_to_look(url)).connect() as connection:
            if format_of(connection) is None:
                raise BadDatabase("no_database", database=describe(url))
    return engine


def refuse_if_foreign(named: str) -> None:
    """Refuses a database that holds another program's tables and none of ours.

    It also refuses another program's way of naming one, such as ``file:dev.db``, which would
    otherwise become the name of a new file.
    """
    url = database_url(named)
    if url.drivername == "sqlite" and not os.path.lexists(file := url.database or ""):
        if not (named.startswith("sqlite:") or Path(file).is_absolute()):
            raise BadDatabase("bad_database_url")
        return
    with _opening(url), _engine_to_look(url).connect() as connection:
        inspector = inspect(connection)
        schemas = set(inspector.get_schema_names()) - {"information_schema"}
        is_used = any(inspector.get_table_names(s) or inspector.get_view_names(s) for s in schemas)
        # Ours is looked for last, since another server may be making our tables at this moment.
        if is_used and not inspector.has_table(VERSION_TABLE):
            raise BadDatabase("foreign_database", database=describe(url))


def _engine_to_look(url: URL) -> Engine:
    if url.drivername != "sqlite":
        return create_engine(url, hide_parameters=True, poolclass=NullPool)
    path = Path(url.database or "").resolve()
    # On closing, a connection that may write moves the write-ahead log into the file.
    # One that may not write leaves an empty log behind, where there was none.
    mode = "ro" if path.with_name(f"{path.name}-wal").exists() else "rw"
    as_uri = URL.create("sqlite", database=path.as_uri(), query={"uri": "true", "mode": mode})
    engine = create_engine(as_uri, hide_parameters=True, poolclass=NullPool)
    event.listen(engine, "connect", _read_any_bytes)
    return engine


def refuse_if_older(engine: Engine) -> None:
    """Refuses a database of an older format, whose own release could not read new events."""
    with _opening(engine.url), engine.connect() as connection:
        if (found := format_of(connection)) != FORMATS[-1]:
            raise BadDatabase("older_database", found=found, known=FORMATS[-1])


@contextmanager
def _opening(url: URL) -> Iterator[None]:
    try:
        yield
    except (exc.SQLAlchemyError, OSError) as error:
        reason = error.strerror if isinstance(error, OSError) else reason_of(error)
        # The cause comes last in the driver's long chains of "failed: ...".
        reason = " ".join(str(reason).rpartition("failed:")[2].split())
        raise BadDatabase("cannot_open_database", database=describe(url), reason=reason) from None


def _find_file(path: Path, create: bool) -> None:
    if path.exists():
        return
    if not create:
        raise BadDatabase("no_database", database=str(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode=0o600)  # it will hold hidden dice


def _read_any_bytes(connection: Any, _: object) -> None:
    # Bytes that are not text must look like a damaged entry, not like a database that is away.
    connection.text_factory = lambda stored: stored.decode(errors="replace")


def _prepare_sqlite(connection: Any, pooled: object) -> None:
    _read_any_bytes(connection, pooled)
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "fullfsync=ON", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _prepare_postgres(connection: Any, pooled: Any) -> None:
    pooled.info[ASCII_ONLY] = connection.info.parameter_status("server_encoding") != "UTF8"
    connection.execute(READ_COMMITTED)
    if connection.execute("SHOW synchronous_commit").fetchone()[0] == "off":
        connection.execute("SET synchronous_commit = on")
    connection.commit()


def format_of(connection: Connection) -> str | None:
    """None for a database that Shaizhong has not used. Refuses one from a later release."""
    if not inspect(connection).has_table(VERSION_TABLE):
        return None
    found: str | None = connection.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))
    if found is not None and found not in FORMATS:
        raise BadDatabase("newer_database", found=found, known=FORMATS[-1])
    return found


def upgrade(connection: Connection) -> Migration | None:
    """Migrate in one transaction, and one process at a time. None if no older format was found."""
    # Alembic is slow to import, and most starts have no use for it.
    from alembic import command, config

    if is_sqlite := connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
    migration = None
    if (found := format_of(connection)) and found != FORMATS[-1]:
        file = Path(connection.engine.url.database or "")
        migration = Migration(found, _keep_copy(file.resolve(), found) if is_sqlite else None)
    setup = config.Config(attributes={"connection": connection})
    scripts = str(Path(__file__).with_name("migrations"))
    setup.set_main_option("script_location", scripts.replace("%", "%%"))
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
        if url.drivername == "sqlite" and _beside(url, "lock").exists():
            _lock(url).release()


@contextmanager
def sole_server(url: URL, address: str) -> Iterator[None]:
    """Keeps other servers off a SQLite file, and tells them this one's address.

    A second server would not hear of the first's moves.
    """
    with ExitStack() as stack:
        if url.drivername == "sqlite":
            with _opening(url):
                stack.callback(_lock(url).release)
                _beside(url, "address").write_text(address, "utf-8")
        yield


def _lock(url: URL) -> filelock.BaseFileLock:
    lock = filelock.FileLock(_beside(url, "lock"))
    try:
        lock.acquire(_LOCK_WAIT_SECONDS)
    except filelock.Timeout:
        address = _beside(url, "address").read_text("utf-8")
        raise BadDatabase("already_served", database=url.database, url=address) from None
    return lock


def _beside(url: URL, suffix: str) -> Path:
    file = Path(url.database or "").resolve()
    return file.with_name(f"{file.name}-{suffix}")
