"""Records written from memory: unknown cups, reported outcomes, several moves to a line."""

import json
from itertools import product

import pytest
from click.testing import CliRunner

from shaizhong import ShaizhongError
from shaizhong._cli.commands.replay import replay_command as command
from shaizhong.coach import review
from shaizhong.games import Action, DaHua
from shaizhong.games._internal import UNSEEN
from shaizhong.notation import read_move, replay, write_record
from shaizhong.notation._internal import as_seen
from tests.notation.test_records import RECORDS, refusal, sample

HEAD = "game: dahua\nplayers: 我, 阿明, Ming\n"
# 我 holds three toward the call, so the count is from 3 to 13.
OPENED = HEAD + "我 rolls 13356\n我: 6x3\n阿明: open\n"
PI = "game: dahua\nrules: max-stake=4\nplayers: 我, 阿明\n我 13356\n我: 6x3\n"


def results(text):
    """Each round's (loser, stake, count), which must also survive being written."""
    replayed = replay(text)
    assert replay(write_record(replayed.record)).record == replayed.record
    assert replay(replayed.record).games == replayed.games
    return [g.result and (g.result.loser, g.result.stake, g.result.count) for g in replayed.games]


def moves(text):
    entries = [entry for round_ in replay(text).record.rounds for entry in round_.entries]
    return [(entry.seat, str(entry.move)) for entry in entries if entry.move is not Action.ROLL]


def test_every_seat_has_a_roll_that_is_whole_or_unseen():
    replayed = replay(sample("real-evening"))
    rolls = [e for e in replayed.record.rounds[2].entries if e.move is Action.ROLL]
    assert [(e.seat, e.dice, e.known) for e in rolls] == [
        (0, (1, 1, 2, 5, 5), ()),
        (2, UNSEEN, (5, 5)),
        (1, UNSEEN, ()),
    ]
    assert replayed.games[2].view(None).cups == ((1, 1, 2, 5, 5), UNSEEN, UNSEEN)


@pytest.mark.parametrize(
    "line",
    [
        "count 7",
        "Count: 7.",
        "total 7",
        "the count was seven",
        "there were 7",
        "7 in all",
        "count=7",
        "共7个",
        "共７個。",
        "一共七个",
        "總共有7顆",
        "总数：7",
        "共7",
        "结果7个",
        "開出7個",
        "有7个",
        "共7个，阿明喝",
        "阿明输了\ncount 7",
    ],
)
def test_a_count(line):
    assert results(OPENED + line) == [(1, 1, 7)]


@pytest.mark.parametrize(
    "line",
    [
        "阿明喝",
        "阿明输",
        "阿明輸了",
        "阿明：喝",
        "阿明喝酒",
        "阿明喝一杯！",
        "阿明罚酒",
        "阿明飲",
        "阿明输了，喝",
        "阿明 loses",
        "阿明 LOST 1",
        "阿明 drinks",
        '"阿明" loses',
        "我赢",
        "我贏了",
        "我 wins # at last",
    ],
)
def test_a_loser(line):
    assert results(OPENED + line) == [(1, 1, None)]


@pytest.mark.parametrize(
    "line",
    [
        "我4个3，阿明5个3，Ming开，共5个",
        "我4个3 阿明5个3 Ming open 共5个 Ming喝",
        "我4个3阿明5个3、ming：开。count 5",
        '我: 4x3; "阿明": ok, five 3s; Ming opens, count 5  # 我开',
        "我：13356，我4个3 → 阿明加一\nMing：开，我不信\n共5个",
    ],
)
def test_several_moves_on_a_line(line):
    assert moves(HEAD + line) == [(0, "4x3"), (1, "5x3"), (2, "open")]
    assert results(HEAD + line) == [(2, 1, 5)]


def test_an_outcome_after_a_pi():
    assert results(PI + "阿明劈，我劈\n阿明开\n我输") == [(0, 4, None)]
    assert results(PI + "阿明劈，我开，共6个") == [(1, 2, 6)]
    assert results(PI + "阿明劈，我认输，我喝") == [(0, 1, None)]


