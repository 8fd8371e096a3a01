"""The coach on the server: who may ask, what it may see, and its workers."""

import sys
from contextlib import closing

import pytest

from tests.support.coached import BOOKLESS, COMPILING_SECONDS
from tests.support.phone import Phone, get
from tests.support.server import running_server, side_process, wait_until
from tests.support.terminal import fields

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    chosen = {"messages_per_second": 1000, "advice_per_minute": 10_000, "solve_wait_seconds": 30}
    with running_server(tmp_path_factory.mktemp("coach"), side_processes=4, **chosen) as server:
        yield server


def test_among_people_hints_need_the_host_and_a_seat(server, game):
    table = game(server)
    table.start("13356", "22446", "55566")
    assert table.ask("hint")["code"] == "hints_off"
    assert table.phones[1].ask("configure", hints=True) != "ack"
    table.host.do("configure", hints=True)
    assert table.ask("hint")["code"] == "hints_off"
    table.host.do("void", round=1)
    table.start("13356", "22446", "55566")
    assert table.ask("hint")["advice"]["dice"] == [1, 3, 3, 5, 6]
    assert table.ask("hint", 1)["code"] == "no_move_to_advise"
    assert table.ask("hint", None)["code"] == "advice_needs_dice"

    table.play("9x2")
    out_of_turn = table.ask("hint", 2)["advice"]
    assert out_of_turn["dice"] == [5, 5, 5, 6, 6]
    assert {choice["move"] for choice in out_of_turn["moves"]} == {"open", "wait"}
    table.host.do("configure", hints=False)
    assert "advice" in table.ask("hint", 2)
    table.host.do("void", round=2)
    table.start()
    assert table.ask("hint")["code"] == "hints_off"


def test_the_evenings_review_covers_tonight_and_numbers_rounds_as_the_screens_do(server, game):
    table = game(server, "AB", game="zuilu")
    table.start()
    table.host.do("configure", game="dahua")
    for _ in range(2):
        table.host.do("end")
        table.start("22334", "22334")
        table.play("9x6", "open")
    review = table.settled("review")
    assert (review["judged"], review["since"], review["costliest"][0]["round"]) == (1, 2, 2)


def test_alone_with_bots_hints_are_free_until_somebody_sits_down(server, game):
    table = game(server, "A", bots=["odds", "odds"])
    table.start()
    assert table.ask("hint")["advice"]["source"] == "estimate"
    with closing(Phone(server.url, table.code)) as newcomer:
        assert "advice" in table.ask("hint")
        newcomer.do("join", name="B")
        assert table.ask("hint")["code"] == "hints_off"


@pytest.mark.parametrize("command", ["remove", "hand_to_bot"])
def test_a_person_whose_hand_is_still_in_play_keeps_hints_off(server, game, command):
    table = game(server, "AB", bots=["odds"])
    table.start()
    table.host.do(command, player=table.phones[1].you["player"])
    assert table.ask("hint")["code"] == "hints_off"


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({"spoken": True}, "no_hints_aloud"),
        ({"rules": "taiwan"}, "advice_too_early"),
        ({"game": "zuilu"}, "advice_needs_dice"),
    ],
)
def test_where_there_is_nothing_to_advise_it_is_said(server, game, settings, code):
    table = game(server, hints=True, **settings)
    table.start()
    assert table.ask("hint")["code"] == code
    table.host.do("end")
    assert table.ask("review")["judged"] == 0


def test_nothing_that_is_said_depends_on_hidden_dice(server, game):
    def told(given_up, in_play):
        """To A and to a watcher, of a round opened, a round given up and a round in play."""
        table = game(server, rules="max-stake=2", hints=True)
        table.start("13356", "22446", "55566")
        table.play("4x3", "9x4", "open")
        table.start("11245", *given_up)
        table.play("4x2", "5x2", "pi", first=1)
        table.play("give up", first=2)
        table.start("33345", *in_play)
        table.play("4x6", first=2)
        questions = ("review/1", "review/2", "review/3", "review", "hint", "puzzles")
        return {(what, seat): table.ask(what, seat) for what in questions for seat in (0, None)}

    said = told(("22222", "11111"), ("66666", "11666"))
    assert said == told(("34566", "33456"), ("22345", "23345"))

    def judged(what, seat):
        return [move["player"] for move in said[what, seat]["moves"] if "cost" in move]

    assert judged("review/1", 0) == judged("review/1", None) == ["A", "B", "C"]
    assert (judged("review/2", 0), judged("review/2", None)) == (["A"], [])
    assert said["review/3", 0]["code"] == "round_not_reviewable"
    assert (said["review", 0]["judged"], said["review", None]["judged"]) == (2, 3)
    assert "advice" in said["hint", 0]


