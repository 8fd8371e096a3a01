"""The event that forgets a player, which an older release could not read. No column changes."""

revision = "3"
down_revision = "2"


def upgrade() -> None:
    pass
