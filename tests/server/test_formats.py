"""Databases from this release and from others."""

import json
import shutil
from pathlib import Path
from typing import get_args

import pytest
from alembic import autogenerate, command, config, migration, script
from sqlalchemy import MetaData, NullPool, create_engine

from shaizhong._store import schema, upgrade
from shaizhong._store.engine import database_url, open_engine
from shaizhong._table.events import Event
from tests.support.phone import Phone, get
from tests.support.refusal import refused
from tests.support.server import running_server
from tests.support.stored import sql

FIXTURES = Path(__file__).parents[1] / "data" / "databases"
MIGRATIONS = Path(upgrade.__file__).with_name("migrations")


def copy_of(format_, folder):
    return str(shutil.copy(FIXTURES / f"format-{format_}.db", folder / "old.db"))


def restore_to_postgres(format_, source, db):
    """The same rows, in a PostgreSQL database of that format."""
    old, new = (create_engine(database_url(name), poolclass=NullPool) for name in (source, db))
    with old.connect() as reader, new.begin() as writer:
        setup = config.Config(attributes={"connection": writer})
        setup.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(setup, format_)
        (tables := MetaData()).reflect(reader)
        for table in tables.sorted_tables:
            if table.name != upgrade.VERSION_TABLE:
                writer.execute(table.insert(), reader.execute(table.select()).mappings().all())
    return db


def holds(now, then):
    """Whether all that was sent then is sent now. A later release may add fields."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("checkpoints", ["kept", "dropped"])
@pytest.mark.parametrize("format_", upgrade.FORMATS)
def test_a_database_of_each_format_opens_whole_and_plays_on(tmp_path, db, format_, checkpoints):
    source = copy_of(format_, tmp_path)
    if checkpoints == "dropped":
        sql(source, "UPDATE table_log SET checkpoint = NULL")
    db = restore_to_postgres(format_, source, db) if db.startswith("postgres") else source
    seen = json.loads((FIXTURES / f"format-{format_}.json").read_text(encoding="utf-8"))
    with running_server(tmp_path, db=db, away_grace_seconds=600) as server:
        for then in seen:
            api = f"{server.url}/api/v1/tables/{then['code']}"
            assert holds(get(f"{api}/rounds").json()["rounds"], then["rounds"])
            phones = [Phone(server.url, then["code"], seat["token"]) for seat in then["seats"]]
            for phone, seat in zip(phones, then["seats"], strict=True):
                assert holds(phone.you, seat["you"])
                assert holds(phone.table, then["table"])
                assert get(f"{api}/record", seat["token"]).text == seat["record"]
            phones[0].do("move_on")


def test_the_latest_fixture_has_every_kind_of_event(tmp_path):
    entries = sql(copy_of(upgrade.FORMATS[-1], tmp_path), "SELECT events FROM table_log")
    stored = {event["event"] for (events,) in entries for event in json.loads(events)}
    assert stored == {kind.__struct_config__.tag for kind in get_args(Event)}


def test_the_migrations_are_the_formats_and_build_the_schema(db):
    revisions = script.ScriptDirectory(MIGRATIONS).walk_revisions()
    assert tuple(revision.revision for revision in revisions)[::-1] == upgrade.FORMATS
    engine = open_engine(db)
    with engine.connect() as connection:
        options = {"version_table": upgrade.VERSION_TABLE}
        context = migration.MigrationContext.configure(connection, opts=options)
        shared = [schema.postgres_metadata] if db.startswith("postgres") else []
        assert autogenerate.compare_metadata(context, [schema.metadata, *shared]) == []
    engine.dispose()


def test_a_newer_format_is_refused(db):
    open_engine(db).dispose()
    sql(db, "UPDATE shaizhong_format SET version_num = '999'")
    with refused("newer_database"):
        open_engine(db)
    assert sql(db, "SELECT * FROM shaizhong_format") == [("999",)]


def test_a_newer_file_keeps_every_byte(tmp_path):
    db = copy_of("1", tmp_path)
    sql(db, "UPDATE shaizhong_format SET version_num = '999'")
    before = Path(db).read_bytes()
    with refused("newer_database"):
        open_engine(db)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_sqlite_syncs_each_commit(tmp_path):
    engine = open_engine(str(tmp_path / "new folder" / "tables.db"))
    with engine.connect() as connection:
        assert connection.exec_driver_sql("PRAGMA synchronous").scalar() == 2
    engine.dispose()
