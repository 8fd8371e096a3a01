"""New kinds of event, which an older release could not read. No column changes."""

revision = "2"
down_revision = "1"


def upgrade() -> None:
    pass
