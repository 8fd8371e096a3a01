"""Reversing, opening several, exact calls and matches, as they are said and recorded."""

from contextlib import suppress
from itertools import product

import pytest

from shaizhong import Action, Call, DaHua, ShaizhongError
from shaizhong.dice import all_hands
from shaizhong.games import EXACT, OpenMany, Result, Reversal
from shaizhong.notation import play, read_move, replay, say, write_record
from tests.notation.test_records import refusal, sample, totals
from tests.support.refusal import refused

SAID = {
    Reversal(6, 3): "6x3 reverse|六个三反弹|六個三，反彈！|反弹6个3|liù gè sān fǎn tán|63 REVERSE"
    "|six 3s and reverse|我喊六个三，掉头",
    Reversal(6, 3, True): "6x3 zhai reverse|六个三斋反弹|6x3 reverse zhai",
    OpenMany(2): "open 2|open two|连开两家|連開兩家|连开2家|我开两家|开你们两个|双开|open both"
    "|lián kāi liǎng jiā|lian2 kai1 liang3 jia1|I open the last two calls|opens 2 players",
    OpenMany(11): "open 11|连开十一家",
    Action.OPEN: "open 1|开一家|通杀|open all",
    EXACT: "exact|Spot on!|spot-on|calza|¡Calza!|刚好|剛好|刚刚好|正好|gāng hǎo|I say exact",
}


@pytest.mark.parametrize("move", SAID, ids=str)
def test_ways_of_saying_a_move(move):
    spoken = [say(move, language) for language in ("en", "zh-Hans", "zh-Hant", "pinyin")]
    for text in [*SAID[move].split("|"), *spoken]:
        assert read_move(text) == move, text


def test_saying_the_new_moves():
    assert say(Reversal(6, 3), "zh-Hant", after=Call(4, 3, True)) == "六個三飛反彈"
    assert say(Reversal(6, 3), "pinyin") == "liù gè sān fǎn tán"
    assert [say(OpenMany(2)), say(OpenMany(2), "zh-Hant")] == ["open two", "連開兩家"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("反弹", "reverse_needs_a_call"),
        ("连开", "open_how_many"),
        ("连开两家？", "move_not_meant"),
        ("你通杀吧", "move_not_meant"),
        ("刚好？", "move_not_meant"),
        *[(text, "unreadable_move") for text in ("open 0", "open 34", "开3个4", "2 open", "pi 2")],
        *[(text, "unreadable_move") for text in ("不刚好", "not exact", "刚好5个3", "开，反弹")],
    ],
)
def test_what_is_not_one_of_them(text, code):
    with refused(code):
        read_move(text)


def test_opening_all_depends_on_who_says_it():
    game = play(DaHua.deal(["13356"] * 4, "open-many=yes max-stake=2"), "5x2", "5x3", "5x4")
    opens = [read_move("通殺", game.calling, seat=seat) for seat in (None, 0, 1)]
    assert opens == [OpenMany(3), OpenMany(2), Action.OPEN]
    assert read_move("通杀", game.apply(3, Action.PI).calling) is Action.OPEN
    text = "game: dahua\nrules: open-many=yes\nplayers: A B C D\nA 5x2, B 5x3, C 5x4, A 通杀"
    assert replay(text).record.rounds[0].entries[-1].move == OpenMany(2)


def test_two_more_may_reverse():
    game = play(DaHua.deal(["13356"] * 3, "reverse=yes"), "4x3", "加两个反弹")
    assert game.history[-1] == (1, Reversal(6, 3))


SHORT_MATCH = "game: dahua\nrules: dudo dice=1\nplayers: A, B, C\n"
A_GOES_OUT = "A rolls 2\nB rolls 3\nC rolls 4\nA: 3x6\nB: open\n"
B_GOES_OUT = "B rolls 3\nC rolls 4\nB: 2x6\nC: open\n"


def tables(text):
    """Each round's players, starter first, after checking that the text is written back."""
    record = replay(text).record
    assert write_record(replay(write_record(record)).record) == write_record(record)
    assert totals(write_record(record)) == totals(text)
    return ["".join(r.players[r.starter :] + r.players[: r.starter]) for r in record.rounds]


