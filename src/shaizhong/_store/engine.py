"""Opening the database that a user names."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Final

from sqlalchemy import URL, Engine, NullPool, create_engine, event, exc

from shaizhong._store.failures import BadDatabase, reason_of
from shaizhong._store.logs import ASCII_ONLY
from shaizhong._store.naming import database_url, describe
from shaizhong._store.upgrade import FORMATS, Migration, format_of, upgrade

#: Finding a table's holders needs each statement to see all that was committed before it.
READ_COMMITTED: Final = "SET default_transaction_isolation = 'read committed'"


def engine_for(url: URL) -> Engine:
    """An engine that has not yet connected, and so has not checked the database's format."""
    engine = create_engine(url, hide_parameters=True)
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
    if url.drivername != "sqlite":
        return open_engine(named, create=False)
    with _opening(url):
        _find_file(path := Path(url.database or "").resolve(), create=False)
        # On closing, a connection that may write moves the write-ahead log into the file.
        # One that may not write leaves an empty log behind, where there was none.
        mode = "ro" if path.with_name(f"{path.name}-wal").exists() else "rw"
        as_uri = URL.create("sqlite", database=path.as_uri(), query={"uri": "true", "mode": mode})
        engine = create_engine(as_uri, hide_parameters=True, poolclass=NullPool)
        event.listen(engine, "connect", _read_any_bytes)
        with engine.connect() as connection:
            if format_of(connection) is None:
                raise BadDatabase("no_database", database=describe(url))
    return engine


def refuse_if_older(engine: Engine) -> None:
    """Before adding to a log: an older release could not read this one's events."""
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
