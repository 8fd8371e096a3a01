"""Heavy work: where it runs, who waits for it, and what they are told."""

import asyncio
import math
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest

from shaizhong._server import bots, history, side
from shaizhong._server.coaching import explorer, players, reviews, solves
from shaizhong._settings import Settings
from shaizhong._store import Logs, StorageDown
from shaizhong.bots._engine import learning
from shaizhong.bots._estimation import STRANGER, estimate
from shaizhong.coach import _figures, advise, read_position
from shaizhong.notation import Record, replay
from tests.server.test_pasted_record import post
from tests.support.coached import BOOKLESS
from tests.support.phone import Phone, get, make_table
from tests.support.server import running_server, wait_until

#: Jobs run on threads of this process, so that they can be patched.
QUICK = {
    "side_processes": 0,
    "messages_per_second": 1000,
    "advice_per_minute": 10_000,
    "pace": 0.001,
}


@pytest.fixture
def server(tmp_path, request):
    with running_server(tmp_path, **QUICK | getattr(request, "param", {})) as server:
        yield server


@pytest.fixture
def hold(monkeypatch):
    """Makes a function's calls wait for the test's end, or those that ``if_`` picks."""
    released = threading.Event()

    def hold(owner, name, if_=lambda *_: True):
        held, original = [], getattr(owner, name)

        def waiting(*arguments, **named):
            if if_(*arguments):
                held.append(arguments)
                released.wait(60)
            return original(*arguments, **named)

        monkeypatch.setattr(owner, name, waiting)
        return held

    with ThreadPoolExecutor(8) as threads:
        hold.meanwhile, hold.release = threads.submit, released.set
        yield hold
        released.set()


def counted(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *args: calls.append(args) or original(*args))
    return calls


def play_rounds(table, count):
    for _ in range(count):
        table.start(*["22346"] * len(table.phones))
        table.play("9x5", "open")


