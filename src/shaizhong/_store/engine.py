"""Opening the database that a user names."""

from pathlib import Path
from typing import Any, Final

import platformdirs
from sqlalchemy import URL, Engine, NullPool, create_engine, event, exc, make_url

from shaizhong._store.failures import BadDatabase, reason_of
from shaizhong._store.logs import ASCII_ONLY
from shaizhong._store.upgrade import FORMATS, format_of, upgrade

_POSTGRES_SCHEMES: Final = ("postgresql", "postgres", "postgresql+psycopg")
# A database that vanishes without closing its sockets is noticed within about ten seconds.
_POSTGRES_DEFAULTS: Final = {
    "connect_timeout": "5",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "keepalives_count": "3",
    "tcp_user_timeout": "10000",
}
#: Finding a table's holders needs each statement to see all that was committed before it.
READ_COMMITTED: Final = "SET default_transaction_isolation = 'read committed'"


def database_url(named: str) -> URL:
    """From a URL or a file's path; from nothing, the file in the user's data folder."""
    if not named:
        named = str(platformdirs.user_data_path("shaizhong", appauthor=False) / "tables.db")
    if "://" not in named and not named.startswith(("sqlite:", "postgres:", "postgresql:")):
        return URL.create("sqlite", database=_expanded(named))
    try:
        url = make_url(named)
    except (exc.ArgumentError, ValueError):
        raise BadDatabase("bad_database_url") from None
    if url.drivername in _POSTGRES_SCHEMES:
        url = url.set(drivername="postgresql+psycopg")
        return url.set(query=_POSTGRES_DEFAULTS | dict(url.query) | {"client_encoding": "utf8"})
    if url.drivername != "sqlite" or url.host or url.database in (None, "", ":memory:"):
        raise BadDatabase("bad_database_url")
    return URL.create("sqlite", database=_expanded(url.database or ""))


def describe(url: URL) -> str:
    """The database's name for people, without its password."""
    if url.drivername == "sqlite":
        return url.database or ""
    return str(URL.create("postgresql", url.username, None, url.host, url.port, url.database))


def engine_for(url: URL) -> Engine:
    """An engine that has not yet connected, and so has not checked the database's format."""
    engine = create_engine(url, hide_parameters=True)
    is_sqlite = url.drivername == "sqlite"
    event.listen(engine, "connect", _prepare_sqlite if is_sqlite else _prepare_postgres)
    return engine


def open_engine(named: str, *, create: bool = True) -> Engine:
    """An engine on a database in this release's format."""
    url = database_url(named)
    try:
        if url.drivername == "sqlite":
            _find_file(Path(url.database or ""), create)
        # A plain connection first: preparing one writes to a SQLite file, which may be too new.
        with create_engine(url, poolclass=NullPool).connect() as connection:
            found = format_of(connection)
        if found is None and not create:
            raise BadDatabase("no_database", database=describe(url))
        engine = engine_for(url)
        if found != FORMATS[-1]:
            with engine.connect() as connection:
                upgrade(connection)
    except ImportError:
        raise BadDatabase("needs_postgres_extra") from None
    except (exc.SQLAlchemyError, OSError) as error:
        reason = error.strerror if isinstance(error, OSError) else reason_of(error)
        # The cause comes last in the driver's long chains of "failed: ...".
        reason = " ".join(str(reason).rpartition("failed:")[2].split())
        raise BadDatabase("cannot_open_database", database=describe(url), reason=reason) from None
    return engine


def _expanded(path: str) -> str:
    try:
        return str(Path(path).expanduser())
    except RuntimeError:  # the home folder of a user who does not exist
        raise BadDatabase("bad_database_url") from None


def _find_file(path: Path, create: bool) -> None:
    if path.exists():
        return
    if not create:
        raise BadDatabase("no_database", database=str(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode=0o600)  # it will hold hidden dice


def _prepare_sqlite(connection: Any, _: object) -> None:
    # Bytes that are not text must look like a damaged entry, not like a database that is away.
    connection.text_factory = lambda stored: stored.decode(errors="replace")
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "fullfsync=ON", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _prepare_postgres(connection: Any, pooled: Any) -> None:
    pooled.info[ASCII_ONLY] = connection.info.parameter_status("server_encoding") != "UTF8"
    connection.execute(READ_COMMITTED)
    if connection.execute("SHOW synchronous_commit").fetchone()[0] == "off":
        connection.execute("SET synchronous_commit = on")
    connection.commit()