def test_a_match_is_written_under_one_header():
    written = write_record(replay(sample("dudo")).record)
    assert written.startswith("format: 3\ngame: dahua\nrules: dudo\nplayers: A, B, C\n\n")
    assert [written.count(word) for word in ("game:", "rules:", "players:")] == [1, 1, 1]
    assert str(replay(written).record.rounds[1].rules) == "dudo dice-left=5,5,4"


def test_the_next_match_may_be_started_by_one_who_was_out():
    text = SHORT_MATCH + A_GOES_OUT + B_GOES_OUT + "A rolls 2\nB rolls 3\nC rolls 4\nB: 1x2\n"
    assert tables(text) == ["ABC", "BC", "BCA"]
    assert write_record(replay(text).record).count("players:") == 1


def test_newcomers_and_new_rules_wait_for_the_next_match():
    for header in ("players: A, B, C, D\n", "rules: club\n"):
        assert refusal(SHORT_MATCH + A_GOES_OUT + header + B_GOES_OUT) == (9, "header_in_match")
    text = SHORT_MATCH + A_GOES_OUT + B_GOES_OUT + "players: D, A, B, C\nD rolls 1\n"
    assert tables(text) == ["ABC", "BC", "DABC"]


def test_a_game_line_abandons_the_match():
    text = SHORT_MATCH + A_GOES_OUT + "game: dahua\nrules: dudo dice=1\n" + A_GOES_OUT
    assert tables(text) == ["ABC", "ABC"]


def test_a_void_round_gives_its_dice_back():
    text = SHORT_MATCH + A_GOES_OUT + B_GOES_OUT + "void\n" + B_GOES_OUT
    assert tables(text) == ["ABC", "BC", "BC"]
    assert totals(text) == {"A": (0, 1), "B": (1, 1), "C": (1, 0)}


@pytest.mark.parametrize(
    "line", ["A rolls 2", "A: 2", "B: 1x2\nA: open", "B: 1x2\nC: open\nA loses"]
)
def test_one_who_is_out_does_not_play(line):
    assert refusal(SHORT_MATCH + A_GOES_OUT + line) == (9 + line.count("\n"), "out_of_the_match")


def test_a_record_may_begin_in_the_middle_of_a_match():
    text = "game: dahua\nrules: dudo dice-left=1,2\nplayers: A, B\nA: 2x2\nB: open\nA loses\n"
    text += "A rolls 13356\n"
    assert [str(r.rules) for r in replay(text).record.rounds] == ["dudo dice-left=1,2", "dudo"]
    assert write_record(replay(text).record).count("rules:") == 1


@pytest.mark.parametrize(
    ("option", "order"), [("winner", "BCA"), ("next", "BCA"), ("loser", "CAB")]
)
def test_the_rules_say_who_starts(option, order):
    text = f"game: dahua\nrules: starter={option}\nplayers: A, B, C\n"
    text += f"A 4x2, B 4x3, C open, C loses\n{order[0]}: 4x2\n"
    assert tables(text) == ["ABC", order]
    assert write_record(replay(text).record).count("players:") == 1


PARTY = "game: dahua\nrules: reverse=yes open-many=yes\nplayers: A, B, C\n"


def duels(text):
    game = replay(text).games[-1]
    assert replay(write_record(replay(text).record)).games[-1].result == game.result
    return game.result and [("ABC"[d.loser], d.stake, d.count) for d in game.result.duels]


def test_a_round_called_aloud_keeps_its_reversals_and_opened_calls():
    text = PARTY + "A rolls 22346\nB rolls 15523\nC rolls 55346\n"
    text += "C: 4x5 (spoken after 2 reversals)\nB: 6x5 reverse (spoken)\nA: open 2\n"
    assert duels(text) == [("B", 4, 5), ("A", 4, 5)]
    assert write_record(replay(text).record).endswith(text.removeprefix(PARTY))


OPENED_TWO = PARTY + "A 22346\nA 4个2，B 5个3，C 6个5，A 连开两家\n"