@pytest.mark.slow
def test_the_servers_own_process_never_imports_what_heavy_work_needs(tmp_path):
    program = """if True:
        import pathlib, sys, httpx
        sys.modules["uvloop"] = None  # as on Windows; the other tests have it
        from tests.support.phone import Phone, get, make_table
        from tests.support.server import running_server

        with running_server(pathlib.Path(sys.argv[1]), side_processes=1, pace=0.001) as server:
            code, token = make_table(server.url, bots=["master", "shark"], start=True)
            ann, page = Phone(server.url, code, token), f"{server.url}/page"
            assert "advice" in get(f"{page}/tables/{code}/hint", token).json()
            ann.do("move", move="15x6")
            ann.until(lambda: ann.round["result"])
            for asked in ("review", "review/1", "puzzles", "tells"):
                get(f"{page}/tables/{code}/{asked}", token).raise_for_status()
            for asked in ("rounds", "record"):
                answer = get(f"{server.url}/api/v1/tables/{code}/{asked}").raise_for_status()
            httpx.post(f"{page}/review", content=answer.text, trust_env=False).raise_for_status()
            assert get(f"{page}/guarantee?rules=dahua").json()["exploitability"]
            assert get(f"{page}/explore?calls=open").status_code == 400
            assert get(f"{page}/explore/line?rules=dice=1,2,3").json()["cups"] == [1, 2, 3]
            assert get(f"{page}/puzzles/dahua/7/13").json()["code"] == "player_count"
            ann.close()
        assert not {"numpy", "shaizhong.coach"} & set(sys.modules)
    """
    done = subprocess.run([sys.executable, "-c", program, tmp_path], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.slow
def test_long_records_hold_up_no_other_history(server, game, hold, monkeypatch):
    monkeypatch.setattr(history, "_FEW_ROUNDS", 1)
    *long, short = tables = [game(server) for _ in range(4)]
    for table in tables:
        play_rounds(table, 1 if table is short else 2)
    held = hold(history, "record_text", lambda past, _: len(past.rounds) > 1)
    root = f"{server.url}/api/v1/tables"
    records = [hold.meanwhile(get, f"{root}/{table.code}/record") for table in long]
    wait_until(lambda: held and server.app.state.coach.side.solver.queued["127.0.0.1"] == 3)
    assert "9x5" in get(f"{root}/{short.code}/record").text
    assert len(get(f"{root}/{long[0].code}/rounds?before=2").json()["rounds"]) == 1
    assert long[0].settled("review/1")["moves"]
    hold.release()
    assert [record.result().text.count("9x5") for record in records] == [2, 2, 2]


def test_a_long_wait_is_busy_unless_the_database_is_away(server, hold, monkeypatch):
    def away(*_, **__):
        raise StorageDown("away")

    code, _ = make_table(server.url, bots=["odds"], start=True)
    url, held = f"{server.url}/api/v1/tables/{code}/record", hold(history, "load_history")
    monkeypatch.setattr(history, "_CHECK_SECONDS", 0.01)
    first = hold.meanwhile(get, url)
    wait_until(lambda: held)
    with monkeypatch.context() as patch:
        patch.setattr(server.app.state.coach.side.archive, "limit", 0.05)
        second = get(url)
    assert (second.status_code, second.json()["code"], first.done()) == (503, "busy", False)
    monkeypatch.setattr(Logs, "_read", away)
    assert first.result().json()["code"] == "storage_down"
    hold.release()
    monkeypatch.setattr(history, "_CHECK_SECONDS", 30)
    assert get(url).json()["code"] == "storage_down"


@pytest.mark.parametrize("server", [{"advice_queue": 4}], indirect=True)
def test_slow_questions_leave_room_for_hints_and_for_other_askers(server, game, hold):
    table = game(server, "A", bots=["odds", "odds"])
    table.start()
    held, puzzle = hold(reviews, "puzzle"), f"{server.url}/page/puzzles/dahua/7/13"
    for _ in range(2):
        hold.meanwhile(get, puzzle)
    queued = server.app.state.coach.side.solver.queued
    wait_until(lambda: held and queued["puzzles for 127.0.0.1"] == 2)
    assert get(puzzle).json()["code"] == "busy"
    assert "advice" in table.ask("hint")
    assert "players" in table.ask("tells")


@pytest.fixture
def bookless(monkeypatch):
    """No position is in a book, and a solve is an estimate by another name."""

    def solved(view, _opponents, effort=1):
        if not effort:
            return None
        return estimate(view, [STRANGER] * 2, view.legal_moves)._replace(source="solve")

    monkeypatch.setattr(reviews, "exact_for", solved)


@pytest.mark.parametrize("server", [{"solve_wait_seconds": 0}], indirect=True)
@pytest.mark.slow
def test_a_few_tables_wait_for_a_slow_solve_and_a_crowd_keeps_its_estimates(
    server, game, hold, bookless, monkeypatch
):
    held, tables, said = hold(reviews, "solve"), [], []
    for _ in range(4):
        tables.append(table := game(server, "A", bots=["master"], rules=BOOKLESS))
        table.start("23", "45")

        def off_the_book(table=table):
            return ((answer := table.ask("hint")).get("progress") or "advice" in answer) and answer

        said.append(wait_until(off_the_book))
    assert [answer["pending"] for answer in said] == [True, True, True, False]
    advice = said[-1]["advice"]
    assert (advice["source"], advice["notes"][0]["code"]) == ("estimate", "against_style")
    assert len(wait_until(lambda: held)) == 1

    hold.release()
    assert [each.settled("hint")["advice"]["source"] for each in tables[:3]] == ["solve"] * 3
    monkeypatch.setattr(solves, "_CROWD", 99)
    assert table.settled("hint") == said[-1]
    table.host.do("move", move="4x6")
    table.host.until(lambda: table.host.round["result"])
    made, answered = table.settled("review/1")["moves"]
    assert (made["source"], answered["source"]) == ("estimate", "solve")
    assert table.settled("review")["costliest"] == [made]
    [mistake] = table.settled("puzzles")["mistakes"]
    assert mistake["puzzle"]["advice"]["source"] == "estimate"


@pytest.mark.parametrize("server", [{"solve_wait_seconds": 0}], indirect=True)
@pytest.mark.slow
def test_a_review_gives_only_its_progress_until_every_solve_is_done(server, game, hold, bookless):
    table = game(server, "AB", rules=BOOKLESS)
    table.start("23", "45")
    table.play("1x2", "1x3", "1x4", "1x5", "4x6", "open")
    hold(reviews, "solve", lambda view: len(view.history) == 4)
    record = get(f"{server.url}/api/v1/tables/{table.code}/record").text

    def wait_for(what, done, total):
        def progress():
            answer = table.ask(what)
            assert answer.keys() == {"pending", "progress"}
            return answer == {"pending": True, "progress": {"done": done, "total": total}}

        wait_until(progress, what)

    wait_for("review", 2, 3)
    wait_for("puzzles", 2, 3)
    wait_for("review/1", 2, 6)
    pasted = post(server, record).json()
    assert (pasted["players"], pasted["pending"], pasted["evening"]) == (["A", "B"], True, None)
    hold.release()
    evening = table.settled("review")
    assert (evening["judged"], evening["estimated"]) == (3, 0)
    assert wait_until(lambda: post(server, record).json()["evening"]) == evening


@pytest.mark.parametrize("server", [{"solve_wait_seconds": 30}], indirect=True)
def test_a_solve_that_was_forgotten_is_made_again_even_in_a_crowd(
    server, game, bookless, monkeypatch
):
    table = game(server, "A", bots=["master"], rules=BOOKLESS)
    table.start()
    hint, solving = table.settled("hint"), server.app.state.coach.solves
    solving.cache.entries.clear()
    monkeypatch.setattr(solves, "_CROWD", 1)
    monkeypatch.setattr(solving, "_rested_at", math.inf)
    assert (hint["advice"]["source"], table.settled("hint")) == ("solve", hint)


def test_asking_again_reads_and_judges_only_what_is_new(server, game, monkeypatch):
    table = game(server)
    play_rounds(table, 4)
    places = (reviews, "judged"), (learning, "observations_in"), (players, "load_history")
    work = [counted(monkeypatch, *where) for where in places]
    evening = table.ask("review")
    assert (evening["judged"], [len(calls) for calls in work]) == (4, [4, 3, 1])
    assert table.ask("review") == evening
    assert [len(calls) for calls in work] == [4, 3, 1]
    table.host.do("void", round=4)
    table.host.do("rename", name="Ann")
    renamed = table.ask("review")
    assert (renamed["judged"], renamed["costliest"][0]["player"]) == (3, "Ann")
    assert len(work[1]) == 3


def test_a_hint_is_searched_once_and_a_review_reuses_it(server, game, monkeypatch):
    searches, answers = counted(monkeypatch, _figures, "estimate"), []
    for is_hinted in (True, False):
        table = game(server, hints=True)
        table.start(*["22346"] * 3)
        if is_hinted:
            hint = table.ask("hint")
            assert (table.ask("hint"), len(searches)) == (hint, 1)
        table.play(hint["advice"]["moves"][0]["move"], "open")
        searches.clear()
        answers.append((table.ask("review/1"), len(searches)))
    (hinted, few), (unhinted, every) = answers
    assert (hinted, few, every) == (unhinted, 1, 2)


def test_a_review_that_gives_way_sifts_each_round_once(server, game, monkeypatch):
    table = game(server)
    play_rounds(table, 4)
    monkeypatch.setattr(side, "_STRETCH_SECONDS", 0.0002)
    sifted = counted(monkeypatch, reviews, "sift")
    assert (table.ask("review")["judged"], len(sifted)) == (4, 4)


def test_solves_leave_the_explorer_room_for_positions_that_need_none(tmp_path, monkeypatch):
    async def never_ends(_solves, _job, view):
        solving.append(view)
        await asyncio.Future()

    def ask(calls, players):
        query = f"rules={BOOKLESS}&players={players}&calls={calls}"
        return get(f"{server.url}/page/explore?{query}").json()

    def fill_the_queue():
        assert all(ask(f"1x{face}", 2)["pending"] for face in range(2, 7))
        return len(solving) == solves.AT_ONCE

    solving = []
    monkeypatch.setattr(explorer, "exact_for", lambda *_, effort: None)
    monkeypatch.setattr(solves.Solves, "run", never_ends)
    with running_server(tmp_path, **QUICK, solve_wait_seconds=0) as server:
        wait_until(fill_the_queue)
        wait_until(lambda: ask("1x2", 3).get("source") == "estimate")


def test_a_crowd_gets_no_solve_until_the_solver_has_rested(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(solves, "time", SimpleNamespace(monotonic=lambda: now[0]))

    async def solve_in_a_second(*_):
        now[0] += 1
        return b"figures"

    async def scenario():
        jobs = SimpleNamespace(run=solve_in_a_second, process=SimpleNamespace(pool=1))
        queue = solves.Solves(Settings(), jobs, None)

        async def given(at):
            now[0], count = at, 0
            for code in "ABCDEF":
                await queue.settled(code, [at], 0)
                count += len(await asyncio.gather(*queue.cache.queued.values()))
            return count

        return [await given(at) for at in (0, 8, 16, 23, 100)]

    # The first three tables are no crowd yet, and the last solve began at second 2.
    assert asyncio.run(scenario()) == [3, 0, 0, 1, 3]


@pytest.mark.slow
def test_a_table_learns_each_round_once_and_as_the_library_does(server, game, monkeypatch):
    table, hints = game(server, "ABC", hints=True), []
    monkeypatch.setattr(players, "_ROUNDS_LEARNED", 2)
    rounds_read = counted(monkeypatch, learning, "observations_in")
    for _ in range(5):
        table.start(*["22346"] * 3)
        assert "advice" in table.ask("hint")
        table.play("9x5")
        hints.append(table.ask("hint", 1)["advice"])
        table.play("open", first=1)
    assert all(table.ask("review", seat)["judged"] for seat in (0, 1, None))
    # The fifth round begins again from the third.
    assert len(rounds_read) == 3 + 2

    rounds = replay(get(f"{server.url}/api/v1/tables/{table.code}/record").text).record.rounds
    view = read_position("22346", "9x5", players=3)
    for hint, past in zip(hints[3:], (rounds[:3], rounds[2:4]), strict=True):
        advice = advise(view, record=Record(past), names="ABC")
        assert [each["win"] for each in hint["moves"]] == [each.win for each in advice.moves]


@pytest.mark.slow
def test_answers_are_the_same_when_jobs_give_way_at_every_step(server, game, monkeypatch):
    def answers():
        table = game(server, hints=True)
        play_rounds(table, 4)
        table.start(*["22346"] * 3)
        return [table.ask(what) for what in ("review", "hint", "review/2", "puzzles", "tells")]

    at_one_stretch, calls = answers(), counted(monkeypatch, reviews, "of_evening")
    monkeypatch.setattr(side, "_STRETCH_SECONDS", 0.0002)
    assert answers() == at_one_stretch
    assert len(calls) > 3


def test_a_hint_knows_the_bots_and_learns_only_the_people(server, game):
    def told(names, bots):
        table = game(server, names, bots=bots, hints=True)
        table.start()
        advice = table.ask("hint")["advice"]
        return advice["known"], [note["code"] for note in advice["notes"]]

    assert told("A", ["master", "shark"]) == ([1, 2], ["against_style"])
    assert told("A", ["master", "novice"]) == ([1, 2], ["against_bots"])
    assert told("A", ["master", "random"]) == ([1], ["against_bots"])


def test_a_table_whose_bots_cannot_think_plays_on(server, monkeypatch, caplog):
    monkeypatch.setattr(bots, "_learns", None)
    code, token = make_table(server.url, bots=["master"], start=True)
    with closing(Phone(server.url, code, token)) as ann:
        ann.do("move", move="10x6")
        ann.until(lambda: ann.round["result"])
    assert caplog.messages == ["The job 'choose' failed with TypeError"] * 2
