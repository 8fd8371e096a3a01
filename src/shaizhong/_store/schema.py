"""The database's tables. Change them only together with a migration."""

from sqlalchemy import (
    BigInteger,
    Column,
    ForeignKey,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

metadata = MetaData()

dice_tables = Table(
    "dice_tables",
    metadata,
    Column("code", Text, primary_key=True),
    Column("created", BigInteger, nullable=False),
)

table_log = Table(
    "table_log",
    metadata,
    # The key settles every race for a table's next entry, in one process or between several.
    Column("code", Text, ForeignKey("dice_tables.code", ondelete="CASCADE"), primary_key=True),
    Column("seq", Integer, primary_key=True, autoincrement=False),
    Column("at", BigInteger, nullable=False),
    Column("round", Integer, nullable=False),
    Column("command", Text),
    Column("events", Text, nullable=False),
    Column("checkpoint", Text),
    UniqueConstraint("code", "command", name="one_entry_per_command"),
)

postgres_metadata = MetaData()

#: The processes that have each table in memory. A crash may empty it, since they all reconnect.
table_holders = Table(
    "table_holders",
    postgres_metadata,
    Column("code", Text, primary_key=True),
    Column("server", Text, primary_key=True),
    prefixes=["UNLOGGED"],
)