@pytest.mark.parametrize(
    ("outcome", "expected"),
    [
        ("count 5\ncount 7", [("C", 1, 5), ("A", 1, 7)]),
        ("C喝，A喝", [("C", 1, None), ("A", 1, None)]),
        ("B loses\nA loses", [("A", 1, None), ("B", 1, None)]),
        ("count 5\nA loses", [("C", 1, 5), ("A", 1, None)]),
        ("count 6, A loses, count 3, B loses", [("A", 1, 6), ("B", 1, 3)]),
        ("count 5", None),
    ],
)
def test_each_duel_of_unseen_cups_has_its_outcome(outcome, expected):
    assert duels(OPENED_TWO + outcome) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (OPENED_TWO + "count 5\nC 13356", (7, "outcomes_missing")),
        (OPENED_TWO + "count 5\ncount 12", (7, "count_out_of_range")),
        (OPENED_TWO + "count 5\ncount 5\ncount 5", (8, "too_many_outcomes")),
        (PARTY + "A 4x3, B 6x3, C open 2\ncount 5\ncount 6", (6, "outcomes_disagree")),
        (PARTY + "A 4x3, B 6x3, C open 2\nB wins\nA loses", (6, "outcomes_disagree")),
        (PARTY + "A 8x3z, B 8x4z, C open 2\nC loses\nC loses", (6, "outcomes_disagree")),
    ],
)
def test_impossible_outcomes_of_several_duels(text, expected):
    assert refusal(text) == expected


def test_counts_that_need_more_dice_than_a_large_table_holds():
    text = "game: dahua\nrules: open-many=yes\nplayers: A B C D E F\n"
    text += "A 9x2z, B 9x3z, C 9x4z, D 9x5z, E 9x6z, F 通杀\n" + "count 6\n" * 4
    assert replay(text + "count 6").games[0].over
    assert refusal(text + "count 7") == (9, "outcomes_disagree")


@pytest.mark.parametrize("rules", ["", "shenzhen open=anyone"])
def test_two_counts_are_accepted_just_when_some_dice_give_both(rules):
    head = f"game: dahua\nrules: {rules} open-many=yes\nplayers: A B C\nA 13356\nB 22446\n"
    calls = [Call(9, 4), Call(8, 3)]
    count = DaHua.start(3, rules).rules.count
    possible = {
        tuple(
            sum(count(cup, call) for cup in [(1, 3, 3, 5, 6), (2, 2, 4, 4, 6), hand])
            for call in calls
        )
        for hand in all_hands(5, 6)
    }
    accepted = set()
    for counts in product(range(12), repeat=2):
        with suppress(ShaizhongError):
            replay(head + "A 8x3, B 9x4, C open 2\ncount {}\ncount {}".format(*counts))
            accepted.add(counts)
    assert accepted == possible


SAID_EXACT = "game: dahua\nrules: dudo dice=2\nplayers: A, B, C\nA 2x3, C 刚好\n"


@pytest.mark.parametrize("verdict", ["C loses", "C loses a die", "C输", "C少一颗"])
def test_a_wrong_exact_call_of_unseen_cups_is_settled_by_its_loser(verdict):
    replayed = replay(f"{SAID_EXACT}{verdict}\nC 1x2")
    assert replayed.games[0].result == Result(2, None, 1, None, "exact")
    assert replayed.games[1].rules.dice_left == (2, 2, 1)
    assert replay(SAID_EXACT + verdict).totals["C"].lost == 1
    assert replay(write_record(replayed.record)).games == replayed.games


def test_an_exact_call_of_unseen_cups_needs_an_outcome_that_can_be():
    assert refusal(SAID_EXACT + "C 1x2") == (5, "exact_needs_count")
    assert refusal(SAID_EXACT + "A loses") == (5, "did_not_lose")
    assert refusal(SAID_EXACT + "C loses\ncount 2") == (6, "count_makes_it_exact")
    assert refusal(SAID_EXACT + "count 2\nC loses") == (6, "did_not_lose")
    assert refusal(SAID_EXACT + "C wins") == (5, "exact_has_no_winner")


def test_a_match_is_followed_from_its_outcomes():
    text = SAID_EXACT + "共3个，C少一颗\nC: 4\nC 1x1, A 2x1, B open\nA loses a die\nA 1x1"
    assert [str(round_.rules) for round_ in replay(text).record.rounds][1:] == [
        "dudo dice=2 dice-left=2,2,1 palifico-round=yes",
        "dudo dice=2 dice-left=1,2,1 palifico-round=yes",
    ]
    assert replay(text).record.rounds[1].entries[0].dice == (4,)
