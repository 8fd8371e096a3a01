"""Databases from this release and from others."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic import autogenerate, command, config, migration, script
from sqlalchemy import Column, MetaData, NullPool, Table, Text, create_engine, inspect

from shaizhong._store import Database, database
from shaizhong._table.events import Event
from shaizhong.notation import replay
from tests.support.phone import Phone, get
from tests.support.process import ServerProcess
from tests.support.refusal import refused
from tests.support.server import running_server
from tests.support.stored import sql
from tests.support.terminal import complaint, fields, printed

FIXTURES = Path(__file__).parents[1] / "data" / "databases"
MIGRATIONS = Path(database.__file__).with_name("migrations")


def copy_of(format_, folder):
    return str(shutil.copy(FIXTURES / f"format-{format_}.db", folder / "old.db"))


def restore_to_postgres(format_, source, db):
    """The same rows, in a PostgreSQL database of that format."""
    old, new = (create_engine(Database(name).url, poolclass=NullPool) for name in (source, db))
    with old.connect() as reader, new.begin() as writer:
        setup = config.Config(attributes={"connection": writer})
        setup.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(setup, format_)
        (tables := MetaData()).reflect(reader)
        for table in tables.sorted_tables:
            if table.name != database.VERSION_TABLE:
                writer.execute(table.insert(), reader.execute(table.select()).mappings().all())
    return db


def holds(now, then):
    """Whether all that was sent then is sent now. A later release may add fields."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def played(record):
    """A record's lines and seating, whatever its format and whoever a header names first."""
    lines = [line for line in record.splitlines() if not line.startswith(("format:", "players:"))]
    rounds = replay(record).record.rounds
    return lines, [each.players[each.starter :] + each.players[: each.starter] for each in rounds]


@pytest.mark.parametrize("checkpoints", ["kept", "dropped"])
@pytest.mark.parametrize("format_", database.FORMATS)
def test_a_database_of_each_format_opens_whole_and_plays_on(tmp_path, db, format_, checkpoints):
    source = copy_of(format_, tmp_path)
    if checkpoints == "dropped":
        sql(source, "UPDATE table_log SET checkpoint = NULL")
    db = restore_to_postgres(format_, source, db) if db.startswith("postgres") else source
    seen = json.loads((FIXTURES / f"format-{format_}.json").read_text(encoding="utf-8"))
    with running_server(tmp_path, db=db, away_grace_seconds=600, side_processes=0) as server:
        for then in seen:
            api = f"{server.url}/api/v1/tables/{then['code']}"
            assert holds(get(f"{api}/rounds").json()["rounds"], then["rounds"])
            phones = [Phone(server.url, then["code"], seat["token"]) for seat in then["seats"]]
            for phone, seat in zip(phones, then["seats"], strict=True):
                assert holds(phone.you, seat["you"])
                assert holds(phone.table, then["table"])
                assert played(get(f"{api}/record", seat["token"]).text) == played(seat["record"])
            phones[0].do("move_on")


def test_the_latest_fixture_has_every_kind_of_event(tmp_path):
    entries = sql(copy_of(database.FORMATS[-1], tmp_path), "SELECT events FROM table_log")
    stored = {event["event"] for (events,) in entries for event in json.loads(events)}
    assert stored == {kind.__struct_config__.tag for kind in Event.__subclasses__()}


def test_the_migrations_are_the_formats_and_build_the_latest_fixtures_schema(tmp_path):
    revisions = script.ScriptDirectory(MIGRATIONS).walk_revisions()
    assert tuple(revision.revision for revision in revisions)[::-1] == database.FORMATS
    Database(new := str(tmp_path / "new.db")).open().dispose()
    schema = "SELECT name, sql FROM sqlite_master ORDER BY name"
    assert sql(new, schema) == sql(copy_of(database.FORMATS[-1], tmp_path), schema)


@pytest.mark.slow
def test_postgresql_gets_the_same_schema_and_a_list_of_holders(tmp_path, cluster):
    fixture = create_engine(Database(copy_of(database.FORMATS[-1], tmp_path)).url)
    (expected := MetaData()).reflect(fixture, only=["dice_tables", "table_log"])
    fixture.dispose()
    key = (Column(name, Text, primary_key=True) for name in ("code", "server"))
    Table("table_holders", expected, *key)
    Database(db := cluster.new_database()).open().dispose()
    with create_engine(Database(db).url, poolclass=NullPool).connect() as connection:
        options = {"version_table": database.VERSION_TABLE}
        context = migration.MigrationContext.configure(connection, opts=options)
        assert autogenerate.compare_metadata(context, expected) == []
        log_key = inspect(connection).get_pk_constraint("table_log")
    assert log_key["constrained_columns"] == ["code", "seq"]
    unlogged = "SELECT relname FROM pg_class WHERE relpersistence = 'u' AND relkind = 'r'"
    assert sql(db, unlogged) == [("table_holders",)]


