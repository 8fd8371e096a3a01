"""``serve``, ``export`` and ``prune``, as a host uses them."""

import json
import shlex
import signal
import socket
import sys
from pathlib import Path

import httpx
import pytest

from shaizhong._cli.commands import serve
from shaizhong._server import addresses
from shaizhong._settings import Settings
from tests.support.phone import Phone, get, play, seat_people
from tests.support.postgres import free_port
from tests.support.process import ServerProcess
from tests.support.server import running_server
from tests.support.stored import sql
from tests.support.terminal import complaint, run


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize("stopper", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.slow
def test_the_server_stops_cleanly_and_logs_no_secret(tmp_path, stopper):
    with ServerProcess(str(tmp_path / "tables.db"), log_level="debug") as server:
        code, (a, b) = seat_people(server.url, "AB")
        a.do("start", round=1)
        play([a, b], (0, "3x3"))
        get(f"{server.url}/api/v1/tables/{code}/record", a.token)
        server.process.send_signal(stopper)
        assert server.wait() == 0
        assert "Stopped." in server.output
        dice = ",".join(map(str, b.you["dice"]))
        for secret in (a.token, b.token, code, dice, "Traceback"):
            assert secret not in server.output.replace(", ", ",")
        server.start()
        assert Phone(server.url, code, b.token).you == b.you


def test_the_terminal_says_what_to_try_when_phones_cannot_connect(monkeypatch, capsys):
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.setattr(addresses, "network_addresses", lambda: ["192.168.1.5", "10.0.0.2"])
    serve._announce(Settings(), 8866, "tables.db")
    said = capsys.readouterr().out
    for part in ("at http://192.168.1.5:8866", "█", "--share", "firewall", "http://10.0.0.2:8866"):
        assert part in said


def test_a_busy_port_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        said = complaint("serve", "--host", "127.0.0.1", "--port", port, "--db", tmp_path / "a.db")
    assert f"Port {port} is in use" in said


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--db", "mysql://127.0.0.1/dice", "database URL"),
        ("--db", "postgresql://dice:hunter2@127.0.0.1:x/dice", "database URL"),
        ("--db", "postgresql://dice:hunter2@127.0.0.1:{port}/dice", "refused"),
        ("--db", "sqlite://", "database URL"),
        ("--db", "{folder}", "Cannot use"),
        ("--db", "{folder}/notes.txt", "not a database"),
        ("--db", "~nobody-at-all/a.db", "database URL"),
        ("--pace", "nan", "--pace"),
        ("--messages-per-second", "9" * 20, "--messages-per-second"),
        ("--public-url", "dice.example/x", "public URL"),
        ("--public-url", "https://dice.example/a?b", "public URL"),
        ("--public-url", "https://dice.example/../a", "public URL"),
        ("--public-url", "https://dice.example:99999", "public URL"),
        ("--public-url", "https://dice.example/learn/dice", "begin with /learn"),
        ("--trusted-proxies", "nginx", "nginx"),
        ("--port", "99999", "--port"),
    ],
)
def test_a_bad_setting_gets_one_line(tmp_path, option, value, cause):
    (tmp_path / "notes.txt").write_text("These are notes, and long enough to have a header.")
    value = value.format(folder=tmp_path, port=free_port())
    sound = ["--host", "127.0.0.1", "--port", 0, "--db", tmp_path / "a.db"]
    said = complaint("serve", *sound, option, value)
    assert cause in said
    assert "hunter2" not in said


@pytest.mark.slow
def test_export_gives_a_watchers_record(tmp_path, db):
    with running_server(tmp_path, db=db) as server:
        code, phones = seat_people(server.url, ["老王", "B"])
        server.dice.queue("13356", "23555", "11111", "66666")
        phones[0].do("start", round=1)
        play(phones, (0, "3x3"), (1, "open"))
        phones[0].do("start", round=2)
        record = run("export", code.lower(), "--db", db).stdout
        assert record == get(f"{server.url}/api/v1/tables/{code}/record").text
    assert "老王" in record
    assert record.count("?????") == 2
    assert f"{code}  last used" in run("export", "--db", db).stdout
    assert "no table" in complaint("export", "222222", "--db", db)


def test_prune_deletes_only_old_tables_under_a_running_server(tmp_path, db):
    with running_server(tmp_path, db=db) as server:
        (old, (stayer, _)), (new, phones) = (seat_people(server.url, "AB") for _ in range(2))
        sql(db, "UPDATE table_log SET at = at - 100 * 86400000.0 WHERE code = :code", code=old)
        for flags in (["--dry-run"], []):
            assert len(sql(db, "SELECT * FROM dice_tables")) == 2
            pruned = json.loads(run("prune", "--days", 90, "--db", db, "--json", *flags).stdout)
            assert [table["code"] for table in pruned["tables"]] == [old]
        assert sql(db, "SELECT DISTINCT code FROM table_log") == [(new,)]
        stayer.post("start", round=1)
        assert stayer.next_of("error")["code"] == "no_such_table"
        phones[0].do("start", round=1)


def test_prune_never_takes_a_table_that_was_used_today(tmp_path):
    with running_server(tmp_path) as server:
        _, (a, _b) = seat_people(server.url, "AB")
        assert "from 1" in complaint("prune", "--days", 0, "--db", server.db)
        a.do("start", round=1)


@pytest.mark.parametrize("command", [["export"], ["prune", "--days", 1]])
def test_a_mistyped_database_is_not_created(tmp_path, command):
    assert "no Shaizhong database" in complaint(*command, "--db", tmp_path / "typo.db")
    assert not list(tmp_path.iterdir())


def test_grant_gives_a_locked_table_back_while_the_server_runs(tmp_path, db):
    with running_server(tmp_path, db=db, away_grace_seconds=0.1) as server:
        code, (a, b) = seat_people(server.url, "AB")
        a.do("configure", locked=True)
        a.close()
        b.close()
        assert "Nobody is asking" in run("grant", code, "--db", db).stdout
        again = Phone(server.url, code)
        again.until(lambda: not any(player["online"] for player in again.table["players"]))
        again.do("claim", player=2)
        number = again.you["own_claim"]
        assert f"{number}  asks for B's seat" in run("grant", code.lower(), "--db", db).stdout
        assert "no longer waiting" in complaint("grant", code, 1, "--db", db)
        assert "no table with that code" in complaint("grant", "ZZZZZZ", number, "--db", db)
        granted = json.loads(run("grant", code, number, "--db", db, "--json").stdout)
        assert granted == {"name": "B", "host": True}
        again.until(lambda: again.you["player"] == 2)
        again.do("configure", locked=False)


@pytest.mark.skipif(sys.platform != "linux", reason="It has one loopback address")
def test_only_the_partys_own_network_is_told_where_the_database_is(tmp_path):
    def shown(server, sender="127.0.0.2", **headers):
        transport = httpx.HTTPTransport(verify=False, local_address=sender)
        with httpx.Client(transport=transport, headers=headers) as client:
            *_, flag, db = shlex.split(client.get(f"{server.url}/page/grant").json()["command"])
        assert flag == "--db"
        return db

    with running_server(tmp_path) as server:
        assert Path(shown(server)).expanduser() == Path(server.db)
        assert shown(server, **{"X-Forwarded-For": "203.0.113.9"}) == "DATABASE"
        assert shown(server, Host=f"other.example:{server.port}") == "DATABASE"
        assert shown(server, "127.0.0.1") == "DATABASE"  # as through ssh -R, which adds no header
    with running_server(tmp_path, public_url="https://dice.example") as server:
        assert shown(server) == "DATABASE"
