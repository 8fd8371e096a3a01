"""Alembic runs this with the connection that ``database.py`` gives it."""

from alembic import context

from shaizhong._store.database import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