def test_a_newer_format_is_refused(db):
    Database(db).open().dispose()
    sql(db, "UPDATE shaizhong_format SET version_num = '999'")
    with refused("newer_database"):
        Database(db).open()
    assert sql(db, "SELECT * FROM shaizhong_format") == [("999",)]


def test_a_newer_file_keeps_every_byte(tmp_path):
    db = copy_of("1", tmp_path)
    sql(db, "UPDATE shaizhong_format SET version_num = '999'")
    before = Path(db).read_bytes()
    with refused("newer_database"):
        Database(db).open()
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def files_in(folder):
    """Without the write-ahead log's index, which is shared memory."""
    return {path.name: path.read_bytes() for path in folder.iterdir() if "-shm" not in path.name}


def with_unmerged_log(db, folder):
    """The file as a killed server leaves it, with its last change only in the write-ahead log."""
    with closing(sqlite3.connect(db, isolation_level=None)) as live:
        live.execute("PRAGMA journal_mode=WAL")
        live.execute("INSERT INTO dice_tables VALUES ('LATEST', 0)")
        folder.mkdir()
        shutil.copy(f"{db}-wal", folder)
        return str(shutil.copy(db, folder))


def look_at(db):
    code = fields("export", "--db", db)["tables"][-1]["code"]
    assert "game" in printed("export", code, "--db", db)
    assert code in printed("prune", "--days", 1, "--dry-run", "--db", db)
    assert "claims" in fields("grant", code, "--db", db)
    return code


@pytest.mark.parametrize("left_by", ["backup", "clean stop", "kill"])
def test_looking_at_an_older_file_changes_no_byte(tmp_path, left_by):
    db = copy_of("1", tmp_path)
    sql(db, "UPDATE table_log SET at = at / 2")
    sql(db, f"PRAGMA journal_mode={'DELETE' if left_by == 'backup' else 'WAL'}")
    if left_by == "kill":
        db = with_unmerged_log(db, tmp_path / "killed? 100% #老王")
    before = files_in(Path(db).parent)
    look_at(db)
    assert ("LATEST" in printed("export", "--db", db)) == (left_by == "kill")
    assert files_in(Path(db).parent) == before


def test_only_a_server_migrates(tmp_path, db):
    source = copy_of("1", tmp_path)
    sql(source, "UPDATE table_log SET at = at / 2")
    db = restore_to_postgres("1", source, db) if db.startswith("postgres") else source
    assert "has format 1" in complaint("grant", look_at(db), 482, "--db", db)
    assert fields("prune", "--days", 1, "--db", db)["tables"]
    assert sql(db, "SELECT * FROM table_log") == []
    assert sql(db, "SELECT * FROM shaizhong_format") == [("1",)]


@pytest.mark.slow
def test_a_file_is_copied_whole_before_it_is_migrated(tmp_path):
    db = Path(with_unmerged_log(copy_of("1", tmp_path), tmp_path / "killed"))
    db.chmod(0o640)
    (earlier := db.with_name("old.db.format-1.bak")).write_text("an earlier copy")
    copy = db.with_name("old.db.format-1.2.bak")
    with ServerProcess(db) as server:
        assert f"kept in {copy}" in server.output
    assert (copy.stat().st_mode, earlier.read_text()) == (db.stat().st_mode, "an earlier copy")
    assert sql(str(copy), "SELECT * FROM shaizhong_format") == [("1",)]
    for table in ("dice_tables", "table_log"):
        assert sql(str(copy), f"SELECT * FROM {table}") == sql(str(db), f"SELECT * FROM {table}")
    assert ("LATEST", 0) in sql(str(copy), "SELECT * FROM dice_tables")
    Database(str(db)).open().dispose()
    Database(str(db.with_name("new.db"))).open().dispose()
    assert set(db.parent.glob("*.format-*")) == {earlier, copy}


@pytest.mark.parametrize(
    ("failing", "code"),
    [
        ((shutil, "copymode"), "cannot_copy_database"),
        ((command, "upgrade"), "cannot_open_database"),
    ],
)
def test_a_failed_copy_or_migration_leaves_only_the_old_file(tmp_path, monkeypatch, failing, code):
    def disk_full(*_):
        raise OSError(28, "No space left on device")

    db = copy_of("1", tmp_path)
    monkeypatch.setattr(*failing, disk_full)
    with refused(code):
        Database(db).open()
    assert sql(db, "SELECT * FROM shaizhong_format") == [("1",)]
    assert not list(tmp_path.glob("*.format-*"))


def test_sqlite_syncs_each_commit(tmp_path):
    engine = Database(str(tmp_path / "new folder" / "tables.db")).open()
    with engine.connect() as connection:
        assert connection.exec_driver_sql("PRAGMA synchronous").scalar() == 2
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
    engine.dispose()