def test_a_hint_learns_from_the_rounds_that_were_shown_and_says_so(server, game):
    table = game(server, rules="max-stake=2", hints=True)
    table.start("13356", "22446", "55566")
    first = table.ask("hint")["advice"]
    assert (first["known"], [note["code"] for note in first["notes"]]) == (
        [],
        ["against_strangers"],
    )
    assert not any("win_range" in choice for choice in first["moves"])
    table.play("4x3", "9x4", "open")
    table.start()
    table.play("4x2", "5x2", first=1)
    later = table.ask("hint")["advice"]
    assert later["known"] == [1, 2]
    assert later["notes"][0] == {
        "code": "against_seen",
        "fields": {"players": ["B", "C"], "count": 2},
    }


def test_a_player_gets_puzzles_from_their_own_mistakes_alone(server, game):
    table = game(server)
    table.start("33345", "22446", "55566")
    table.play("4x3", "15x3", "open")
    [mistake] = table.ask("puzzles", 1)["mistakes"]
    assert (mistake["round"], mistake["played"]) == (1, "15x3")
    assert mistake["puzzle"]["advice"]["dice"] == [2, 2, 4, 4, 6]
    assert table.ask("puzzles", 2)["mistakes"] == table.ask("puzzles", None)["mistakes"] == []


def test_a_review_ignores_the_askers_own_moves_in_the_round_in_play(server, game):
    table = game(server)
    table.start()
    table.play("15x2")
    assert table.ask("review")["judged"] == 0
    assert {table.ask(f"review/{n}")["code"] for n in (0, 1, 2, 10**17)} == {"round_not_reviewable"}
    table.host.do("void", round=1)
    assert [move["why"] for move in table.ask("review/1")["moves"]] == ["void"]


def test_a_long_evening_is_cut_to_its_latest_moves_and_askers_are_limited(tmp_path, game):
    chosen = {"review_moves": 3, "advice_per_minute": 2, "messages_per_second": 1000}
    with running_server(tmp_path, **chosen) as server:
        table = game(server)
        for _ in range(4):
            table.start(*["22346"] * 3)
            table.play("4x5", "5x5", "6x5", "7x5", "open")
        evening = table.ask("review")
        assert (evening["judged"], evening["estimated"], evening["since"]) == (3, 3, 3)
        assert [move["number"] for move in table.ask("review/1")["moves"]] == [3, 4, 5]
        assert table.ask("review")["code"] == "too_much_advice"
        assert not server.app.state.coach.solves.is_warm


def test_no_figure_is_given_until_a_worker_has_solved_even_after_a_crash(server, game):
    table, coach = game(server, "AB", rules=BOOKLESS, hints=True), server.app.state.coach
    worker = side_process(server, "solver")
    worker.suspend()
    table.start("13", "55")
    waiting = wait_until(
        lambda: (said := table.ask("hint"))["progress"] and said, "the book", COMPILING_SECONDS
    )
    assert waiting == {"pending": True, "progress": {"done": 0, "total": 1}}
    worker.kill()
    assert table.settled("hint")["advice"]["source"] == "solve"

    table.play("3x3")
    assert table.settled("hint", 1)["advice"]["source"] == "solve"
    table.play("3x4", first=1)
    assert table.ask("hint")["advice"]["source"] == "solve"  # warm, so it was waited for

    side_process(server, "solver").kill()
    wait_until(lambda: not coach.solves.is_warm, "the worker to end")
    table.play("3x5")
    assert table.settled("hint", 1)["advice"]["source"] == "solve"


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
def test_past_the_queue_a_question_waits_and_play_goes_on(tmp_path, game):
    with running_server(
        tmp_path, solve_queue=2, messages_per_second=1000, side_processes=2
    ) as server:
        table, coach = game(server, "AB", rules=BOOKLESS, hints=True), server.app.state.coach
        table.start()
        worker = side_process(server, "solver")
        worker.suspend()

        def looked_up(turn):
            answer = table.ask("hint", turn % 2)
            assert (answer["pending"], "advice" in answer) == (True, False)
            return answer["progress"] and len(coach.solves.cache.queued) > min(turn, 1)

        for turn, call in enumerate(["1x2", "1x3", "1x4", "1x5"]):
            wait_until(lambda turn=turn: looked_up(turn), "the book's worker", COMPILING_SECONDS)
            table.play(call, first=turn)
        assert len(coach.solves.cache.queued) == 2
    assert not worker.is_running()


