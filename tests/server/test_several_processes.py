"""Two server processes that share a PostgreSQL database."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from shaizhong._store import Database
from shaizhong.notation import replay
from tests.support.commands import legal_command
from tests.support.phone import Phone, get, in_step, play, seat_people
from tests.support.process import ServerProcess
from tests.support.stored import sql, stored_moves

pytestmark = pytest.mark.slow

QUICK = {"pace": 0.01, "messages_per_second": 10_000, "away_grace_seconds": 0.2}


@pytest.fixture(scope="module")
def db(cluster):
    return cluster.new_database()


@pytest.fixture(scope="module")
def urls(db):
    with ServerProcess(db, **QUICK) as one, ServerProcess(db, **QUICK) as two:
        yield [one.url, two.url]
    assert "ERROR" not in one.output + two.output


@pytest.fixture(scope="module")
def timed_table(urls):
    """Its clock runs down while the other tests run."""
    code, (a, b) = seat_people(urls, "AB", clock=5)
    a.do("start", round=1)

    def answer_the_clocks_move():
        b.until(lambda: b.round and b.round["last"])
        play([a, b], (1, "open"))
        return code

    with ThreadPoolExecutor(1) as thread:
        yield thread.submit(answer_the_clocks_move)


@pytest.mark.usefixtures("timed_table")
def test_of_two_simultaneous_opens_one_counts(urls):
    _, phones = seat_people(urls, "ABC")
    a, b, c = phones
    for number in range(1, 21):
        a.do("start", round=number)
        in_step(phones)
        caller = phones[a.round["awaited"][0] - 1]
        caller.do("move", move="5x3")
        in_step(phones)
        openers = [phone for phone in phones if phone is not caller]
        opens = [(phone, phone.post("move", move="open")) for phone in openers]
        answers = [phone.answer_to(command) for phone, command in opens]
        assert sorted(answers) == ["ack", "stale"]
        in_step(phones)
        assert b.round == c.round
        assert b.round["result"]["challenger"] == openers[answers.index("ack")].you["player"]
    assert sum(row["lost"] for row in a.table["tally"]["dahua"]) == 20


def test_a_command_sent_to_both_processes_lands_once(urls):
    code, (a, _) = seat_people(urls, "AB")
    twin = Phone(urls[1], code, a.token)
    for _ in range(5):
        command = a.post("add_bot", bot="odds")
        twin.resend(command)
        assert (a.answer_to(command), twin.answer_to(command)) == ("ack", "ack")
    assert len(twin.table["players"]) == 7


def test_a_bot_moves_exactly_once(urls, db):
    code, phones = seat_people(urls, "AB", bots=["random"], game="zuilu", rules="turns=5")
    a, rng = phones[0], Random(1)
    a.do("start", round=1)
    while a.round["phase"] != "over":
        in_step(phones)
        ready = [phone for phone in phones if phone.you["throws_for"]]
        if ready:
            kind, fields = legal_command(ready[0].table, ready[0].you, rng)
            ready[0].do(kind, **fields)
        elif a.round["phase"] != "over":
            a.next()
    moves = [move for move in stored_moves(db, code) if "thrown" in move]
    turns = Counter(move["player"] for move in moves if not move["thrown"].get("again"))
    assert turns == {1: 5, 2: 5, 3: 5}
    assert replay(get(f"{urls[1]}/api/v1/tables/{code}/record").text).totals


def test_a_clock_moves_exactly_once(timed_table, db):
    code = timed_table.result()
    made = [(move["player"], "auto" in move) for move in stored_moves(db, code)[2:]]
    assert made == [(1, True), (2, False)]


def test_when_a_process_is_killed_its_players_go_on_at_another(urls, db):
    with ServerProcess(db, **QUICK) as doomed:
        code, (a, b) = seat_people([doomed.url, urls[0]], "AB")
        a.do("start", round=1)
        play([a, b], (0, "3x3"))
    b.until(lambda: not b.table["players"][0]["online"])
    again = Phone(urls[1], code, a.token)
    assert again.you == a.you
    b.until(lambda: b.table["players"][0]["online"])
    play([again, b], (1, "3x4"), (0, "open"))


def test_servers_may_start_together_on_an_empty_database(cluster):
    db = cluster.new_database()
    with ThreadPoolExecutor(2) as threads:
        servers = [ServerProcess(db), ServerProcess(db)]
        try:
            list(threads.map(ServerProcess.start, servers))
            assert [get(f"{server.url}/healthz").status_code for server in servers] == [200, 200]
        finally:
            for server in servers:
                server.kill()


def test_commits_are_synced_even_where_the_database_says_otherwise(cluster):
    db = cluster.new_database()
    sql(db, f"ALTER DATABASE {db.rpartition('/')[2]} SET synchronous_commit = off")
    engine = Database(db).open()
    with engine.connect() as connection:
        assert connection.exec_driver_sql("SHOW synchronous_commit").scalar() == "on"
    engine.dispose()
