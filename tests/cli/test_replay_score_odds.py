"""The commands that answer one question, and the fields that scripts rely on."""

from pathlib import Path

import pytest

from tests.support.terminal import complaint, fields, printed

DATA = Path(__file__).parents[1] / "data"
STANDARD = DATA / "records" / "standard-example.txt"


def test_replay_reads_a_file_or_standard_input():
    last_call = {"loser": "A", "stake": 1, "count": 4}
    totals = {"A": {"won": 0, "lost": 1}, "B": {"won": 1, "lost": 0}}
    tally = {"game": "dahua", "unit": "stakes", "totals": totals, "matches_won": {"A": 0, "B": 0}}
    expected = {
        "totals": totals,
        "games": {"dahua": totals},
        "tallies": [tally],
        "rounds": [last_call | {"duels": [last_call | {"winner": "B"}]}],
        "matches": [],
    }
    from_windows = STANDARD.read_text("utf-8").replace("\n", "\r\n").encode("utf-16")
    assert fields("replay", STANDARD) == expected
    assert fields("replay", "-", typed=from_windows) == expected


def test_replay_gives_the_pot_and_leaves_out_an_unfinished_round():
    assert fields("replay", DATA / "records" / "chuhong-manual.txt")["pot"] == 18
    unfinished = "game: dahua\nplayers: A, B\nA rolls 13356\nB rolls ?????\nA: 3x3\n"
    assert fields("replay", "-", typed=unfinished)["rounds"] == []


@pytest.mark.parametrize(
    ("language", "lines"),
    [
        ("en", ["Lan gave up and lost 2.", "Round 3: Void", "“Willow leaves”", "holds 15"]),
        ("zh-Hans", ["Lan 投降，输 2。", "第 3 局：已作废", "柳叶儿", "15 帖"]),
        ("zh-Hant", ["Lan 投降，輸 2。", "第 3 局：已作廢", "柳葉兒", "15 帖"]),
    ],
)
def test_replay_tells_every_kind_of_line(language, lines):
    story = printed("replay", DATA / "format-1.txt", "--lang", language)
    assert [line for line in lines if line not in story] == []


def test_a_name_is_not_markup():
    record = 'game: zuilu\nplayers: B, "[red]:dog:"\nB rolls 22266'
    assert "[red]:dog:" in printed("replay", "-", typed=record).partition("Tally")[2]


@pytest.mark.parametrize("language", ["en", "zh-Hans", "zh-Hant"])
def test_a_refused_record_names_its_line(language):
    path = DATA / "records" / "refused-loop.txt"
    assert "line 10" in complaint("replay", path, "--json", "--lang", language)


def test_replay_names_a_file_or_a_limit_that_stops_it(tmp_path):
    assert "Cannot read" in complaint("replay", tmp_path / "nowhere.txt")
    assert "Cannot read" in complaint("replay", tmp_path)
    assert "10 MB" in complaint("replay", "-", typed=b"#" * 10_000_001)
    assert "limit" in complaint("replay", STANDARD, "--max-bytes", 50)


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        ("zuilu 6 6 6 6 6", ("win", "六魔降世", 5, 1)),
        ("zuilu 22266", ("lose", None, 0, 2)),
        ("醉绿 ⚁⚂⚃⚄⚅", ("void", None, 0, 0)),
        ("zuilu 3,3,3,2,5", ("contest", None, 0, 0)),
        ("zuilu 33325 --mark 7", ("contest", None, 0, 2)),
        ("chuhong 6 5 4 6", ("win", "皂羅袍", 3, 0)),
        ("chuhong 4566 --rules manual", ("win", "皂羅袍", 2, 0)),
        ("chuhong 4226 --rules manual --mark 9", ("contest", "夾十兒", 2, 0)),
    ],
)
def test_score(args, expected):
    throw = fields("score", *args.split())
    assert (throw["kind"], throw["name"], throw["won"], throw["lost"]) == expected


def test_score_draws_the_dice_and_marks_a_tentative_gloss():
    shown = printed("score", "chuhong", "1145")
    assert shown.count("●") == 1 + 1 + 4 + 5
    assert "白七兒 bái qīr, “White seven” (tentative)" in shown
    assert "Loses 1. Pass the dice." in shown


@pytest.mark.parametrize(
    ("call", "fraction"),
    [("four 3s", "211/243"), ("三个三", "1/1"), ("9x3", "0/1"), ("3个3斋", "4651/7776")],
)
def test_the_odds_of_a_call(call, fraction):
    answer = fields("odds", "dahua", "--dice", "13356", "--players", 2, "--call", call)
    ways, shakes = map(int, fraction.split("/"))
    assert (answer["fraction"], answer["probability"]) == (fraction, ways / shakes)


def test_odds_says_what_it_assumes_and_never_rounds_to_certain():
    shown = printed("odds", "dahua", "--dice", "13356", "--players", 12, "--call", "4x3")
    assert ">99.99%" in shown
    assert "one fair shake" in shown


@pytest.mark.parametrize(
    ("game", "kinds", "name"),
    [
        ("zuilu", {"win": 526, "lose": 650, "contest": 600, "void": 6000}, "群英入轂"),
        ("chuhong", {"win": 268, "lose": 156, "contest": 204, "void": 668}, "滿園春"),
    ],
)
def test_the_odds_of_the_old_games(game, kinds, name):
    assert fields("odds", game)["kinds"] == kinds
    assert name in printed("odds", game, "--names")


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("score dahua 13356", "no throws to score"),
        ("score zuilu 1234", "5 dice, not 4"),
        ("score chuhong 1237", "no 7"),
        ("score chuhong 1246 --mark 13", "9 to 12"),
        ("score poker 1", "no game “poker”"),
        ("odds dahua --dice 13356", "--call"),
        ("odds dahua --dice 13356 --call open", "not a call"),
        ("odds dahua --dice 13356 --call 3x3 --players 13", "2 to 12"),
        ("odds dahua --dice 13356 --call 3x3 --rules fei=triple", "fei cannot be"),
        ("odds zuilu --dice 13356", "--dice has no meaning"),
    ],
)
def test_bad_input_names_its_cause(args, cause):
    assert cause in complaint(*args.split())
