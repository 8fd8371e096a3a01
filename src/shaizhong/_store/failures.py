"""How the database can fail, in terms that callers can act on."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import exc

from shaizhong.errors import ShaizhongError


class BadDatabase(ShaizhongError):
    """A database that cannot be opened, or must not be."""


class StorageDown(Exception):
    """The database is away or full. A write that met this may have been stored, or not."""


class StorageDamaged(Exception):
    """The database answered, and cannot give or take these rows."""


def reason_of(error: exc.SQLAlchemyError) -> str:
    """The driver's first line. The rest may quote a row, and so somebody's dice."""
    return str(getattr(error, "orig", None) or type(error).__name__).strip().partition("\n")[0]


@contextmanager
def classified() -> Iterator[None]:
    try:
        yield
    except exc.SQLAlchemyError as error:
        # SQLite reports a malformed page as the bare DatabaseError, PostgreSQL as class XX.
        state = getattr(getattr(error, "orig", None), "sqlstate", None) or ""
        if type(error) in (exc.DatabaseError, exc.DataError) or state.startswith("XX"):
            raise StorageDamaged(reason_of(error)) from None
        raise StorageDown(reason_of(error)) from None
