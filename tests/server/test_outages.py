"""A database that is full, away or damaged."""

import pytest

from shaizhong._store.logs import Logs, StorageDown
from tests.support.phone import Phone, get, in_step, play, seat_people
from tests.support.process import ServerProcess
from tests.support.server import running_server, wait_until
from tests.support.stored import sql, stored_moves


def calls_in(db, code):
    return [move["move"] for move in stored_moves(db, code) if move["move"] != "roll"]


@pytest.mark.slow
def test_players_are_told_of_a_full_disk_and_play_resumes(tmp_path):
    resource = pytest.importorskip("resource")
    if not hasattr(resource, "prlimit"):
        pytest.skip("only Linux can limit another process's files")
    db = str(tmp_path / "tables.db")
    with ServerProcess(db) as server:
        code, (a, b) = seat_people(server.url, "AB")
        a.do("start", round=1)
        in_step([a, b])
        unlimited = resource.RLIM_INFINITY
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, unlimited))
        call = a.post("move", move="3x3")
        assert [phone.next_of("storage")["ok"] for phone in (a, b)] == [False, False]
        assert (a.round["last"], b.round["last"]) == (None, None)
        assert get(f"{server.url}/healthz").status_code == 503
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        assert a.answer_to(call) == "ack"
        assert b.next_of("storage")["ok"]
        play([a, b], (1, "open"))
        assert get(f"{server.url}/healthz").status_code == 200
    assert calls_in(db, code) == ["3x3", "open"]
    assert server.output.count("Cannot write to the database") == 1


@pytest.mark.parametrize("did_commit", [True, False])
@pytest.mark.slow
def test_a_commit_in_doubt_lands_once(tmp_path, db, monkeypatch, did_commit):
    append = Logs.append

    def lose_the_answer(*arguments):
        monkeypatch.undo()
        if did_commit:
            append(*arguments)
        raise StorageDown("the connection broke")

    with running_server(tmp_path, db=db) as server:
        code, (a, b) = seat_people(server.url, "AB")
        a.do("start", round=1)
        monkeypatch.setattr(Logs, "append", lose_the_answer)
        play([a, b], (0, "3x3"), (1, "3x4"))
    assert any('"ok":false' in message for message in b.heard)
    assert calls_in(db, code) == ["3x3", "3x4"]


@pytest.mark.slow
def test_play_resumes_on_two_servers_after_the_database_crashes(tmp_path, cluster):
    db = cluster.new_database()
    with running_server(tmp_path, db=db) as one, running_server(tmp_path, db=db) as two:
        code, (a, b) = seat_people([one.url, two.url], "AB")
        a.do("start", round=1)
        play([a, b], (0, "3x3"))
        record = f"{one.url}/api/v1/tables/{code}/record"
        get(record).raise_for_status()  # a side process now has a connection too
        cluster.crash()
        try:
            call = b.post("move", move="3x4")
            assert not b.next_of("storage")["ok"]
            assert get(f"{one.url}/healthz").status_code == 503
            assert Phone(one.url, "222222").refusal["code"] == "storage_down"
        finally:
            cluster.start()
        assert b.answer_to(call) == "ack"
        play([a, b], (0, "open"))
        wait_until(lambda: get(f"{one.url}/healthz").status_code == 200)
        assert "3x4" in get(record).text
    assert calls_in(db, code) == ["3x3", "3x4", "open"]


@pytest.mark.parametrize(
    "damage",
    [
        'UPDATE table_log SET events = \'[{"event": "mo\' WHERE code = :code AND seq = :seq',
        'UPDATE table_log SET events = \'[{"event": "voided", "number": 7}]\' '
        "WHERE code = :code AND seq = :seq",
        "DELETE FROM table_log WHERE code = :code AND seq = :seq - 1",
    ],
    ids=["cut short", "impossible", "missing"],
)
def test_a_damaged_log_stops_only_its_own_table(tmp_path, db, damage):
    with running_server(tmp_path, db=db) as server:
        tables = [seat_people(server.url, "AB") for _ in range(2)]
        for _, phones in tables:
            phones[0].do("start", round=1)
            play(phones, (0, "3x3"), (1, "3x4"))
    (broken, (lost, _)), (sound, (kept, _)) = tables
    sql(db, damage, code=broken, seq=lost.state["seq"])
    with running_server(tmp_path, db=db) as server:
        assert Phone(server.url, broken, lost.token).refusal["code"] == "damaged_table"
        Phone(server.url, sound, kept.token).do("move", move="open")
        assert get(f"{server.url}/healthz").status_code == 200


def test_a_damaged_checkpoint_costs_nothing_but_time(tmp_path):
    with running_server(tmp_path) as server:
        code, (a, b) = seat_people(server.url, "AB")
        a.do("start", round=1)
        play([a, b], (0, "3x3"))
    sql(server.db, "UPDATE table_log SET checkpoint = '[1, {' WHERE checkpoint IS NOT NULL")
    with running_server(tmp_path) as server:
        again = Phone(server.url, code, b.token)
        assert (again.you, again.round) == (b.you, b.round)


def test_a_long_outage_leaves_room_for_moves(tmp_path, monkeypatch):
    def fail(*_):
        raise StorageDown("away")

    with running_server(tmp_path, away_grace_seconds=0) as server:
        code, (a, b) = seat_people(server.url, "AB")
        monkeypatch.setattr(Logs, "append", fail)
        b.close()
        assert not a.next_of("storage")["ok"]
        visitors = [Phone(server.url, code) for _ in range(5)]
        assert len(server.app.state.rooms._open[code]._queue.changes) == 2
        monkeypatch.undo()
        visitors[0].do("join", name="C")


def test_a_restart_does_not_cost_a_player_their_turn(tmp_path):
    with running_server(tmp_path) as server:
        code, (a, _) = seat_people(server.url, "AB", clock=60)
        a.do("start", round=1)
    sql(server.db, "UPDATE table_log SET at = at - 600000, checkpoint = NULL")
    with running_server(tmp_path, away_grace_seconds=30) as server:
        again = Phone(server.url, code, a.token)
        again.do("move", move="4x6")
        assert again.round["moves"] == [{"player": 1, "move": "4x6", "auto": False}]
