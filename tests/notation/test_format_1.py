"""A record in the first format, with every kind of line. Never change the file or these results."""

from pathlib import Path

from shaizhong.games import UNSEEN, Score
from shaizhong.notation import replay, write_record

FIXTURE = (Path(__file__).parents[1] / "data" / "format-1.txt").read_bytes()
TOTALS = {"Lan": Score(2, 5), "小王": Score(6, 5), 'Bo, #2 "Jr"': Score(2, 1)}


def test_it_reads_to_the_same_result():
    replayed = replay(FIXTURE)
    *rounds, zuilu, chuhong = replayed.games
    results = [game.result and (game.result.loser, game.result.count) for game in rounds]
    assert replayed.totals == TOTALS
    assert results == [(2, 8), (0, None), None, (1, 4), (1, None)]
    assert (zuilu.over, chuhong.over, chuhong.pot) == (True, False, 15)


def test_its_marks_are_kept():
    rounds = replay(FIXTURE).record.rounds
    entries = [entry for round_ in rounds for entry in round_.entries]
    assert [number for number, round_ in enumerate(rounds) if round_.void] == [2]
    assert sum(entry.auto for entry in entries) == 3
    assert sum(entry.spoken for entry in entries) == 1
    assert sum(entry.for_order for entry in entries) == 2
    assert sum(entry.dice == UNSEEN for entry in entries) == 5


def test_it_can_be_written_again():
    record = replay(FIXTURE).record
    assert replay(write_record(record)).record == record