def test_with_no_queue_nothing_is_solved(tmp_path, game):
    with running_server(tmp_path, solve_queue=0) as server:
        table = game(server, "AB", rules=BOOKLESS, hints=True)
        table.start()
        assert table.settled("hint")["advice"]["source"] == "estimate"
        table.play("4x6", "open")
        assert table.settled("review")["estimated"] == 1
        assert not server.app.state.coach.solves.is_warm


def test_a_duel_is_reviewed_from_the_book_and_off_it_afresh(server, game):
    table = game(server, "AB")
    table.start("33345", "12256")
    table.play("9x6", "open")
    absurd, opened = table.settled("review/1")["moves"]
    assert (absurd["source"], absurd["grade"]) == ("book", "blunder")
    assert (opened["source"], opened["grade"]) == ("solve", "good")
    assert table.settled("review")["costliest"] == [absurd]


def test_puzzles_and_the_guarantee_come_from_the_book(server):
    def asked(path):
        return get(f"{server.url}/page/{path}", patience=COMPILING_SECONDS).json()

    puzzle = asked("puzzles/dahua/7")
    assert puzzle["answer"] in puzzle["choices"]
    assert 1000 <= puzzle["difficulty"] <= 1900
    table = asked("puzzles/club%20max-stake=2/7/4")["advice"]
    assert (table["players"], table["scale"], table["source"]) == (4, "stake", "estimate")
    assert asked("puzzles/dahua/7/13")["code"] == "player_count"
    assert "banana" in asked("puzzles/banana/7")["message"]
    assert 0 < asked("guarantee?rules=dahua")["exploitability"] < 0.05
    assert asked("guarantee?rules=dice%3D2")["exploitability"] is None


def test_in_a_match_the_coach_follows_who_is_still_in_and_their_cups(server, game):
    table = game(server, "ABCD", rules="dudo dice=2 palifico=no", hints=True)
    for rolls in (("33", "33", "33", "33"), ("3", "33", "33", "33")):
        table.start(*rolls)
        table.play("2x2", "open")
    table.start("23", "14", "55")
    table.play("2x5", first=1)
    assert table.ask("hint", 0)["code"] == "advice_needs_dice"
    advice = table.ask("hint", 3)["advice"]
    assert (advice["dice"], advice["cup_sizes"], advice["scale"]) == ([5, 5], [2, 2, 2], "match")
    assert {choice["move"] for choice in advice["moves"]} == {"wait", "exact"}

    table.play("exact", first=3)
    for asker in (0, 3, None):
        moves = table.ask("review/3", asker)["moves"]
        assert [(move["player"], move["move"]) for move in moves] == [("B", "2x5"), ("D", "exact")]
    assert table.ask("review/2")["moves"][0]["advice"]["cup_sizes"] == [1, 2, 2, 2]
    assert [habits["rounds"] for _, habits in table.ask("tells")["players"]] == [2, 3, 3, 3]


def test_a_right_exact_call_is_a_round_like_any_other(server, game):
    table = game(server, rules="dudo dice=2")
    table.start("23", "44", "55")
    table.play("2x5", "exact")
    assert table.ask("review", 1)["judged"] == 1
    assert [habits["rounds"] for _, habits in table.ask("tells")["players"]] == [1, 1, 1]


def test_a_records_review_counts_red_and_black_among_its_rounds(server, game):
    table = game(server, "AB", game="honghei")
    table.start()
    table.host.do("void", round=1)
    table.host.do("configure", game="dahua")
    table.start("22334", "22334")
    table.play("9x6", "open")
    record = get(f"{server.url}/api/v1/tables/{table.code}/record").text
    assert {move["round"] for move in fields("review", "-", typed=record)["moves"]} == {2}
