"""Jobs for puzzles: the numbered ones, and those made from a player's own mistakes."""

from itertools import islice

from msgspec import Struct

from shaizhong._server.coaching.advice import write_answer
from shaizhong._server.coaching.reviews import COSTLIEST, judge, latest_cases
from shaizhong._server.coaching.solves import Solved
from shaizhong._table import Table
from shaizhong.coach import Advice, puzzle
from shaizhong.coach._internal import Puzzle, mistakes_in


class PuzzleView(Struct, frozen=True):
    """All that the page needs to pose a puzzle, mark it and explain it, with no more asking."""

    seed: int
    #: As they were asked for, and so without the stage of a match.
    rules: str
    topic: str
    difficulty: int
    choices: list[str]
    answer: str
    advice: Advice


class MistakeView(Struct, frozen=True):
    puzzle: PuzzleView
    round: int
    names: list[str]
    #: By seat, the kind of each bot.
    bots: list[str | None]
    played: str


def numbered(
    rules: str, seed: int, players: int | None, rating: int | None = None, topic: str | None = None
) -> str:
    posed = puzzle(rules, seed=seed, players=players, rating=rating, topic=topic)
    return write_answer(_puzzle_view(posed, rules))


def from_mistakes(solved: Solved, table: Table, token_hash: str | None, most: int) -> str:
    """From the costliest of the asker's last ``most`` moves. A watcher has none."""
    cases = latest_cases(table, token_hash, 1, most) if table.holder(token_hash) else []
    moves = judge(table.code, solved, cases)
    bots, found = {each.name: each.bot for each in table.players.values()}, []
    for posed in islice(mistakes_in(moves), COSTLIEST):
        made = posed.mistake
        assert made
        names = list(made.names)
        kinds = list(map(bots.get, names))
        view = _puzzle_view(posed, str(posed.view.rules.at_match_start()))
        found.append(MistakeView(view, made.round, names, kinds, str(made.move)))
    return write_answer({"mistakes": found, "pending": False})


def _puzzle_view(posed: Puzzle, rules: str) -> PuzzleView:
    return PuzzleView(
        seed=posed.seed,
        rules=rules,
        topic=posed.topic,
        difficulty=posed.difficulty,
        choices=list(map(str, posed.choices)),
        answer=str(posed.answer),
        advice=posed.advice,
    )
