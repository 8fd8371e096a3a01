"""A second server on a SQLite file, and PostgreSQL in other encodings."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Barrier

import pytest

from shaizhong._store import BadDatabase, Database
from tests.support.phone import Phone, play, seat_people
from tests.support.process import ServerProcess
from tests.support.server import running_server
from tests.support.stored import sql
from tests.support.terminal import complaint, printed


@pytest.mark.slow
def test_a_second_server_on_a_file_is_told_where_the_first_is(tmp_path, monkeypatch):
    monkeypatch.setattr("shaizhong._store.database._LOCK_WAIT_SECONDS", 0)
    db = tmp_path / "tables.db"
    with ServerProcess(str(db)) as first:
        code, (a, b) = seat_people(first.url, "AB")
        attempts = [(db, first.url.rpartition(":")[2]), (f"sqlite:///{db}", 0)]
        if sys.platform != "win32":  # where making a link takes a privilege
            (link := tmp_path / "link.db").symlink_to(db)
            attempts.append((link, 0))
        for name, port in attempts:
            said = complaint("serve", "--host", "127.0.0.1", "--port", port, "--db", name)
            assert f"at {first.url} is already serving" in said
            assert "--port" not in said
        assert code in printed("export", "--db", db)
        assert "deleted: 0" in printed("prune", "--days", 1, "--db", db)
        a.do("start", round=1)
        play([a, b], (0, "3x3"))
        first.kill()
        first.start()
        assert Phone(first.url, code, b.token).you == b.you


@pytest.mark.slow
def test_of_servers_that_start_together_one_gets_the_file(tmp_path):
    database, together = Database(str(tmp_path / "tables.db")), Barrier(4)

    def start(address):
        together.wait()
        with ExitStack() as stack:
            try:
                stack.enter_context(database.sole_server(address))
            except BadDatabase as refusal:
                return refusal.fields["url"], False
            else:
                return address, True
            finally:
                together.wait()

    with ThreadPoolExecutor(4) as threads:
        named, won = zip(*threads.map(start, "abcd"), strict=True)
    assert (len(set(named)), sum(won)) == (1, 1)


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1", "EUC_KR"])
@pytest.mark.slow
def test_postgres_in_any_encoding_keeps_any_name(tmp_path, cluster, encoding, monkeypatch):
    monkeypatch.setenv("PGCLIENTENCODING", "LATIN1")
    db, names = cluster.new_database(encoding), ["老王", "Zoë \\u00e9🎲"]
    with running_server(tmp_path, db=db) as server:
        code, (a, b) = seat_people(server.url, names)
        a.do("start", round=1)
        play([a, b], (0, "3x3"), (1, "open"))
    [(checkpoint,)] = sql(db, "SELECT checkpoint FROM table_log WHERE checkpoint IS NOT NULL")
    assert "老王" in str(json.loads(checkpoint))
    with running_server(tmp_path, db=db) as server:
        again = Phone(server.url, code, a.token)
        assert [player["name"] for player in again.table["players"]] == names
    assert "老王" in printed("export", code, "--db", db)
