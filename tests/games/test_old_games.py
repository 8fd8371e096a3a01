"""Zui Lü and Chu Hong against their tables and their rules."""

import csv
from pathlib import Path

import pytest

from shaizhong.dice import all_hands
from shaizhong.errors import IllegalMove, OutOfTurn
from shaizhong.games import Action, ChuHong, ChuHongRules, Mark, ZuiLu, ZuiLuRules


def table(game):
    text = (Path(__file__).parents[1] / "data/tables" / f"{game}.tsv").read_text(encoding="utf-8")
    return list(csv.DictReader(text.splitlines(), delimiter="\t"))


def thrown(game, throws):
    for dice in throws.split():
        game = game.throw(dice)
    return game


def tally(game):
    return [(score.won, score.lost) for score in game.scores]


def check_row(throw, row):
    assert throw.kind == row["kind"]
    assert str(throw.points or "") == row["points"]
    assert (throw.name.traditional if throw.name else "") == row["name"]
    if name := throw.name:
        assert len(name.simplified) == len(name.traditional)
        assert len(name.pinyin.split()) == len(name.traditional.replace("兒", ""))
        assert name.gloss


def test_the_tables_list_every_throw():
    assert [len(table(game)) for game in ("zuilu", "chuhong")] == [252, 126]
    assert [len(all_hands(dice)) for dice in (5, 4)] == [252, 126]


@pytest.mark.parametrize("row", table("zuilu"), ids=lambda row: row["dice"])
def test_zuilu_table(row):
    throw = ZuiLuRules().score(row["dice"][::-1])
    check_row(throw, row)
    assert (throw.won, throw.lost) == (int(row["won"]), int(row["lost"]))


@pytest.mark.parametrize("row", table("chuhong"), ids=lambda row: row["dice"])
def test_chuhong_table(row):
    for reading in ("modern", "manual"):
        throw = ChuHongRules(reading=reading).score(row["dice"][::-1])
        check_row(throw, row)
        assert (throw.won, throw.lost) == (max(int(row[reading]), 0), max(-int(row[reading]), 0))


@pytest.mark.parametrize(
    ("throws", "scores"),
    [
        ("22214", [(0, 0), (0, 0)]),
        ("22214 11145", [(0, 0), (1, 0)]),
        ("22214 33312", [(0, 0), (0, 1)]),
        ("22214 11123", [(0, 0), (0, 2)]),
        # One's own contest throw is never the mark.
        ("22214 23456 11145", [(0, 0), (0, 0)]),
        ("23456 22214 11145 23456 11124", [(2, 0), (0, 0)]),
        ("66666 66633 33366", [(7, 4), (0, 0)]),
    ],
)
def test_zuilu_contests_and_repeat_throws(throws, scores):
    assert tally(thrown(ZuiLu.start(), throws)) == scores


@pytest.mark.parametrize(
    ("reading", "throws", "scores", "turn", "mark"),
    [
        ("modern", "1235", [(0, 0), (0, 0)], 0, None),
        ("modern", "4444", [(6, 0), (0, 0)], 1, None),
        ("modern", "4225 4126", [(0, 0), (1, 0)], 0, Mark(1, 9)),
        ("modern", "4225 1122 4336", [(2, 0), (2, 0)], 1, Mark(0, 12)),
        ("modern", "4226 4225", [(0, 0), (0, 1)], 0, Mark(1, 9)),
        ("modern", "4225 4333", [(0, 0), (0, 4)], 0, Mark(0, 9)),
        ("manual", "1235", [(0, 0), (0, 0)], 1, None),
        ("manual", "4444", [(6, 0), (0, 0)], 0, None),
        ("manual", "4225 1235", [(0, 0), (0, 0)], 1, Mark(0, 9)),
        ("manual", "4225 4226", [(0, 0), (2, 0)], 0, None),
        ("manual", "4225 4336", [(0, 0), (1, 0)], 0, None),
        ("manual", "4225 4126", [(0, 0), (1, 0)], 0, None),
        ("manual", "4226 4225", [(0, 0), (0, 2)], 0, None),
        ("manual", "4336 4225", [(0, 0), (0, 1)], 0, None),
        ("manual", "4225 1144 1144", [(0, 0), (7, 0)], 1, None),
        ("manual", "4225 4255", [(0, 0), (4, 0)], 1, None),
        ("manual", "4225 1124", [(0, 0), (0, 4)], 0, None),
        ("manual", "4225 4333", [(0, 1), (0, 4)], 0, None),
        ("manual", "4226 4333", [(0, 0), (0, 4)], 0, None),
    ],
)
def test_chuhong_readings(reading, throws, scores, turn, mark):
    game = thrown(ChuHong.start(2, reading), throws)
    assert (tally(game), game.turn, game.mark) == (scores, turn, mark)


def test_a_win_takes_at_most_the_pot_and_an_empty_pot_ends_the_game():
    game = ChuHong.start(2, "manual ante=2").throw("4444")
    assert (tally(game), game.pot, game.over) == ([(4, 0), (0, 0)], 0, True)
    with pytest.raises(IllegalMove, match="game is over"):
        game.throw("1122")


def test_a_mark_set_in_the_last_turn_goes_unanswered():
    game = thrown(ChuHong.start(2, "manual turns=1"), "1235 1122 4225")
    assert (game.over, game.view(0).lap, game.view(0).mark) == (True, 1, None)


def test_only_the_seat_on_turn_throws():
    with pytest.raises(OutOfTurn):
        ZuiLu.start().apply(1, Action.ROLL, "12345")


@pytest.mark.parametrize(
    ("game", "throws", "order"),
    [
        (ZuiLu, "6 3 1 4 2 1", [2, 3, 1, 0]),
        # Ties on 1 and on 6 throw again among themselves.
        (ZuiLu, "1 6 1 6 6 2 2 2 5 1", [2, 0, 3, 1]),
        (ChuHong, "1 4 2 3 5 5 4 2 4", [1, 3, 2, 0]),
        (ChuHong, "4 4 4 4 1 2 4 4 3 4 4 1", [3, 2, 0, 1]),
    ],
)
def test_the_throw_for_order(game, throws, order):
    game = thrown(game.start(4, throw_for_order=True), throws)
    assert game.view(None).order == tuple((seat,) for seat in order)
    assert (game.ordering, game.turn) == (False, order[0])
