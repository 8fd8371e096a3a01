"""New kinds of event, which an older release could not read; and who holds which table."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    if op.get_bind().dialect.name == "postgresql":
        # A crash may empty it, since every process lists its tables again when it reconnects.
        op.create_table(
            "table_holders",
            sa.Column("code", sa.Text, primary_key=True),
            sa.Column("server", sa.Text, primary_key=True),
            prefixes=["UNLOGGED"],
        )
