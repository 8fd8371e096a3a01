"""Books under the options that came after the first format, and under matches for dice."""

from importlib.util import find_spec
from pathlib import Path
from random import Random

import pytest

from shaizhong.games import DaHua, DaHuaRules
from shaizhong.solver import Book, certify, find_book, solve
from shaizhong.solver._analysis import book_for
from shaizhong.solver._games import canonical_rules, hands_of
from shaizhong.solver._internal import trusted_book
from tests.mixes import random_play, random_round_rules
from tests.solver import brute
from tests.support.needs import need
from tests.support.refusal import refused

BOOKS = Path(__file__).parents[1] / "data" / "books"
DUDO_ROUND = "dudo lose=stake exact=no palifico=no"


@pytest.mark.slow
@pytest.mark.parametrize("idle", ["", "starter=winner reverse=yes open-many=yes"])
def test_a_book_with_nothing_new_has_the_first_releases_name(idle, user_books):
    solution = solve(f"opening=any dice=2,1 sides=3 max-stake=4 {idle}", target=0.05)
    assert solution.book.rules == Book.load(BOOKS / "format-1.book").rules
    assert solution.path == user_books / "dahua-opening-any-max-stake-4-dice-2-1-sides-3.book"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "rules"),
    [
        ("format-2.book", "openspiel ones=half dice=2,1 sides=3"),
        ("format-2-match.book", "dudo dice=2 sides=2"),
        ("format-3.book", "joker order=face dice=2,1 sides=3"),
    ],
)
def test_the_later_formats_still_open(file, rules):
    book = Book.load(BOOKS / file, rules)
    assert certify(book).value == pytest.approx(book.guarantee.value, abs=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules",
    [
        "opening=players dice=2,1 sides=3",
        "opening=players+2 dice=3,2 sides=2",
        "opening=steps dice=3,2 sides=2",
        "opening=any to-zhai=half+1 dice=2 sides=2",
        "joker order=face dice=2,1 sides=3",
        "plain order=face opening=players dice=2 sides=2 max-stake=2",
        f"{DUDO_ROUND} dice=2,1 sides=3 max-stake=2",
    ],
)
def test_the_new_values_are_solved_and_certified(rules):
    book = solve(rules, target=0.001).book
    assert certify(book).value == pytest.approx(brute.bracket(book.policy, book.rules), abs=1e-12)
    assert certify(book).exploitability <= 0.001
    assert bytes(find_book(rules)) == bytes(book)


@pytest.mark.slow
def test_where_the_face_counts_first_the_value_is_that_of_openspiels_own_solver():
    need(find_spec("pyspiel"), "OpenSpiel")
    import pyspiel

    game = pyspiel.load_game("liars_dice", {"dice_sides": 3, "bidding_rule": "reset-quantity"})
    theirs = pyspiel.CFRPlusSolver(game)
    for _ in range(300):
        theirs.evaluate_and_update_policy()
    policy = theirs.average_policy()
    value = pyspiel.expected_returns(game.new_initial_state(), policy, -1, True)[0]
    error = pyspiel.nash_conv(game, policy)
    low, high = solve("openspiel order=face dice=1 sides=3", target=1e-4).book.guarantee.value
    assert error < 1e-3
    assert low - error <= value <= high + error


@pytest.mark.parametrize("rules", ["joker", "dudo ones=low palifico=no"])
def test_no_shipped_book_is_used_where_the_face_counts_first(rules):
    rules = DaHuaRules.parse(f"{rules} order=face")
    assert (find_book(rules), trusted_book(rules)) == (None, None)
    with refused("book_for_other_rules"):
        find_book("joker").policy(DaHua.deal(["13356", "23555"], rules).view(0))


def test_options_that_two_players_cannot_use_find_the_same_book():
    assert find_book("club starter=next reverse=yes open-many=yes") is find_book("club") is not None


@pytest.mark.slow
def test_a_round_of_a_match_has_a_book_only_if_it_is_the_same_game():
    assert trusted_book(DaHuaRules.parse("lose=die exact=yes")) is find_book("dahua")
    for rules in ("lose=die dice-left=5,4", "guangdong lose=die"):
        assert trusted_book(DaHuaRules.parse(rules)) is None
    book = solve(f"{DUDO_ROUND} dice=2,1 sides=5", target=0.05).book
    assert bytes(find_book("dudo sides=5 dice-left=1,2", starter=1)) == bytes(book)
    assert find_book("dudo sides=5 dice-left=1,2") is None
    assert book.policy(DaHua.deal(["3", "45"], "dudo sides=5 dice-left=1,2", starter=1).view(1))


@pytest.mark.slow
def test_rules_that_share_a_book_play_alike():
    rng, of_matches = Random(0), 0
    while of_matches < 60:
        rules, players = random_round_rules(rng)
        if players > 2:
            continue
        starter = rng.randrange(2)
        same = canonical_rules(rules, starter)
        of_matches += same.lose != rules.lose
        cups = [rng.choice(list(hands_of(rules, seat))) for seat in (0, 1)]
        game = DaHua.deal(cups, rules, starter=starter)
        twin = DaHua.deal(cups[::-1] if starter else cups, same)
        for seat, move, _, after in random_play(game, rng):
            assert twin.legal_moves(seat ^ starter) == game.legal_moves(seat), rules
            game, twin = after, twin.apply(seat ^ starter, move)
        assert twin.scores == (game.scores[::-1] if starter else game.scores), rules
        assert twin.result.count == game.result.count, rules


@pytest.mark.slow
def test_a_small_round_with_pi_is_valued_in_the_dice_that_can_be_paid():
    rules = DaHuaRules.parse("lose=die max-stake=4 dice=3 dice-left=2,1 sides=3")
    book = book_for(rules)
    assert book.guarantee.value == pytest.approx(brute.bracket(book.policy, rules), abs=1e-12)
    assert book.guarantee.exploitability < 0.005
