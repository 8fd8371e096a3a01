"""A stored record of each format. Never change the files or these results."""

from pathlib import Path

import pytest

from shaizhong.games import Score
from shaizhong.games._internal import UNSEEN
from shaizhong.notation import replay, write_record

DATA = Path(__file__).parents[1] / "data"
FORMAT_1 = (DATA / "format-1.txt").read_bytes()
TOTALS = {"Lan": Score(2, 5), "小王": Score(6, 5), 'Bo, #2 "Jr"': Score(2, 1)}


def test_format_1_reads_to_the_same_result():
    replayed = replay(FORMAT_1)
    *rounds, zuilu, chuhong = replayed.games
    results = [game.result and (game.result.loser, game.result.count) for game in rounds]
    assert replayed.totals == TOTALS
    assert results == [(2, 8), (0, None), None, (1, 4), (1, None)]
    assert (zuilu.over, chuhong.over, chuhong.pot) == (True, False, 15)


def test_format_1_keeps_its_marks():
    rounds = replay(FORMAT_1).record.rounds
    entries = [entry for round_ in rounds for entry in round_.entries]
    assert [number for number, round_ in enumerate(rounds) if round_.void] == [2]
    assert sum(entry.auto for entry in entries) == 3
    assert sum(entry.spoken for entry in entries) == 1
    assert sum(entry.for_order for entry in entries) == 2
    assert sum(entry.dice == UNSEEN for entry in entries) == 5


def test_format_3_reads_to_the_same_result():
    replayed = replay((DATA / "format-3.txt").read_bytes())
    assert replayed.totals == {"me": Score(0, 2), "Tom": Score(2, 1), "小王": Score(2, 1)}
    assert [round_.starter for round_ in replayed.record.rounds] == [1, 2, 1, 1, 2]
    assert [game.result.loser for game in replayed.games] == [0, 2, 1, None, 0]


@pytest.mark.parametrize("number", [1, 2, 3])
def test_every_format_is_written_again_as_the_newest(number):
    record = replay((DATA / f"format-{number}.txt").read_bytes()).record
    assert write_record(record).startswith("format: 3\n")
    assert replay(write_record(record)).record == record
