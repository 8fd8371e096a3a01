"""Tables and their logs."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "dice_tables",
        sa.Column("code", sa.Text, primary_key=True),
        sa.Column("created", sa.BigInteger, nullable=False),
    )
    table = sa.ForeignKey("dice_tables.code", ondelete="CASCADE")
    op.create_table(
        "table_log",
        # The key settles every race for a table's next entry, in one process or between several.
        sa.Column("code", sa.Text, table, primary_key=True),
        sa.Column("seq", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("round", sa.Integer, nullable=False),
        sa.Column("command", sa.Text),
        sa.Column("events", sa.Text, nullable=False),
        sa.Column("checkpoint", sa.Text),
        sa.UniqueConstraint("code", "command", name="one_entry_per_command"),
    )
