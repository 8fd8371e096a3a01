"""Book files, and the books that are shipped."""

import pickle
import re
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from shaizhong.dice import roll
from shaizhong.games import Action, Call, DaHua, DaHuaRules
from shaizhong.solver import BadBook, Book, certify, find_book
from shaizhong.solver._book_lookup import SHIPPED
from tests.support.refusal import refused

ROOT = Path(__file__).parents[2]
FIRST_FORMAT = ROOT / "tests" / "data" / "books" / "format-1.book"
PROMISED = {"dahua": 0.002, "taiwan": 0.001, "club": 0.01, "joker": 0.004}
PROMISED |= {"guangdong": 0.02, "shenzhen": 0.004, "dudo": 0.02}


@pytest.mark.slow
@pytest.mark.parametrize("preset", PROMISED)
def test_a_shipped_book_has_the_guarantee_in_the_docs(preset):
    page = (ROOT / "docs" / "results.md").read_text("utf-8").replace("−", "-")
    row = re.search(rf"^\| `{preset}` \| ([\d.]+) \|.*?\| (\S+) to (\S+) \|", page, re.M)
    exploitability, low, high = map(float, row.groups())
    book = find_book(preset)
    found = certify(book)
    assert book.rules == DaHuaRules.parse(preset)
    assert found.value == pytest.approx(book.guarantee.value, abs=1e-9)
    assert exploitability - 1e-5 < found.exploitability <= exploitability <= PROMISED[preset]
    assert low <= found.value[0] < low + 1e-5
    assert high - 1e-5 < found.value[1] <= high


def test_the_shipped_books_are_small():
    sizes = {path.name: path.stat().st_size for path in SHIPPED.iterdir()}
    assert {path.stem for path in SHIPPED.glob("*.book")} == PROMISED.keys()
    assert max(sizes.values()) <= 12e6
    assert sum(sizes.values()) <= 40e6


@pytest.mark.parametrize("preset", PROMISED)
def test_a_book_has_legal_moves_whatever_either_seat_has_done(preset):
    book, rng = find_book(preset), Random(preset)
    for number in range(150):
        cups = [rng.choice([roll(5, rng)] * 4 + [(6, 5, 4, 3, 2)]) for _ in range(2)]
        game, strayed = DaHua.deal(cups, preset, starter=number % 2), set()
        while not game.over:
            view = game.view(game.turn)
            policy = book.policy(view)
            assert policy.keys() <= set(view.legal_moves)
            assert sum(policy.values()) == 1
            kept = view.rules.straight == "reshake" and view.rules.is_straight(view.dice)
            assert book.covers(view) == (not kept and game.turn not in strayed)
            assert book.policy(game.view(1 - game.turn)) == {}
            (move,) = rng.choices(list(policy), policy.values())
            if rng.random() < 0.2 and (move := rng.choice(view.legal_moves[:12])) not in policy:
                strayed.add(game.turn)
            game = game.apply(game.turn, move)


def test_a_book_shakes_a_straight_again_and_keeps_anything_else():
    book, start = find_book("taiwan"), DaHua.start(2, "taiwan")
    assert book.policy(start.view(0)) == {Action.ROLL: 1}
    assert book.policy(start.apply(0, Action.ROLL, "12346").view(0)) == {Action.ROLL: 1}
    assert book.policy(start.apply(0, Action.ROLL, "12344").view(0)) == {Action.KEEP: 1}


@pytest.mark.slow
def test_playing_from_a_book_needs_no_numba():
    script = (
        "import sys; from shaizhong import DaHua, solver; sys.modules['numba'] = None\n"
        "print(sum(solver.find_book().policy(DaHua.deal(['13356', '23555']).view(0)).values()))\n"
        "assert 'llvmlite' not in sys.modules"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "1.0\n"


@pytest.mark.slow
def test_the_first_format_still_opens():
    book = pickle.loads(pickle.dumps(Book.load(FIRST_FORMAT)))
    assert book.rules == DaHuaRules.parse("opening=any dice=2,1 sides=3 max-stake=4")
    assert certify(book).value == pytest.approx(book.guarantee.value, abs=1e-12)
    assert book.guarantee.exploitability < 0.01


@pytest.mark.slow
def test_any_changed_or_missing_byte_is_noticed():
    data = FIRST_FORMAT.read_bytes()
    for place in range(len(data)):
        for damaged in (data[:place], data[:place] + bytes([data[place] ^ 4]) + data[place + 1 :]):
            with pytest.raises(BadBook):
                Book(damaged)


def test_a_refusal_names_its_cause(tmp_path):
    data = FIRST_FORMAT.read_bytes()
    with refused("not_a_book"):
        Book.load(__file__)
    with refused("book_unreadable"):
        Book.load(tmp_path / "none.book")
    with refused("book_damaged"):
        Book(data + b"\n")
    with refused("book_too_new"):
        Book(data[:16] + b"\4" + data[17:])
    with refused("book_for_other_rules"):
        Book.load(FIRST_FORMAT, "dahua")


def test_a_book_refuses_a_view_that_it_is_not_for():
    book, cups = find_book("dahua"), ["13356", "23555"]
    with refused("book_for_other_rules"):
        book.policy(DaHua.deal(cups, "fei=double").view(0))
    with refused("book_is_for_two"):
        book.policy(DaHua.deal([*cups, "11111"]).view(0))
    for view in (DaHua.deal(cups).view(None), DaHua.deal(cups).heard(0, Call(4, 3)).view(1)):
        with refused("book_needs_a_seat"):
            book.policy(view)


def test_a_damaged_file_among_the_users_books_is_passed_over(user_books, caplog):
    user_books.mkdir()
    (user_books / "mine.book").write_bytes((SHIPPED / "dahua.book").read_bytes()[:-1])
    assert bytes(find_book("dahua")) == (SHIPPED / "dahua.book").read_bytes()
    assert "mine.book is damaged" in caplog.text
