"""The coach's jobs for the side processes. Each imports the coach only once it is there."""

import pickle
from collections.abc import Sequence
from typing import Final, NamedTuple

from shaizhong._server.coaching.questions import Answer, Asking
from shaizhong._server.coaching.responses import PuzzleView
from shaizhong._server.coaching.seen_rounds import NumberedRounds, seen_rounds
from shaizhong._server.coaching.tell_responses import TellsView
from shaizhong._server.side.desk import Desk
from shaizhong._server.side.scheduler import Steps, on_thread
from shaizhong._table import Refused, Table
from shaizhong.games import DaHuaView

#: A hint learns the players from at least this many of the latest rounds, and fewer than twice as
#: many. The first of them moves in steps, so that what was learned can be built on.
_ROUNDS_LEARNED: Final = 60


class Reader(NamedTuple):
    """Who asks about a table."""

    table: Table
    token_hash: str | None

    @property
    def name(self) -> str | None:
        holder = self.table.holder(self.token_hash)
        return holder.name if holder else None

    @property
    def bots(self) -> dict[str, str]:
        """The kind of each bot, by its name."""
        return {player.name: player.bot for player in self.table.players.values() if player.bot}

    def rounds_from(self, desk: Desk, first: int) -> Steps[NumberedRounds]:
        return seen_rounds(desk, *self, range(max(1, first), self.table.first_unfinished))


def hint(
    desk: Desk, asking: Asking, reader: Reader, view: DaHuaView, players: Sequence[int]
) -> Steps[Answer]:
    from shaizhong._server.coaching import answers

    seated = [reader.table.players[player] for player in players]
    names, bots = [each.name for each in seated], [each.bot for each in seated]
    steps = (reader.table.first_unfinished - 1) // _ROUNDS_LEARNED - 1
    past = reader.rounds_from(desk, 1 + steps * _ROUNDS_LEARNED)
    return answers.hint(desk, asking, view, names, bots, past)


def round_review(
    desk: Desk, asking: Asking, reader: Reader, number: int, most: int
) -> Steps[Answer]:
    from shaizhong._server.coaching import answers

    if not (rounds := (yield from seen_rounds(desk, *reader, range(number, number + 1)))):
        raise Refused("round_not_reviewable")
    return (yield from answers.round_review(desk, asking, rounds, reader.name, most, reader.bots))


def evening_review(desk: Desk, asking: Asking, reader: Reader, most: int) -> Steps[Answer]:
    from shaizhong._server.coaching import answers

    first = max(reader.table.evening.first_round, reader.table.first_unfinished - most)
    rounds = yield from reader.rounds_from(desk, first)
    return (yield from answers.evening_review(desk, asking, rounds, reader.name, most, reader.bots))


def mistakes(desk: Desk, asking: Asking, reader: Reader, most: int) -> Steps[Answer]:
    from shaizhong._server.coaching import answers

    rounds = yield from reader.rounds_from(desk, reader.table.first_unfinished - most)
    return (yield from answers.mistakes(desk, asking, rounds, reader.name, most, reader.bots))


def read_pasted(_: Desk, text: bytes) -> Steps[tuple[bytes, list[str]]]:
    """Its rounds, pickled, and the players who can be reviewed."""
    from shaizhong._server.coaching import pasted_reading

    return on_thread(pasted_reading.read, text)


def pasted_review(
    desk: Desk, asking: Asking, rounds: bytes, player: str | None, most: int
) -> Steps[Answer]:
    from shaizhong._server.coaching import answers

    return answers.evening_review(desk, asking, pickle.loads(rounds), player, most, {})


def tells(desk: Desk, reader: Reader) -> Steps[TellsView]:
    from shaizhong._server.coaching import tell_answers

    return tell_answers.tells(desk, *reader)


def puzzle(_: Desk, rules: str, seed: int, players: int | None) -> Steps[PuzzleView]:
    from shaizhong._server.coaching.advice_views import puzzle_view
    from shaizhong.coach import puzzle

    return on_thread(lambda: puzzle_view(puzzle(rules, seed=seed, players=players)))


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
