"""PORT and DATABASE_URL, as hosting platforms set them."""

import socket

import pytest

from tests.support.phone import make_table
from tests.support.postgres import free_port
from tests.support.process import ServerProcess
from tests.support.server import running_server
from tests.support.stored import sql
from tests.support.terminal import complaint, printed

KUBERNETES = "tcp://127.0.0.1:8866"
SERVE = ["serve", "--host", "127.0.0.1"]
COMMANDS = [[*SERVE, "--port", 0], ["export"], ["prune", "--days", 1], ["grant", "K7M2QX"]]


def as_url(db):
    return db.replace("postgresql:", "postgres:") if "://" in db else f"sqlite:///{db}"


@pytest.mark.slow
def test_a_server_needs_nothing_but_the_platforms_variables(cluster):
    db, port = cluster.new_database(), free_port()
    platform = {"PORT": str(port), "DATABASE_URL": as_url(db)}
    with ServerProcess("", port=KUBERNETES, env=platform) as server:
        assert server.url == f"http://127.0.0.1:{port}"
        code, _ = make_table(server.url)
    assert sql(db, "SELECT code FROM dice_tables") == [(code,)]


@pytest.mark.parametrize(
    ("flags", "variables"),
    [
        ([], {"PORT": "{port}", "SHAIZHONG_PORT": KUBERNETES}),
        ([], {"PORT": "nonsense", "SHAIZHONG_PORT": "{port}"}),
        (["--port", "{port}"], {"PORT": "nonsense", "SHAIZHONG_PORT": "nonsense"}),
    ],
)
def test_the_port_is_the_flags_then_our_variables_then_the_platforms(tmp_path, flags, variables):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        flags = [flag.format(port=port) for flag in flags]
        variables = {name: value.format(port=port) for name, value in variables.items()}
        said = complaint(*SERVE, "--db", tmp_path / "a.db", *flags, **variables)
    assert f"Port {port} is in use" in said


@pytest.mark.parametrize("value", ["http", "65536", "-1"])
def test_a_bad_port_names_its_variable(tmp_path, value):
    assert "variable PORT" in complaint(*SERVE, "--db", tmp_path / "a.db", PORT=value)


def test_every_command_reads_the_database_below_our_own_flag_and_variable(tmp_path, db):
    with running_server(tmp_path, db=db) as server:
        code, _ = make_table(server.url)
    sql(db, "CREATE TABLE customers (name TEXT)")
    assert code in printed("export", DATABASE_URL=as_url(db))
    assert "deleted: 0" in printed("prune", "--days", 1, DATABASE_URL=as_url(db))
    assert "Nobody is asking" in printed("grant", code, DATABASE_URL=as_url(db))
    assert code in printed("export", "--db", db, DATABASE_URL="mysql://127.0.0.1/shop")
    assert code in printed("export", SHAIZHONG_DB=db, DATABASE_URL="mysql://127.0.0.1/shop")


def test_another_programs_database_is_left_alone_unless_it_is_named(tmp_path, db):
    if "://" in db:
        sql(db, "CREATE SCHEMA shop")
    sql(db, f"CREATE TABLE {'shop.' * ('://' in db)}customers (name TEXT)")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for command in COMMANDS:
        said = complaint(*command, DATABASE_URL=as_url(db))
        assert "another program's tables" in said
        assert "DATABASE_URL" in said
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert "no Shaizhong database" in complaint("export", "--db", db)
    with running_server(tmp_path, db=db) as server:
        make_table(server.url)


def test_a_database_of_nothing_but_views_is_another_programs_too(db):
    sql(db, "CREATE VIEW sales AS SELECT 1 AS total")
    assert "another program's tables" in complaint("export", DATABASE_URL=as_url(db))


@pytest.mark.parametrize(
    "url",
    [
        *("file:dev.db", "sqlite3:db/dev.sqlite3", "Data Source=dev.db", "${{Postgres.URL}}"),
        *("mysql://a:hunter2@127.0.0.1/a", "postgres://a:hunter2@127.0.0.1:{}/a"),
    ],
)
def test_a_url_that_cannot_be_used_names_its_variable(tmp_path, monkeypatch, url):
    monkeypatch.chdir(tmp_path)
    said = complaint(*COMMANDS[0], DATABASE_URL=url.format(free_port()))
    assert "DATABASE_URL" in said
    assert "hunter2" not in said
    assert not list(tmp_path.iterdir())