def test_a_line_that_was_one_move_in_format_1_still_is():
    rolled = PI.replace("我 13356", "我 rolls 13356\n阿明 rolls 22446")
    assert results(rolled + "阿明：劈，我劈你\n我：开") == [(0, 2, 3)]
    assert moves(rolled + "阿明：劈，我劈你")[1:] == [(1, "pi")]
    assert results(rolled + "阿明劈，我劈\n阿明开") == [(0, 4, 3)]
    assert moves(rolled + "阿明: 74???")[-1] == (1, "7x4")
    assert moves(rolled + "阿明: 66???")[-1] == (1, "6x6")
    assert moves(rolled.replace("22446", "?????") + "阿明: 66???")[-1] == (1, "6x6")
    straight = "game: dahua\nrules: club\nplayers: A, B\nA rolls 23456\nB rolls 22446\nA: 34???\n"
    assert moves(straight + "B: open") == [(0, "3x4"), (1, "open")]
    assert moves(straight + "A: 3x3") == [(0, "3x3")]


@pytest.mark.parametrize("line", ["我：13356", "我 13356", "我13356", "我: 1 3 3 5 6", "我 ⚀⚂⚂⚄⚅"])
def test_bare_dice(line):
    assert replay(HEAD + line).record.rounds[0].entries[0].dice == (1, 3, 3, 5, 6)


@pytest.mark.parametrize("line", ["我：33？？？", "我 33???", "我 rolls 3 ? 3 ? ?", "我摇了??33?"])
def test_partly_known_dice(line):
    [entry] = replay(HEAD + line).record.rounds[0].entries
    assert (entry.dice, entry.known) == (UNSEEN, (3, 3))


@pytest.mark.parametrize(
    ("rules", "number", "calls"),
    [("dice=2", "45", ["4x5"]), ("dice=4", "114", ["11x4"]), ("dice=3", "114", [])],
)
def test_a_bare_number_that_reads_as_a_call_stays_one(rules, number, calls):
    assert [move for _, move in moves(f"{HEAD}rules: {rules}\n我 {number}")] == calls


def test_rounds_with_no_rolls_lines():
    known = "我 13356\n阿明 22446\nMing 22446\n我4个3，阿明开\n"
    text = HEAD + known + "我4个2，阿明开，阿明喝\n阿明4个6，Ming开，共2个\n阿明4个6"
    assert results(text) == [(0, 1, 3), (1, 1, None), (1, 1, 2), None]


def test_players_named_like_an_outcome():
    text = "game: dahua\nplayers: Count, 共\nCount 13356\nCount 34\n共 44\nCount opens\ncount 4"
    assert results(text) == [(0, 1, 4)]


def test_the_example_may_stop_anywhere():
    lines, whole = sample("real-evening").splitlines(), results(sample("real-evening"))
    for end in range(4, len(lines)):
        finished = sum(line in ("共5个", "阿明喝") for line in lines[:end])
        assert list(filter(None, results("\n".join(lines[:end])))) == whole[:finished]


def test_a_record_may_stop_before_the_outcome():
    assert results(OPENED) == [None]
    assert results(OPENED + "void\n我 22446") == [None, None]


