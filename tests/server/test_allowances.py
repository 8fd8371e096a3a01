"""What one address can make the server store in a day."""

from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from shaizhong._server import limits
from shaizhong._settings import Settings
from shaizhong._table import Refused
from tests.support.phone import Phone, get, make_table, play, post
from tests.support.server import running_server, wait_until
from tests.support.stored import sql

MEGABYTE = 1_000_000
#: Those who send no such header count as 127.0.0.1.
ELSEWHERE = {"X-Forwarded-For": "192.0.2.1"}
ALL_BOTS = {"game": "zuilu", "rules": "turns=5", "bots": ["odds"] * 11}


@contextmanager
def small_server(tmp_path, **chosen):
    unhurried = {"messages_per_second": 10_000, "tables_per_minute": 10_000}
    chosen |= {"megabytes_per_day": 1, "trusted_proxies": "127.0.0.1", "side_processes": 0}
    with running_server(tmp_path, **unhurried | chosen) as server:
        yield server


def new_table(server, headers=None, **settings):
    url, wanted = f"{server.url}/api/v1/tables", {"name": "A"} | settings
    return post(url, wanted, **headers or {})


def stored_bytes(server):
    size = "length(events) + coalesce(length(checkpoint), 0) + coalesce(length(command), 0)"
    return sql(server.db, f"SELECT sum({size}) FROM table_log")[0][0]


def counted(server, address="127.0.0.1"):
    return server.app.state.rooms.services.allowances._stored[address]


def use_up(server):
    server.app.state.rooms.services.allowances.charge("127.0.0.1", MEGABYTE)


@pytest.mark.slow
def test_starting_and_voiding_is_cut_off_near_the_limit_for_that_address_alone(tmp_path):
    with small_server(tmp_path, pace=100) as server:
        host = Phone(server.url, *make_table(server.url, bots=["odds"] * 11))
        for number in range(1, 400):
            if (answer := host.ask("start", round=number)) != "ack":
                break
            host.do("void", round=number)
        assert answer == "too_much_stored"
        assert 0.8 * MEGABYTE < stored_bytes(server) < 1.02 * MEGABYTE
        refusal = new_table(server)
        assert (refusal.status_code, refusal.json()["fields"]) == (429, {"limit": 1, "hours": 24})
        assert new_table(server, ELSEWHERE).status_code == 201


def test_a_spent_address_finishes_its_round_and_does_nothing_else(tmp_path):
    with small_server(tmp_path) as server:
        code, token = make_table(server.url, rules="max-stake=2")
        a, b = Phone(server.url, code, token), Phone(server.url, code)
        b.do("join", name="B")
        started = a.post("start", round=1)
        assert a.answer_to(started) == "ack"
        use_up(server)
        for kind, fields in [("rename", {"name": "C"}), ("join", {}), ("configure", {"clock": 9})]:
            assert a.ask(kind, **fields) == "too_much_stored"
        a.resend(started)
        assert a.answer_to(started) == "ack"
        a.do("say", text="three 3s")
        play([a, Phone(server.url, code, b.token)], (1, "4x3"), (0, "pi"))
        a.do("move_on")
        assert a.round["phase"] == "over"
        assert a.ask("start", round=2) == "too_much_stored"
        assert get(f"{server.url}/api/v1/tables/{code}/record").status_code == 200


def test_a_spent_address_comes_back_to_its_hand(tmp_path):
    with small_server(tmp_path, away_grace_seconds=0) as server:
        code, token = make_table(server.url)
        a, b = Phone(server.url, code, token), Phone(server.url, code)
        b.do("join", name="B")
        a.do("start", round=1)
        b.close()
        a.until(lambda: not a.table["players"][1]["online"])
        a.do("hand_to_bot", player=2)
        use_up(server)
        back = Phone(server.url, code, b.token)
        a.until(lambda: a.table["players"][1]["online"])
        back.do("join")
        play([a, back], (0, "3x3"), (1, "4x3"))
        assert back.ask("rename", name="C") == "too_much_stored"


def test_rounds_cannot_be_dealt_by_the_hundred_and_played_later(tmp_path):
    with small_server(tmp_path) as server:
        statuses = [new_table(server, **ALL_BOTS, start=True).status_code for _ in range(12)]
        assert statuses == [201] * 10 + [429] * 2


@pytest.mark.slow
def test_a_rounds_moves_count_against_its_dealer_whoever_looks_on(tmp_path):
    with small_server(tmp_path, pace=0) as server:
        code, token = make_table(server.url, **ALL_BOTS)
        host = Phone(server.url, code, token)
        host.do("hand_to_bot", player=1)
        watcher = Phone(server.url, code, additional_headers=ELSEWHERE)
        host.do("start", round=1)
        watcher.until(lambda: watcher.round and watcher.round["phase"] == "over")
        assert counted(server, "192.0.2.1") == 0
        assert 5000 < stored_bytes(server) < counted(server) < 100_000


@pytest.mark.slow
def test_bots_that_a_visit_wakes_count_against_the_visitor(tmp_path):
    with small_server(tmp_path, pace=100) as server:
        code, token = make_table(server.url, **ALL_BOTS, start=True)
        Phone(server.url, code, token).do("hand_to_bot", player=1)
    with small_server(tmp_path, pace=0) as server:
        before = stored_bytes(server)
        wait_until(lambda: get(f"{server.url}/api/v1/tables/{code}/rounds").json()["rounds"])
        assert 5000 < stored_bytes(server) - before < counted(server)


def test_coming_and_going_stores_nothing_once_an_address_is_spent(tmp_path):
    with small_server(tmp_path, away_grace_seconds=0) as server:
        code, token = make_table(server.url)
        watcher = Phone(server.url, code, additional_headers=ELSEWHERE)
        host = Phone(server.url, code, token)
        watcher.until(lambda: watcher.table["players"][0]["online"])
        use_up(server)
        host.close()
        watcher.until(lambda: not watcher.table["players"][0]["online"])
        before = stored_bytes(server)
        # The answer comes after anything that the arrival has queued.
        assert Phone(server.url, code, token).ask("rename", name="B") == "too_much_stored"
        assert stored_bytes(server) == before


def test_workers_share_the_limit_and_an_excess_comes_out_of_the_next_day(monkeypatch):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(limits, "time", clock)
    counts = limits.Allowances(Settings(megabytes_per_day=4, workers=4))
    counts.charge("2001:db8::1", MEGABYTE - 1)
    counts.refuse_if_spent("2001:db8::2")
    counts.charge("2001:db8::3", MEGABYTE + 1)
    for hours in (48, 24):
        with pytest.raises(Refused) as refusal:
            counts.refuse_if_spent("2001:db8::2")
        assert refusal.value.fields == {"limit": 4, "hours": hours}
        clock.now += 86_400
    counts.refuse_if_spent("2001:db8::2")
    assert not counts._stored
