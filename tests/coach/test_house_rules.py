"""Advice, puzzles and tells where play reverses, several are opened, or dice are lost."""

import pytest

from benchmarks.tells_players import PLANTED
from shaizhong import Call
from shaizhong.bots import get_bot
from shaizhong.coach import advise, puzzle, read_position, review, tells
from shaizhong.coach._internal import spots_in
from shaizhong.games import EXACT, OpenMany, Reversal
from shaizhong.notation import Record, replay
from shaizhong.notation._internal import as_seen
from tests.coach.test_advice import check
from tests.notation.test_records import sample
from tests.support.evenings import evening
from tests.support.terminal import complaint, fields, printed, run

#: It leaves C, who starts next, with four dice.
FIRST_ROUND = sample("dudo").partition("A rolls 12346")[0]


@pytest.mark.parametrize(
    "calls",
    [
        "5x3, 7x3 reverse, 8x3",
        "5x3 7x3 reverse 8x3",
        "五个三七个三反弹八个三",
        "五個三，七個三，反彈，八個三",
        "five 3s, seven 3s and reverse, eight 3s",
    ],
)
def test_a_reversal_is_read_and_turns_play_round(calls):
    view = read_position("22456", calls, players=4, rules="reverse=yes")
    assert view.history == ((0, Call(5, 3)), (1, Reversal(7, 3)), (0, Call(8, 3)))
    assert view.seat == 3
    assert [cup.seat for cup in advise(view, against="odds").cups] == [0, 1, 2]


def test_the_names_follow_the_direction_of_play():
    asked = ("advise", "--dice", "22456", "--players", 4, "--rules", "reverse=yes", "--calls")
    assert (
        fields(*asked, "Al: 5x3, Bo: 7x3 reverse, Al: 8x3", "--against", "odds")["warnings"] == []
    )
    [warning] = fields(*asked, "Al: 5x3, Bo: 7x3 reverse, Cy: 8x3", "--against", "odds")["warnings"]
    assert "Cy speaks on Al’s turn" in warning


@pytest.mark.parametrize("against", [None, "master"])
def test_a_call_is_judged_at_the_raised_stake(against):
    view = read_position("23346", "4x5 6x5 reverse 7x5", players=3, rules="reverse=yes")
    advice = advise(view, also=[Call(7, 6), Call(8, 3)], against=against)
    calls = [choice for choice in advice.moves if type(choice.move) is Call]
    assert len(calls) >= 2
    # At three seats and a stake of 2, the ends of the scale are 5/3 and −7/3.
    assert [c.value for c in calls] == pytest.approx([4 * c.win - 7 / 3 for c in calls])


def test_calls_of_one_face_are_all_false_as_often_as_the_lowest_is():
    view = read_position("22456", "7x3 8x3", players=3, rules="open-many=yes")
    choice = advise(view, against="reader").choice(OpenMany(2))
    [earlier] = (reason.fields for reason in choice.reasons if reason.code == "also_opens")
    assert (earlier["call"], earlier["chance"]) == ("7x3", pytest.approx(1 - choice.win))


def test_two_impossible_calls_are_both_opened():
    view = read_position("22456", "11x3 12x3", players=3, rules="open-many=yes")
    best = advise(view).moves[0]
    assert (best.move, best.win) == (OpenMany(2), pytest.approx(1))


@pytest.mark.parametrize(("call", "best"), [("6x3", "exact"), ("1x3", "wait")])
def test_out_of_turn_with_one_die_left_a_likely_exact_call_beats_waiting(call, best):
    asked = ("--dice", "3", "--calls", call, "--rules", "dudo dice-left=5,5,5,1", "--seat", 4)
    moves = fields("advise", *asked)["moves"]
    assert (moves[0]["move"], {move["move"] for move in moves}) == (best, {"exact", "wait"})