@pytest.mark.parametrize(
    ("text", "line", "code"),
    [
        (OPENED + "我 22446", 6, "outcome_missing"),
        (OPENED + "我: 4x4", 6, "outcome_missing"),
        (OPENED + "players: A, B", 6, "outcome_missing"),
        (OPENED + "count 2", 6, "count_out_of_range"),
        (OPENED + "count 14", 6, "count_out_of_range"),
        (OPENED + "count 6\ncount 7", 7, "count_is_known"),
        (OPENED + "count 6\n我喝", 7, "did_not_lose"),
        (OPENED + "我喝\ncount 6", 7, "count_against_loser"),
        (OPENED + "Ming loses", 6, "not_in_the_duel"),
        (OPENED + "Ming wins", 6, "not_in_the_duel"),
        (OPENED + "我喝两杯", 6, "other_stake"),
        (OPENED + "Bo: loses", 6, "unknown_player"),
        (OPENED + "我不喝", 6, "unreadable_line"),
        (HEAD + "count 6", 3, "outcome_too_early"),
        (HEAD + "我4个3，阿明喝", 3, "outcome_too_early"),
        (HEAD + "我4个3，Ming5个3", 3, "not_their_turn"),
        (HEAD + "我4个3，阿明5个9", 3, "no_such_face"),
        (HEAD + "我 1335", 3, "dice_count"),
        (HEAD + "我 rolls 33??", 3, "dice_count"),
        (HEAD + "我 rolls 37???", 3, "no_such_face"),
        (HEAD + "我4个3\n阿明 55???", 4, "rolls_in_round"),
        (HEAD + "我 11133\n我4个3，阿明开，我喝", 4, "did_not_lose"),
        (HEAD + "rules: club\n我 33???\n我 13356", 5, "not_a_straight"),
        (HEAD + "rules: dice=2 sides=3\n我 rolls 5?", 4, "no_such_face"),
        (PI + "阿明劈，我认输\ncount 6", 7, "nothing_counted"),
        (PI + "阿明劈，我认输\n阿明喝", 7, "did_not_lose"),
        (PI.replace("我: 6x3", "阿明 22446\n我6个3，阿明开，共4个"), 6, "count_is_known"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isidentifier() else "",
)
def test_a_refusal(text, line, code):
    assert refusal(text) == (line, code)


def accepted(text):
    try:
        replay(text)
    except ShaizhongError:
        return False
    return True


@pytest.mark.parametrize("rules", ["dahua", "shenzhen", "guangdong", "plain", "straight=zero"])
@pytest.mark.parametrize("known", ["333", "113", "2345", "345"])
def test_an_outcome_is_refused_exactly_when_no_dice_give_it(rules, known):
    for said in ("5x3", "4x1"):
        call = read_move(said, DaHua.start(2, rules).calling)
        rests = map("".join, product("123456", repeat=5 - len(known)))
        games = (DaHua.deal(["13466", known + rest], rules).apply(0, call) for rest in rests)
        possible = [game.apply(1, Action.OPEN).result for game in games]
        text = f"game: dahua\nrules: {rules}\nplayers: A, B\nA 13466\nB {known:?<5}\n"
        text += f"A {said}, B open\n"
        assert {n for n in range(12) if accepted(f"{text}count {n}")} == {r.count for r in possible}
        losers = {seat for seat, name in enumerate("AB") if accepted(f"{text}{name} loses")}
        assert losers == {result.loser for result in possible}


def test_a_third_shake_that_was_played_on_was_no_straight():
    start = "game: dahua\nrules: club wild=never\nplayers: A, B\nA 22334\nB 23456\n"
    rest = "B 2345?\nA 1x6, B open, count 1"
    assert results(start + rest) == [(1, 1, 1)]
    assert refusal(start + "B 23456\n" + rest) == (8, "count_is_known")


def test_partly_known_dice_are_as_secret_as_whole_ones():
    [round_] = replay(HEAD + "我 33???\n我4个3").record.rounds
    assert [as_seen(round_, seat).entries[0].known for seat in (0, 1)] == [(3, 3), ()]


def test_replay_tells_of_a_round_with_no_count():
    path = str(RECORDS / "real-evening.txt")
    fields = json.loads(CliRunner().invoke(command, [path, "--json"]).output)
    assert [round_["count"] for round_ in fields["rounds"]] == [5, None, 7]
    assert "小王 opened. 阿明 lost 1.\n" in CliRunner().invoke(command, [path]).output
    assert "does not say how" in CliRunner().invoke(command, ["-"], input=OPENED).output


def test_a_review_judges_the_moves_whose_dice_are_known():
    reviewed = review(sample("real-evening"))
    assert [(move.player, move.round) for move in reviewed.moves] == [
        ("我", n) for n in (1, 1, 2, 3)
    ]
    assert [move.why for move in reviewed.skipped] == ["unseen"] * 8
