"""Which process hears of which table."""

from contextlib import ExitStack
from queue import SimpleQueue

import pytest

from shaizhong._store import Database
from shaizhong._store.logs import Logs
from shaizhong._store.peers import Peers
from shaizhong._table import Row
from tests.support.phone import PATIENCE, Phone, play, seat_people
from tests.support.postgres import through_pgbouncer
from tests.support.server import running_server, wait_until
from tests.support.stored import sql

pytestmark = pytest.mark.slow


class Process:
    def __init__(self, engine, name):
        self.logs, self._heard = Logs(engine), SimpleQueue()
        self.peers = Peers(engine, name, lambda places: [*map(self._heard.put, places.items())])

    def append(self, *places, announce=None):
        rows = [Row(code, seq, 0, 0, None, "[]", None) for code, seq in places]
        assert self.logs.append(rows, announce or self.peers.announce)

    def next_heard(self):
        return self._heard.get(timeout=PATIENCE)

    def hold(self, code):
        self.peers.hold(code)
        return self.next_heard()


@pytest.fixture(scope="module")
def database(cluster):
    db = cluster.new_database()
    # Under which a commit would look for holders in an old snapshot.
    isolation = "default_transaction_isolation = 'repeatable read'"
    sql(db, f"ALTER DATABASE {db.rpartition('/')[2]} SET {isolation}")
    Database(db).open().dispose()
    return db


@pytest.fixture
def db(database):
    sql(database, "DELETE FROM dice_tables")
    return database


@pytest.fixture
def processes(db):
    with ExitStack() as stack:
        stack.callback((engine := Database(db).open()).dispose)
        writer, hearer = Process(engine, "writer"), Process(engine, "hearer")
        for process in (writer, hearer):
            stack.callback(process.peers.close, PATIENCE)
        writer.append(("A", 1), ("B", 1), ("C", 1))
        yield writer, hearer


def holders(db):
    return sorted(sql(db, "SELECT code, server FROM table_holders"))


def test_a_process_hears_only_of_the_tables_that_it_holds(db, processes):
    writer, hearer = processes
    assert [hearer.hold("A"), hearer.hold("C")] == [("A", 1), ("C", 1)]
    writer.append(("A", 2), ("B", 2))
    assert hearer.next_heard() == ("A", 2)
    hearer.peers.release("A")
    wait_until(lambda: holders(db) == [("C", "hearer")])
    writer.append(("A", 3), ("B", 3))
    hearer.append(("C", 2))
    writer.append(("C", 3))
    assert hearer.next_heard() == ("C", 3)


def test_a_table_that_is_dropped_and_taken_up_at_once_is_read_again(db, processes):
    writer, hearer = processes
    hearer.hold("A")
    writer.append(("A", 2), announce=lambda *_: None)
    hearer.peers.release("A")
    assert hearer.hold("A") == ("A", 2)
    assert holders(db) == [("A", "hearer")]


def test_a_batch_too_large_for_one_notice_is_heard_whole(processes):
    writer, hearer = processes
    codes = [f"{number:016}" for number in range(450)]
    writer.append(*((code, 1) for code in codes))
    for code in codes:
        hearer.peers.hold(code)
    assert {hearer.next_heard() for _ in codes} == {(code, 1) for code in codes}
    writer.append(*((code, 2) for code in codes))
    assert {hearer.next_heard() for _ in codes} == {(code, 2) for code in codes}


def test_a_commit_that_has_already_looked_for_holders_is_not_missed(processes):
    writer, hearer = processes

    def announce_then_dawdle(connection, rows):
        writer.peers.announce(connection, rows)
        assert hearer.hold("A") == ("A", 1)
        hearer.peers.hold("B")
        while hearer.next_heard() != ("B", 1):  # other tables are not held up
            pass

    writer.append(("A", 2), announce=announce_then_dawdle)
    while (heard := hearer.next_heard()) == ("A", 1):
        pass
    assert heard == ("A", 2)


def test_a_holder_that_comes_as_a_commit_begins_is_told(processes):
    writer, hearer = processes
    with writer.logs.engine.begin() as connection:
        connection.exec_driver_sql("SELECT count(*) FROM table_holders")
        assert hearer.hold("A") == ("A", 1)
        connection.exec_driver_sql("INSERT INTO table_log VALUES ('A', 2, 0, 0, NULL, '[]')")
        writer.peers.announce(connection, [Row("A", 2, 0, 0, None, "[]", None)])
    assert hearer.next_heard() == ("A", 2)


def test_what_was_missed_without_a_connection_is_heard_after_it(db, processes):
    writer, hearer = processes
    hearer.hold("A")
    sql(db, "INSERT INTO table_holders VALUES ('B', 'killed')")
    writer.append(("A", 2), announce=lambda *_: None)
    named = "application_name = 'shaizhong-hearer'"
    sql(db, f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {named}")
    assert hearer.next_heard() == ("A", 2)
    assert holders(db) == [("A", "hearer")]
    writer.append(("A", 3))
    assert hearer.next_heard() == ("A", 3)


def test_a_table_that_leaves_memory_is_heard_of_again_when_it_returns(tmp_path, db):
    quick = {"db": db, "idle_seconds": 0.1, "away_grace_seconds": 0.1}
    with running_server(tmp_path, **quick) as one, running_server(tmp_path, **quick) as two:
        code, (a, b) = seat_people([one.url, two.url], "AB")
        wait_until(lambda: len(holders(db)) == 2)
        b.close()
        wait_until(lambda: len(holders(db)) == 1)
        a.do("start", round=1)
        play([a, Phone(two.url, code, b.token)], (0, "3x3"), (1, "open"))
    assert holders(db) == []


def test_processes_find_each_other_through_a_pooler_that_renames_them(db):
    with through_pgbouncer(db) as pooled, ExitStack() as stack:
        stack.callback((engine := Database(pooled).open()).dispose)
        stack.callback((first := Process(engine, "first")).peers.close, PATIENCE)
        first.append(("A", 1))
        first.hold("A")
        # A process that starts clears away the holdings of those that it cannot see.
        stack.callback((second := Process(engine, "0123abcd")).peers.close, PATIENCE)
        second.hold("A")
        assert holders(db) == [("A", "0123abcd"), ("A", "first")]
        assert second.peers.running() == {"first", "0123abcd"}
        second.append(("A", 2))
        assert first.next_heard() == ("A", 2)
        second.peers.close(PATIENCE)
        wait_until(lambda: first.peers.running() == {"first"})


def test_a_table_on_two_servers_stays_one_through_a_pooler(tmp_path, db):
    with through_pgbouncer(db) as pooled, running_server(tmp_path, db=pooled) as one:
        code, (a,) = seat_people(one.url, "A")
        wait_until(lambda: holders(db))
        with running_server(tmp_path, db=pooled) as two:
            (b := Phone(two.url, code)).do("join", name="B")
            wait_until(lambda: len(holders(db)) == 2)
            a.do("start", round=1)
            play([a, b], (0, "3x3"), (1, "open"))
            assert [player["online"] for player in a.table["players"]] == [True, True]
