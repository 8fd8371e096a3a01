"""Bringing a database to this release's format."""

import os
import shutil
import sqlite3
import sys
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import Final, NamedTuple

from sqlalchemy import Connection, inspect, text

from shaizhong._store.failures import BadDatabase

VERSION_TABLE: Final = "shaizhong_format"
#: Every migration's revision, oldest first. A new kind of event needs one too, even if it changes
#: no column, so that an older release refuses the database.
FORMATS: Final = ("1", "2", "3")

_MIGRATION_LOCK: Final = 0x5A1_2046


class Migration(NamedTuple):
    #: The format that the database had.
    found: str
    #: A SQLite file as it was, which the older release can still open.
    copy: Path | None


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
    """Beside the file, and never in place of an earlier copy."""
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
