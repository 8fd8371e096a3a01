"""Playing through real sockets."""

import re
import sqlite3
from collections import Counter
from itertools import product
from random import Random

import pytest

from shaizhong._server.services import roll_live
from shaizhong.notation import replay
from tests.support.commands import legal_command
from tests.support.phone import Phone, get, in_step, make_table, play, seat_people
from tests.support.server import running_server, wait_until


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("protocol")
    with running_server(folder, pace=0, messages_per_second=10_000) as server:
        yield server


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "rules"), [("dahua", "guangdong"), ("zuilu", "turns=2"), ("chuhong", "turns=2")]
)
def test_a_person_and_bots_play_each_game_to_its_end(server, game, rules):
    code, token = make_table(server.url, game=game, rules=rules, bots=["odds", "shark"], start=True)
    phone, rng = Phone(server.url, code, token), Random(1)
    while phone.round["phase"] != "over":
        if command := legal_command(phone.table, phone.you, rng):
            assert phone.ask(command[0], **command[1]) in ("ack", "stale")
        else:
            phone.next()
    totals = replay(get(f"{server.url}/api/v1/tables/{code}/record").text).totals
    names = {player["id"]: player["name"] for player in phone.table["players"]}
    assert {names[row["player"]]: row["lost"] for row in phone.table["tally"][game]} == {
        name: score.lost for name, score in totals.items()
    }


def test_reconnecting_and_restarting_give_back_one_seat_and_the_same_dice(tmp_path):
    with running_server(tmp_path) as server:
        code, (a, b) = seat_people(server.url, "AB")
        a.do("start", round=1)
        play([a, b], (0, "3x3"))
        for _ in range(3):
            again = Phone(server.url, f"{code[:3].lower()}-{code[3:]}", b.token)
            assert (again.you, len(again.table["players"])) == (b.you, 2)
    with running_server(tmp_path) as server:
        again = Phone(server.url, code, b.token)
        assert (again.you, again.round) == (b.you, b.round)
        again.do("move", move="open")


def test_a_repeated_command_is_acknowledged_and_changes_nothing(server):
    code, (a, b) = seat_people(server.url, "AB")
    a.do("start", round=1)
    play([a, b], (0, "10x6"))
    opening = b.post("move", move="open")
    b.resend(opening)
    assert [b.answer_to(opening), b.answer_to(opening)] == ["ack", "ack"]
    assert sum(row["lost"] for row in b.table["tally"]["dahua"]) == 1
    adding = a.post("add_bot", bot="odds")
    assert a.answer_to(adding) == "ack"
    again = Phone(server.url, code, a.token)
    again.resend(adding)
    assert (again.answer_to(adding), len(again.table["players"])) == ("ack", 3)
    assert b.ask("leave", id=adding["id"]) == "ack"
    assert not b.table["players"][-1]["seated"]


def test_the_bytes_on_the_wire_do_not_depend_on_hidden_dice(server):
    def overheard(hidden):
        code, (a, b) = seat_people(server.url, "AB", rules="club")
        phones = [a, b, watcher := Phone(server.url, code)]
        in_step(phones)
        a.heard.clear()
        watcher.heard.clear()
        server.dice.queue("13356", hidden)
        a.do("start", round=1)
        play(phones, (0, "keep"), (1, "keep"), (0, "3x3"), (1, "3x5"))
        urls = [f"{server.url}/api/v1/tables/{code}/{part}" for part in ("record", "rounds")]
        fetched = [get(url, token).text for url in urls for token in (a.token, None)]
        text = "\n".join(a.heard + watcher.heard + fetched).replace(code, "CODE")
        return re.sub(r'"(now|seq)":\d+|"id":"\w+"', "", text)

    assert overheard("23456") == overheard("11166")


def test_tokens_are_stored_hashed_and_links_hold_none(server):
    code, phones = seat_people(server.url, "AB")
    with sqlite3.connect(server.db) as database:
        stored = "\n".join(database.iterdump())
    assert code in stored
    assert not any(phone.token in stored for phone in phones)
    assert phones[0].link == f"{server.url}/t/{code}"
    assert Phone(server.url, code, "guessable").token != "guessable"


def test_past_rounds_come_in_pages(server):
    code, (a, b) = seat_people(server.url, "AB")
    for number in range(1, 24):
        server.dice.queue("22334", "22334")
        a.do("start", round=number)
        if number == 3:
            a.do("void", round=2)
        play([a, b], (0, "10x6"), (1, "open"))
    a.do("start", round=24)
    url = f"{server.url}/api/v1/tables/{code}/rounds"
    latest, earliest = get(url).json(), get(f"{url}?before=3").json()
    assert ([r["number"] for r in latest["rounds"]], latest["more"]) == ([*range(23, 3, -1)], True)
    assert [(r["number"], r["void"]) for r in earliest["rounds"]] == [(2, True), (1, False)]
    assert get(f"{url}?before=1").json() == {"rounds": [], "more": False}
    assert get(f"{url}?before=x").status_code == 400


@pytest.mark.slow
def test_an_absent_host_is_shown_away_and_then_replaced(tmp_path):
    with running_server(tmp_path, away_grace_seconds=0.1, host_away_seconds=0.5) as server:
        _, (a, b) = seat_people(server.url, "AB")
        a.close()
        b.until(lambda: b.table["host"] == b.you["player"])
        assert not b.table["players"][0]["online"]


def test_an_idle_table_leaves_memory_and_comes_back(tmp_path):
    with running_server(tmp_path, idle_seconds=0.1) as server:
        code, token = make_table(server.url, bots=["odds"], start=True)
        phone = Phone(server.url, code, token)
        assert get(f"{server.url}/healthz").json()["tables"] == 1
        phone.close()
        wait_until(lambda: get(f"{server.url}/healthz").json()["tables"] == 0)
        assert Phone(server.url, code, token).you == phone.you


def test_a_bot_that_fails_does_not_stall_its_table(server, monkeypatch, caplog):
    def fail(self, view, rng):
        raise RuntimeError(view.dice)

    monkeypatch.setattr("shaizhong.bots._simple.RandomBot.choose", fail)
    server.dice.queue("13356", "23555")
    code, token = make_table(server.url, bots=["random"], start=True)
    phone = Phone(server.url, code, token)
    phone.do("move", move="3x3")
    phone.until(lambda: phone.round["last"] == "3x5")
    assert "RuntimeError" in caplog.text
    assert "5, 5, 5" not in caplog.text


def test_live_dice_are_uniform_and_independent():
    pairs = Counter(roll_live(2, 6) for _ in range(36_000))
    chi_square = sum((pairs[pair] - 1000) ** 2 / 1000 for pair in product(range(1, 7), repeat=2))
    # With 35 degrees of freedom, fair dice pass this all but once in a billion runs.
    assert chi_square < 112
