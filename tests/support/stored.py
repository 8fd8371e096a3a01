"""Looking into a database behind the server's back."""

import json

from sqlalchemy import NullPool, create_engine, text

from shaizhong._store import Database


def sql(db, statement, **values):
    with create_engine(Database(db).url, poolclass=NullPool).begin() as connection:
        result = connection.execute(text(statement), values)
        return result.all() if result.returns_rows else None


def stored_moves(db, code):
    """Each move in a table's log, with its entry's ``at``, ``round`` and ``command`` id."""
    query = "SELECT at, round, command, events FROM table_log WHERE code = :code ORDER BY seq"
    return [
        event | {"at": at, "round": round_, "command": command and command.partition(":")[2]}
        for at, round_, command, events in sql(db, query, code=code)
        for event in json.loads(events)
        if event["event"] == "moved"
    ]
