"""What ``--db`` takes, and that no password is ever shown."""

import shlex
from urllib.parse import urlsplit

import pytest
from psycopg.conninfo import conninfo_to_dict

from shaizhong._store import Database, db_argument
from tests.support.phone import play, seat_people
from tests.support.postgres import free_port
from tests.support.process import ServerProcess
from tests.support.server import running_server
from tests.support.terminal import complaint, printed


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PGHOST", "127.0.0.1")
    monkeypatch.setenv("PGPORT", str(free_port()))


@pytest.mark.parametrize(
    "form",
    [
        "host=127.0.0.1 port={port} dbname={name} user=dice password='hunter2 /@'",
        "password = hunter2 host=127.0.0.1,127.0.0.1 port={port} dbname={name} user=dice",
        "postgresql://dice:hunter2@127.0.0.1:{dead},127.0.0.1:{port}/{name}",
        "postgres:///{name}?host=127.0.0.1&port={port}&user=dice&password=hunter2@x",
    ],
)
@pytest.mark.slow
def test_what_libpq_takes_is_served_and_shown_without_its_password(tmp_path, cluster, form):
    direct = urlsplit(cluster.new_database())
    db = form.format(port=direct.port, name=direct.path[1:], dead=free_port())
    with running_server(tmp_path, db=db) as one, running_server(tmp_path, db=db) as two:
        code, phones = seat_people([one.url, two.url], "AB")
        phones[0].do("start", round=1)
        play(phones, (0, "3x3"))
    [shown] = shlex.split(db_argument(db))
    assert "hunter2" not in shown
    assert code in printed("export", "--db", shown)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_the_server_names_its_database_without_the_password(cluster):
    url = cluster.new_database()
    db = " ".join(f"{key}={value}" for key, value in conninfo_to_dict(url).items())
    with ServerProcess(f"{db} password=hunter2 sslpassword=hunter2", log_level="debug") as server:
        seat_people(server.url, "AB")
    assert f"saved in {url}." in server.output
    assert "hunter2" not in server.output


@pytest.mark.parametrize("password", ["a/b", "a@b", "12/a@b:c", "a?b", "a b#", "100%", "老王"])
def test_a_password_in_a_url_is_read_whole(password):
    url = Database(f"postgresql+psycopg://dice:{password}@127.0.0.1/dice").url
    read = conninfo_to_dict(url.query["conninfo"])
    assert (read["password"], read["host"], read["dbname"]) == (password, "127.0.0.1", "dice")


@pytest.mark.parametrize(
    "arguments",
    [
        "--db 'host=127.0.0.1 dbname=dice password=hunter2'",
        "--db 'hots=127.0.0.1 password=hunter2'",
        "--db 'host=127.0.0.1 password=my hunter2'",
        "--db 'host=127.0.0.1 dbname= password=hunter2'",
        "--db 'Host=127.0.0.1;Password=hunter2'",
        "--db 'dice:hunter2@127.0.0.1/dice'",
        "--db 'postgres//dice:hunter2@127.0.0.1/dice'",
        "--db 'host=127.0.0.1 dbname=postgresql://dice:hunter2@127.0.0.1/dice'",
        "--db 'sslmode=require sslpassword=hunter2.x'",
        "--db 'postgresql://dice:hunter2/x@127.0.0.1/dice'",
        "--db 'postgresql://127.0.0.1:hunter2/?@127.0.0.1/dice'",
        "--db 'postgresql://127.0.0.1:hunter2'",
        "--db 'postgresql://127.0.0.1/dice?password=hunter2%zz'",
        "--db 'postgresql://127.0.0.1/dice?password=hunter2%ff'",
        "--db 'postgresql://[::1/dice?password=hunter2'",
        "--db host=127.0.0.1 dbname=dice password=hunter2",
        "postgresql://dice:hunter2@127.0.0.1/dice",
    ],
)
def test_a_mistake_shows_no_password_and_makes_no_file(tmp_path, arguments):
    said = complaint("serve", "--host", "127.0.0.1", "--port", 0, *shlex.split(arguments))
    assert "hunter2" not in said
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["a=b.db", "data/user=ann/tables", "./host=x", "my tables.db"])
def test_a_file_is_still_a_file(name):
    assert Database(name).url.drivername == "sqlite"


def test_the_argument_for_a_file_works_from_any_folder(tmp_path, monkeypatch):
    assert db_argument("") == ""
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "ann"))
    for name in ("my party.db", "ann/party.db"):
        [shown] = shlex.split(db_argument(name))
        assert str(tmp_path / "ann") not in shown
        assert Database(shown).url.database == str(tmp_path / name)