def test_a_palifico_round_counts_no_wild_ones():
    asked = (
        "--dice",
        "113",
        "--calls",
        "2x3",
        "--rules",
        "dudo dice-left=1,3,5 palifico-round=yes",
    )
    text = " ".join(printed("advise", *asked, COLUMNS="200").split())
    assert "Dice in each cup: Player 1 (1), You (3), Player 3 (5). A palifico" in text
    assert "With 1 in hand, 2x3 needs 1" in text


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        (("--rules", "dudo dice-left=5,3,1"), "seat 1, whose cup holds 5, but you gave 3"),
        (("--rules", "dudo"), "dice-left=5,3,1"),
        (("--rules", "dudo dice-left=3,3,1", "--seat", 4), "no seat 4"),
        (("--rules", "dudo dice-left=3,3,1", "--seat", 2), "no move to make"),
        (
            ("--rules", "dudo dice-left=3,3,1", "--calls", "两个三刚好"),
            "“exact”, so the round is over",
        ),
        (("--rules", "dice=3 open-many=yes", "--players", 3, "--calls", "4x3 5x3 通杀"), "open 2"),
    ],
)
def test_a_position_that_cannot_be_is_refused_with_the_cause(asked, cause):
    assert cause in complaint("advise", "--dice", "135", *asked)


@pytest.mark.slow
def test_two_players_are_solved_unless_a_pi_can_cost_several_dice():
    def source(rules):
        return advise(read_position("44", "1x3", rules=f"dudo dice-left=3,2 {rules}")).source

    assert list(map(source, ("", "sides=5", "max-stake=4"))) == ["book", "solve", "estimate"]


@pytest.mark.parametrize(
    ("calls", "dice", "cups"),
    [("C: 3x3", "12345", "C (4), You (5), B (5)"), ("B: 3x3", "1234", "B (5), You (4), A (5)")],
)
def test_a_matchs_record_gives_each_named_player_their_cup(calls, dice, cups):
    asked = ("advise", "--record", "-", "--calls", calls, "--dice")
    assert f"Dice in each cup: {cups}." in printed(*asked, dice, typed=FIRST_ROUND)
    assert run(*asked, "12", typed=FIRST_ROUND).exit_code == 2


def test_a_wrong_cup_is_not_moved_to_another_seat_that_it_fits():
    asked = ("advise", "--record", "-", "--calls", "B: 3x3", "--dice", "12345")
    assert "do not fit the cup that the record leaves you" in complaint(*asked, typed=FIRST_ROUND)


def test_an_exact_call_out_of_turn_is_judged_beside_waiting():
    exact = review(sample("dudo")).moves[-1]
    assert (exact.move, {choice.move for choice in exact.advice.moves}) == (EXACT, {EXACT, None})


@pytest.mark.parametrize(("rules", "players"), [("dudo", 3), ("reverse=yes open-many=yes", 3)])
def test_puzzles_are_set(rules, players):
    posed = puzzle(rules, seed=1, players=players)
    assert bool(posed.view.rules.dice_left) == (rules == "dudo")
    assert all(posed.advice.choice(m).cost > 0.07 for m in set(posed.choices) - {posed.answer})
    check(posed.advice)


def test_only_a_doubt_counts_as_opening_and_a_forced_face_shows_nothing():
    def shown(rules, moves):
        rolls = "A rolls 2\nB rolls 3\nC rolls 4\n"
        [round_] = replay(
            f"game: dahua\nrules: {rules}\nplayers: A, B, C\n{rolls}{moves}"
        ).record.rounds
        return [{t: did for t, (did, _) in spot.traits.items()} for spot in spots_in(round_, 2)]

    match = "dudo dice-left=1,1,1"
    assert shown(match, "A: 1x2\nB: 1x3\nC: exact") == [{"open": False}]
    assert shown(match, "A: 1x2\nC: exact") == []
    assert shown("opening=any dice=1 open-many=yes", "A: 1x2\nB: 1x3\nC: open 2") == [
        {"open": True}
    ]
    [forced] = shown(f"{match} palifico-round=yes", "A: 1x4\nB: 2x4\nC: 3x4")
    assert forced.keys() <= {"open", "jump"}


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["dudo", "reverse=yes open-many=yes"])
def test_master_has_no_tell_and_a_habit_is_still_found(rules):
    planted = next(iter(PLANTED["never-bluffs"].values()))
    rounds = evening([planted, *[get_bot("master")] * 3], 80, 1, rules)
    report = tells(Record(tuple(as_seen(round_, None) for round_ in rounds)))
    assert "never-bluffs" in [tell.habit for tell in report["A"].tells]
    assert [(report[name].tells, report[name].too_few_moves) for name in "BCD"] == [((), False)] * 3
