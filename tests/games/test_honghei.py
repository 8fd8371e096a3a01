"""Red and Black: its rules, its records and its bots. The conformance suite tests the rest."""

import json
from pathlib import Path
from random import Random

import pytest

from shaizhong import Action, Call, DaHua, HongHei, Pick
from shaizhong.bots import get_bot
from shaizhong.bots._internal import play_out
from shaizhong.games import Score
from shaizhong.notation import play, replay, write_record
from tests.support.bench import Bench
from tests.support.refusal import refused
from tests.support.terminal import complaint, printed

DATA = Path(__file__).parents[1] / "data"
HEAD = "game: honghei\nplayers: A, B\nA rolls 23356\nB rolls 11446\n"


def shaken(game, *cups):
    for seat, cup in enumerate(cups):
        game = game.apply(seat, Action.ROLL, cup)
    return game


def test_each_pick_has_its_faces_and_its_id():
    assert {str(pick): (pick.id, "".join(map(str, pick.faces))) for pick in Pick} == {
        "red": (1_000_000, "14"),
        "black": (1_000_001, "2356"),
        "big": (1_000_002, "456"),
        "small": (1_000_003, "123"),
        "odd": (1_000_004, "135"),
        "even": (1_000_005, "246"),
    }


def test_the_worked_example():
    assert json.loads(printed("replay", DATA / "records" / "honghei.txt", "--json")) == {
        "totals": (totals := {"A": {"won": 0, "lost": 1}, "B": {"won": 0, "lost": 0}}),
        "games": {"honghei": totals},
        "tallies": [
            {"game": "honghei", "unit": "stakes", "totals": totals, "matches_won": {"A": 0, "B": 0}}
        ],
    }


@pytest.mark.parametrize(
    ("cups", "losers"),
    [
        (("11444", "23456", "44444"), (2, 0)),
        (("11444", "14141", "23456"), (1, 0)),
        (("11111", "44444", "14141"), (1, 2, 0)),
    ],
)
def test_losers_are_counted_round_from_the_player_who_picked(cups, losers):
    game = shaken(HongHei.start(3, starter=1), *cups).apply(1, Pick.RED)
    assert game.losers == losers
    assert game.scores == tuple(Score(0, seat in losers) for seat in range(3))


def test_format_2_reads_to_the_same_result_for_ever():
    text = (DATA / "format-2.txt").read_text(encoding="utf-8")
    replayed = replay(text)
    assert replayed.totals == {"Lan": Score(2, 8), "小王": Score(6, 6), "Bo": Score(4, 4)}
    assert [round_.starter for round_ in replayed.record.rounds] == [0, 2, 2, 0, 0, 2, 0, 2, 0]
    assert replay(write_record(replayed.record)).record == replayed.record


@pytest.mark.parametrize(
    "line",
    ["A: 红", "A：紅色！", "A: RED", "A: I pick red", "A: hóng", "A: 我喊红的", "A red", "A红"],
)
def test_a_pick_is_read_as_people_say_it(line):
    assert replay(HEAD + line).games[0].counts == (5, 1)


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        ("A: 不要红", "unreadable_pick"),
        ("A: red black", "unreadable_pick"),
        ("A: 3x4", "unreadable_pick"),
        ("B: red", "not_their_turn"),
        ("A rolls 11111", "shaken_already"),
        ("A: red\nA rolls 11111\nB: odd", "pick_needs_rolls"),
        ("A: red\nB rolls 11", "dice_count"),
        ("A: red\nA rolls ?????\nB rolls 2\nB: odd", "unseen_dice"),
        ("A: black\nB: red", "move_after_round"),
    ],
)
def test_a_record_that_cannot_be_is_refused_at_its_line(lines, code):
    with refused(code) as error:
        replay(HEAD + lines)
    assert error.value.line == 5 + lines.count("\n")


def test_play_reads_picks():
    game = shaken(HongHei.start(2), (2, 3, 3, 5, 6), (1, 1, 4, 4, 6))
    assert play(game, "red") == play(game, "红") == game.apply(0, Pick.RED)
    with refused("unreadable_pick"):
        play(game, "3x4")
    with refused("too_long"):
        play(game, "red " * 100)


def test_no_game_takes_anothers_moves():
    with refused("move_of_another_game"):
        DaHua.deal(["13356", "23555"]).apply(0, Pick.RED)
    with refused("move_of_another_game"):
        shaken(HongHei.start(), "13356", "23555").apply(0, Call(3, 3))
    assert "no odds" in complaint("odds", "红黑单双")
    assert "no throws to score" in complaint("score", "honghei", "12345")


def test_a_table_shows_each_lift_and_hides_the_next_shake():
    bench = Bench(game="honghei")
    bench.start("23356", "11446", "13355", "2")
    bench.send("A", "say", text="红")
    (lift,) = bench.round["lifts"]
    assert lift["cups"][1] == {"player": 2, "dice": [1, 1, 4, 4, 6], "left": 1}
    assert (bench.you("A")["dice"], bench.you("B")["dice"]) == ([1, 3, 3, 5, 5], [2])
    assert bench.record("A").endswith("A: red\nA rolls 13355\nB rolls ?\n")
    bench.play("B odd")
    assert bench.tally("honghei") == {"A": (0, 1), "B": (0, 0)}


@pytest.mark.parametrize("players", [2, 4])
def test_the_odds_bot_loses_clearly_less_than_players_who_pick_at_random(players):
    rng, lost = Random(1), [0] * players
    bots = [get_bot("odds")] + [get_bot("random")] * (players - 1)
    for number in range(600):
        *_, (_, _, _, game) = play_out(HongHei.start(players, starter=number % players), bots, rng)
        for seat in game.losers:
            lost[seat] += 1
    gap = min(lost[1:]) - lost[0]
    assert gap > 3 * (min(lost[1:]) + lost[0]) ** 0.5  # three standard errors, at least
