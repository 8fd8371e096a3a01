"""Reading what ``--db`` names, and naming a database to people without its password."""

import re
import shlex
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Final
from urllib.parse import quote, unquote, urlencode

import platformdirs
from sqlalchemy import URL, exc, make_url

from shaizhong.errors import ShaizhongError

_POSTGRES_SCHEME: Final = re.compile(r"\s*postgres(ql)?(\+psycopg)?://")
#: Text that must not become a file's name, as it may hold a password: libpq's ``host=...`` form, or
#: a mistyped URL with a login. Other names with "=" in them are files.
_NO_FILE: Final = re.compile(
    r"""(^|[\s;"'])(host|hostaddr|port|dbname|user|service|\w*(pass|ssl|oauth|scram)\w*)\s*="""
    r"|^\s*\w+\s*=[^.]*$|^([^/\\]*|\w+:?//?[^/\\]*):[^/\\]*@",
    re.IGNORECASE,
)
# A database that vanishes without closing its sockets is noticed within about ten seconds.
_POSTGRES_DEFAULTS: Final = {
    "connect_timeout": "5",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "keepalives_count": "3",
    "tcp_user_timeout": "10000",
}
#: The parameters that find a database. Any other may be a secret.
_SHOWN: Final = (
    *("user", "host", "hostaddr", "port", "dbname"),
    *("service", "options", "sslmode", "target_session_attrs"),
)


class BadDatabase(ShaizhongError):
    """A database that cannot be opened, or must not be."""


def database_url(named: str) -> URL:
    """From a file's path, a URL or a libpq string; from nothing, the user's own file.

    The result's ``database`` is a SQLite file's path, and None for PostgreSQL.
    """
    if not named:
        folder = platformdirs.user_data_path("shaizhong", appauthor=False)
        return _sqlite_url(str(folder / "tables.db"))
    if scheme := _POSTGRES_SCHEME.match(named):
        return _postgres_url(f"postgresql://{_with_login_escaped(named[scheme.end() :])}")
    if _NO_FILE.search(named):
        return _postgres_url(named)
    if "://" not in named and not named.startswith(("sqlite:", "postgres:", "postgresql:")):
        return _sqlite_url(named)
    try:
        url = make_url(named)
    except (exc.ArgumentError, ValueError):
        raise BadDatabase("bad_database_url") from None
    if url.drivername != "sqlite" or url.host or url.database in (None, "", ":memory:"):
        raise BadDatabase("bad_database_url")
    return _sqlite_url(url.database or "")


def describe(url: URL) -> str:
    """The database's name for people, as ``--db`` takes it."""
    if url.database:
        return url.database
    shown = _shown(_parameters(str(url.query["conninfo"])))
    user = f"{quote(shown.pop('user'), safe='')}@" if "user" in shown else ""
    place = ""
    if re.fullmatch(r"[\w.-]+", shown.get("host", "")):
        place = shown.pop("host") + (f":{shown.pop('port')}" if "port" in shown else "")
    name = quote(shown.pop("dbname", ""), safe="")
    others = urlencode(shown, safe=",/:", quote_via=quote)
    return f"postgresql://{user}{place}/{name}?{others}".removesuffix("?")


def db_argument(named: str) -> str:
    """What to type after ``--db`` in any folder of this machine. Nothing for the default."""
    if not named:
        return ""
    url = database_url(named)
    name = describe(url)
    if url.database:
        name = str(path := Path(name).absolute())
        # Players see it, and a home folder is named after its owner.
        with suppress(ValueError, RuntimeError):
            name = str("~" / path.relative_to(Path.home()))
    return subprocess.list2cmdline([name]) if sys.platform == "win32" else shlex.quote(name)


def _sqlite_url(path: str) -> URL:
    try:
        return URL.create("sqlite", database=str(Path(path).expanduser()))
    except RuntimeError:  # the home folder of a user who does not exist
        raise BadDatabase("bad_database_url") from None


def _postgres_url(conninfo: str) -> URL:
    given = _parameters(conninfo)
    shown = _shown(given)
    # After a slip such as an empty ``dbname=``, the password is part of a value that errors quote.
    has_stray_password = re.search(
        r"password\s*=|://|:[^/]*@", " ".join(shown.values()), re.IGNORECASE
    )
    if has_stray_password or not re.fullmatch(r"[0-9, ]*", shown.get("port", "")):
        raise BadDatabase("bad_database_url")
    from psycopg.conninfo import make_conninfo

    whole = make_conninfo("", **_POSTGRES_DEFAULTS | given | {"client_encoding": "utf8"})
    # In one piece, because SQLAlchemy has its own ideas about lists of hosts.
    return URL.create("postgresql+psycopg", query={"conninfo": whole})


def _parameters(conninfo: str) -> dict[str, str]:
    try:
        from psycopg import ProgrammingError
        from psycopg.conninfo import conninfo_to_dict
    except ImportError:
        raise BadDatabase("needs_postgres_extra") from None
    try:
        return {key: str(value) for key, value in conninfo_to_dict(conninfo).items()}
    except (ProgrammingError, UnicodeError):  # their words quote the string
        raise BadDatabase("bad_database_url") from None


def _shown(parameters: dict[str, str]) -> dict[str, str]:
    return {key: parameters[key] for key in _SHOWN if parameters.get(key)}


def _with_login_escaped(after_scheme: str) -> str:
    """Escapes a password's "/" or "@", which libpq would take for the end of the login."""
    login = after_scheme.partition("?")[0].rpartition("@")[0]
    parts = (unquote(part, errors="surrogateescape") for part in login.split(":", 1))
    escaped = ":".join(quote(part, safe="", errors="surrogateescape") for part in parts)
    return escaped + after_scheme[len(login) :]
