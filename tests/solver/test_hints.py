"""The figures that are stored for the start of a round, and for low first calls."""

import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from scripts.first_hints import PRESETS, by_book, by_solve, positions_to_store, still_valid
from shaizhong.coach import advise, explore, read_position
from shaizhong.games import Call
from shaizhong.solver import _analysis, _hints, find_book
from shaizhong.solver._analysis import solve_position, trembling_ranges
from shaizhong.solver._book_lookup import SHIPPED
from shaizhong.solver._position import Position

RESULTS = Path(__file__).parents[2] / "docs" / "results.md"


def stored(preset):
    book = find_book(preset)
    positions = positions_to_store(book.rules)
    return {position: _hints.stored_figures(book, position) for position in positions}


def test_every_book_of_one_round_has_them():
    assert {path.stem for path in SHIPPED.glob("*.book")} - {"dudo"} == set(PRESETS)


@pytest.mark.parametrize("preset", PRESETS)
def test_they_are_whole_and_as_good_as_the_docs_say(preset):
    found = stored(preset)
    assert None not in found.values()
    for position, figures in found.items():
        assert figures.values.keys() == set(position.calling.legal_moves())
        assert figures.chances.keys() <= figures.values.keys()
        assert np.max(sum(figures.chances.values())) <= 1
        assert figures.belief.sum() == pytest.approx(1)

    errors = [figures.from_here for position, figures in found.items() if position.moves]
    table = RESULTS.read_text("utf-8").partition("| First calls |")[2]
    row = re.search(rf"^\| `{preset}` \| (\d+) \| ([\d.]+) \|", table, re.M)
    assert int(row[1]) == len(errors)
    assert float(row[2]) - 1e-4 < max(errors) <= float(row[2]) <= 0.01


@pytest.mark.slow
@pytest.mark.parametrize(("preset", "call"), [("dahua", Call(4, 5)), ("guangdong", Call(4, 6))])
def test_a_position_on_the_book_has_the_books_figures(preset, call):
    book = find_book(preset)
    position = Position(book.rules, (call,))
    kept, fresh = stored(preset)[position], by_book(book, position)
    assert (kept.source, kept.from_here) == ("book", pytest.approx(fresh.from_here))
    assert kept.opened == pytest.approx(fresh.opened)
    for move, values in fresh.values.items():
        assert kept.values[move] == pytest.approx(values, abs=1e-6)


@pytest.mark.slow
def test_a_solved_position_is_worth_what_other_solves_find():
    view = read_position("13356", "4x2 zhai")
    position = Position.of(view)
    kept = stored("dahua")[position]
    again = by_solve(find_book("dahua"), position, 10, 1)
    live = solve_position(view)

    def worth(figures):
        return np.max([values[0] for values in figures.values.values()], axis=0) @ figures.reach

    assert kept.source == "solve"
    assert again.from_here <= 0.01
    for other in (again, live):
        gap = abs(worth(kept) - worth(other))
        assert gap <= 2 * max(kept.from_here, other.from_here) + 1e-3


@pytest.mark.slow
def test_a_new_book_keeps_only_the_solves_whose_belief_it_shares(solved):
    path, book = SHIPPED / f"dahua{_hints.SUFFIX}", find_book("dahua")
    assert still_valid(path, book).keys() == stored("dahua").keys()
    kept = {position.moves for position in still_valid(path, solved("dahua", seconds=0))}
    assert (Call(3, 3),) in kept  # neither book starts so
    assert not kept & {(), (Call(4, 5),)}


@pytest.mark.slow
def test_the_next_position_believes_in_the_stored_answer():
    answer = explore("3x3")
    call = max(answer.moves, key=answer.moves.get)
    book = find_book("dahua")
    figures = stored("dahua")[Position(book.rules, (Call(3, 3),))]
    callers = figures.reach * figures.chances[call]
    believed = trembling_ranges(book, book.rules, (Call(3, 3), call))[1]
    assert believed == pytest.approx(callers / callers.sum(), abs=1e-3)


@pytest.mark.slow
def test_a_first_hint_does_not_wait_for_numba():
    program = """
import sys
from shaizhong.coach import advise, read_position
print(*(advise(read_position("13356", calls)).source for calls in ("", "3x3", "4x5")))
print("numba" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.split() == ["book", "solve", "book", "False"]


@pytest.mark.slow
def test_another_book_is_not_overruled(solved):
    view = read_position("13356", "4x5")
    poor = solved("dahua", seconds=0)
    assert advise(view, book=poor).moves != advise(view).moves
    assert _hints.stored_figures(poor, Position.of(view)) is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "calls", "source"),
    [
        ("dahua", "3x3", "solve"),
        ("dahua", "4x5", "book"),
        ("shenzhen", "", "book"),
        ("shenzhen fei=plus-two", "3x5", "solve"),
        ("dudo", "", "book"),
        ("dudo", "2x3", "solve"),
    ],
)
def test_settled_advice_is_not_called_rough(rules, calls, source):
    advice = advise(read_position("23555", calls, rules=rules))
    assert advice.source == source
    assert [note.code for note in advice.notes] == ["this_round"] * (rules == "dudo")


@pytest.mark.slow
@pytest.mark.parametrize(("error", "source"), [(0.05, "solve"), (0.3, "estimate")])
def test_a_rough_solve_says_so_and_a_worse_one_gives_way(monkeypatch, error, source):
    view = read_position("23555", "3x4, 4x4, 5x4")
    rough = replace(solve_position(view), exploitability=error, from_here=error)
    monkeypatch.setattr(_analysis, "solve_position", lambda view, effort: rough)
    advice = advise(view)
    assert advice.source == source
    assert any("are rough" in str(note) for note in advice.notes) == (source == "solve")
