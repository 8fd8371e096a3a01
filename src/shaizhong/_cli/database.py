"""What the commands that work on a server's database share."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import TYPE_CHECKING

import click

from shaizhong._cli.options import words

if TYPE_CHECKING:
    from shaizhong._store import Logs, Summary

db_option = click.option(
    "--db", default="", envvar="SHAIZHONG_DB", metavar="URL", help="The database, as for serve."
)


@contextmanager
def opened(db: str, *, to_change: bool = False) -> Iterator["Logs"]:
    """Only a server migrates a database, since an older one may be running on it."""
    from shaizhong._store import (
        BadDatabase,
        Logs,
        StorageDamaged,
        StorageDown,
        database_url,
        describe,
        open_engine,
        open_to_look,
    )

    engine = open_engine(db, create=False) if to_change else open_to_look(db)
    try:
        yield Logs(engine)
    except (StorageDown, StorageDamaged) as error:
        name = describe(database_url(db))
        raise BadDatabase("cannot_open_database", database=name, reason=str(error)) from None
    finally:
        engine.dispose()


def table_line(table: "Summary") -> str:
    used = datetime.fromtimestamp(table.last_at / 1000).strftime("%Y-%m-%d %H:%M")
    return words("tables.line", table=table.code, used=used, count=table.rounds)
