"""``shaizhong tells``."""

import pytest

from shaizhong.notation import Record, write_record
from tests.coach.test_tells import planted
from tests.support.terminal import complaint, fields, printed, run


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    rounds, folder = planted("follows").rounds, tmp_path_factory.mktemp("evenings")
    paths = [folder / "first.txt", folder / "second.txt"]
    for path, some in zip(paths, (rounds[:12], rounds[12:24]), strict=True):
        path.write_text(write_record(Record(some)), encoding="utf-8")
    return paths


@pytest.mark.slow
def test_evenings_add_up_and_a_copy_counts_once(files, tmp_path):
    copy = tmp_path / "copy.txt"
    copy.write_bytes(files[0].read_bytes())
    players = fields("tells", *files, copy)["players"]
    assert {name: each["rounds"] for name, each in players.items()} == dict.fromkeys("ABCD", 24)
    follows = players["A"]["tells"][0]
    assert (follows["habit"], follows["cost"], len(follows["evenings"])) == ("follows", None, 2)


@pytest.mark.parametrize(
    ("language", "lines"),
    [
        ("en", ["Stays on the last face: ", "█" * 20 + " 100%", "rounds in 100.", "Evening 2"]),
        ("zh-Hant", ["愛跟著叫", "高手", "每 100 局", "第 2 晚"]),
    ],
)
@pytest.mark.slow
def test_an_own_report_has_a_sentence_a_picture_a_cost_and_a_trend(files, language, lines):
    shown = printed("tells", *files, "--player", "A", "--lang", language)
    assert [line for line in lines if line not in shown] == []


def test_a_real_evening_of_one_round_is_too_little():
    record = "game: dahua\nplayers: A, B\nA rolls 13356\nA: 3x3\nB: 4x3\nA: open\ncount 4"
    assert printed("tells", "-", typed=record).count("Too little to go on") == 2


def test_a_fault_names_its_file_and_line(files, tmp_path):
    bad = tmp_path / "bad.txt"
    bad.write_text("game: dahua\nplayers: A, B\nA rolls 13357\n")
    said = complaint("tells", files[0], bad)
    assert "bad.txt" in said
    assert "line 3" in said
    assert complaint("tells", files[0], tmp_path / "lost.txt").count("lost.txt") == 1


@pytest.mark.slow
def test_after_a_game_with_shark_the_players_habits_are_shown():
    # Whenever there is a call to open it opens, and else it makes the lowest.
    typed = "open\nkeep\n3x2\n" * 100
    played = run("play", "dahua", "--bot", "shark", "--rounds", 25, "--seed", 1, typed=typed)
    assert played.exit_code == 0
    assert "Opens early: " in played.stdout
