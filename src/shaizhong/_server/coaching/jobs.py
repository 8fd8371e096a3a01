"""The coach's jobs for the side processes. Each imports the coach only once it is there."""

import pickle

from shaizhong._server.coaching.questions import Answer, Asking, Reader
from shaizhong._server.coaching.responses import PuzzleView
from shaizhong._server.coaching.tell_responses import TellsView
from shaizhong._server.side.desk import Desk
from shaizhong._server.side.scheduler import Steps, on_thread
from shaizhong.games import DaHuaView


def hint(desk: Desk, asking: Asking, reader: Reader, view: DaHuaView) -> Steps[Answer]:
    from shaizhong._server.coaching import answers

    return answers.hint(desk, asking, reader, view)


def round_review(
    desk: Desk, asking: Asking, reader: Reader, number: int, most: int
) -> Steps[Answer]:
    from shaizhong._server.coaching import answers

    return answers.round_review(desk, asking, reader, number, most)


def evening_review(desk: Desk, asking: Asking, reader: Reader, most: int) -> Steps[Answer]:
    from shaizhong._server.coaching import answers

    return answers.evening_review(desk, asking, reader, most)


def mistakes(desk: Desk, asking: Asking, reader: Reader, most: int) -> Steps[Answer]:
    from shaizhong._server.coaching import answers

    return answers.mistakes(desk, asking, reader, most)


def read_pasted(_: Desk, text: bytes) -> Steps[tuple[bytes, list[str]]]:
    """Its rounds, pickled, and the players who can be reviewed."""
    from shaizhong._server.coaching import pasted_reading

    return on_thread(pasted_reading.read, text)


def pasted_review(
    desk: Desk, asking: Asking, rounds: bytes, player: str | None, most: int
) -> Steps[Answer]:
    from shaizhong._server.coaching import answers

    return answers.pasted_review(desk, asking, rounds, player, most)


def tells(desk: Desk, reader: Reader) -> Steps[TellsView]:
    from shaizhong._server.coaching import tell_answers

    return tell_answers.tells(desk, *reader)


def puzzle(_: Desk, rules: str, seed: int, players: int | None) -> Steps[PuzzleView]:
    from shaizhong._server.coaching.advice_views import puzzle_view
    from shaizhong.coach._internal import numbered_puzzle

    return on_thread(lambda: puzzle_view(numbered_puzzle(rules, seed, None, players, ranges=False)))


def solve(_: Desk, view: DaHuaView) -> Steps[bytes | None]:
    """The figures are pickled, since the server passes them on without importing the coach."""
    from shaizhong.coach._internal import from_solve

    figures = yield from on_thread(from_solve, view)
    return pickle.dumps(figures) if figures else None


def read_line(_: Desk, calls: str, rules: str) -> Steps[DaHuaView]:
    from shaizhong.coach._internal import read_line

    return on_thread(read_line, calls, rules)


def explore_by_book(_: Desk, view: DaHuaView) -> Steps[bytes | None]:
    from shaizhong._server.coaching import explorer_answers

    return on_thread(explorer_answers.by_book, view)


def explore_afresh(_: Desk, view: DaHuaView) -> Steps[bytes | None]:
    from shaizhong._server.coaching import explorer_answers

    return on_thread(explorer_answers.afresh, view)
