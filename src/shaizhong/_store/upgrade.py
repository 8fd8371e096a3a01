"""Bringing a database to this release's format."""

from pathlib import Path
from typing import Final

from sqlalchemy import Connection, inspect, text

from shaizhong._store.failures import BadDatabase

VERSION_TABLE: Final = "shaizhong_format"
#: Every migration's revision, oldest first. A new kind of event needs one too, even if it changes
#: no column, so that an older release refuses the database.
FORMATS: Final = ("1", "2", "3")

_MIGRATION_LOCK: Final = 0x5A1_2046


def format_of(connection: Connection) -> str | None:
    """None for a database that Shaizhong has not used. Refuses one from a later release."""
    if not inspect(connection).has_table(VERSION_TABLE):
        return None
    found: str | None = connection.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))
    if found is not None and found not in FORMATS:
        raise BadDatabase("newer_database", found=found, known=FORMATS[-1])
    return found


def upgrade(connection: Connection) -> None:
    """Migrate in one transaction, and one process at a time."""
    # Alembic is slow to import, and most starts have no use for it.
    from alembic import command, config

    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
    format_of(connection)
    setup = config.Config(attributes={"connection": connection})
    scripts = str(Path(__file__).with_name("migrations"))
    setup.set_main_option("script_location", scripts.replace("%", "%%"))
    command.upgrade(setup, "head")
    connection.commit()
