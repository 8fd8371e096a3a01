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
from sqlalchemy import Connection, Engine, NullPool, create_engine, event, inspect, text

from shaizhong._store.logs import ASCII_ONLY, Logs, StorageDamaged, StorageDown, classified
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


class Database:
    """The database that ``--db`` names. Making one opens nothing."""

    def __init__(self, named: str) -> None:
        self._named = named
        self.url = database_url(named)
        #: For people, and so without any password.
        self.name = describe(self.url)
        #: None for PostgreSQL.
        self.file = Path(self.url.database) if self.url.database else None

    def engine(self, **options: Any) -> Engine:
        """An engine that has not yet connected, and so has not checked the database's format."""
        engine = create_engine(self.url, hide_parameters=True, **options)
        event.listen(engine, "connect", _prepare_sqlite if self.file else _prepare_postgres)
        return engine

    def open(self, migrated: Callable[[Migration], None] = lambda _: None) -> Engine:
        """An engine for a server. The database is first made or migrated, if need be."""
        with self._explained():
            if self.file and not self.file.exists():
                self.file.parent.mkdir(parents=True, exist_ok=True)
                self.file.touch(mode=0o600)  # it will hold hidden dice
            with self.engine(poolclass=NullPool).connect() as connection:
                found = _format_of(connection)
                if self.file:
                    # This writes to the file, so it waits until a newer format has been refused.
                    connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                connection.commit()
                migration = None if found == FORMATS[-1] else _upgrade(connection, self.file)
        if migration:
            migrated(migration)
        return self.engine()

    @contextmanager
    def logs(self, purpose: Literal["read", "delete", "append"]) -> Iterator[Logs]:
        """The logs as they are. Only a server migrates, since an older one may be running.

        Reading changes no byte. Appending needs the newest format, because an older release could
        not read new events.
        """
        with self._explained(), ExitStack() as stack:
            if self.file and not self.file.exists():
                raise BadDatabase("no_database", database=self.name)
            engine = self._engine_to_look() if purpose == "read" else self.engine()
            stack.callback(engine.dispose)
            with engine.connect() as connection:
                if (found := _format_of(connection)) is None:
                    raise BadDatabase("no_database", database=self.name)
            if purpose == "append" and found != FORMATS[-1]:
                raise BadDatabase("older_database", found=found, known=FORMATS[-1])
            yield Logs(engine)

    def refuse_if_foreign(self) -> None:
        """Refuses a database that holds another program's tables and none of ours.

        It also refuses another program's way of naming one, such as ``file:dev.db``, which would
        otherwise become the name of a new file.
        """
        if self.file and not os.path.lexists(self.file):
            if not (self._named.startswith("sqlite:") or self.file.is_absolute()):
                raise BadDatabase("bad_database_url")
            return
        with self._explained(), self._engine_to_look().connect() as connection:
            found = inspect(connection)
            schemas = set(found.get_schema_names()) - {"information_schema"}
            is_used = any(found.get_table_names(s) or found.get_view_names(s) for s in schemas)
            # Ours is looked for last, since another server may be making our tables at this moment.
            if is_used and not found.has_table(VERSION_TABLE):
                raise BadDatabase("foreign_database", database=self.name)

    def refuse_if_served(self) -> None:
        """Refuses a SQLite file that a server is using. It works before the database is opened."""
        # A path that is wrong in itself gets a better error when the database is opened.
        with suppress(OSError, RuntimeError):
            if self.file and _beside(self.file, "lock").exists():
                _lock(self.file).release()

    @contextmanager
    def sole_server(self, address: str) -> Iterator[None]:
        """Keeps other servers off a SQLite file, and tells them this one's address.

        A second server would not hear of the first's moves.
        """
        with ExitStack() as stack:
            if self.file:
                with self._explained():
                    stack.callback(_lock(self.file).release)
                    _beside(self.file, "address").write_text(address, "utf-8")
            yield

    def _engine_to_look(self) -> Engine:
        if self.file is None:
            return create_engine(self.url, hide_parameters=True, poolclass=NullPool)
        # On closing, a connection that may write moves the write-ahead log into the file.
        # One that may not write leaves an empty log behind, where there was none.
        mode = "ro" if _beside(self.file, "wal").exists() else "rw"
        uri = f"{self.file.resolve().as_uri()}?mode={mode}"
        return self.engine(poolclass=NullPool, creator=lambda: sqlite3.connect(uri, uri=True))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Turns the failures of the database or of its files into a refusal that names it."""
        try:
            with classified():
                yield
        except (StorageDown, StorageDamaged, OSError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            # The cause comes last in the driver's long chains of "failed: ...".
            reason = " ".join(str(reason).rpartition("failed:")[2].split())
            raise BadDatabase("cannot_open_database", database=self.name, reason=reason) from None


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


def _upgrade(connection: Connection, file: Path | None) -> Migration | None:
    """Migrate in one transaction, and one process at a time. None if no older format was found."""
    # Alembic is slow to import, and most starts have no use for it.
    from alembic import command, config

    if file:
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
