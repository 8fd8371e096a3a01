"""Whole two-player matches: solving, certifying and playing them."""

import csv
import json
from functools import cache
from itertools import product
from random import Random

import pytest

from shaizhong.bots import get_bot
from shaizhong.bots._master import book_for
from shaizhong.coach import advise
from shaizhong.dice import all_hands
from shaizhong.games import Action, Call, DaHua, DaHuaRules, Match
from shaizhong.solver import Book, Guarantee, _format, certify, exploitability, find_book, solve
from shaizhong.solver._games import State, rounds_of, steps_of
from shaizhong.solver._proof.totals import least_values
from tests.support.refusal import refused
from tests.support.terminal import complaint, printed

pytestmark = pytest.mark.slow

SMALL = "dudo dice=2 sides=3"


def best_response(book, match, seat):
    """What a perfect opponent gets from the book in ``seat``, at +1 for the match.

    It tries every move with every hand, and values each ending by the match that the referee makes
    of it. So it assumes nothing of how rounds add up.
    """

    @cache
    def value(match):
        if match.over:
            return -1 if match.winner == seat else 1
        start = match.next_round()
        mine, theirs = (all_hands(match.dice[s], match.rules.sides) for s in (1 - seat, seat))
        total = 0
        for hand, ways in mine.items():
            cups = ([other, hand] if seat == 0 else [hand, other] for other in theirs)
            games = [DaHua.deal(each, start.rules, starter=start.starter) for each in cups]
            total += ways * played(match, dict(zip(games, theirs.values(), strict=True)))
        return total / sum(mine.values()) / sum(theirs.values())

    def played(match, games):
        game = next(iter(games))
        if game.over:
            return sum(weight * value(match.after(each)) for each, weight in games.items())
        if game.turn != seat:
            return max(
                played(match, {each.apply(1 - seat, move): w for each, w in games.items()})
                for move in game.legal_moves(1 - seat)
            )
        branches = {}
        for each, weight in games.items():
            for move, chance in book.policy(each.view(seat)).items():
                branches.setdefault(move, {})[each.apply(seat, move)] = weight * chance
        return sum(played(match, branch) for branch in branches.values())

    return value(match)


@pytest.mark.parametrize("target", [0.2, 0.002])
@pytest.mark.parametrize(
    "rules",
    [
        "dudo dice=1 sides=4",
        "dudo dice=2 sides=2",
        "plain lose=die dice=2 sides=2 starter=winner",
        "lose=die dice=2,1 sides=2 starter=next",
    ],
)
def test_the_certificate_is_what_brute_force_finds(solved, rules, target):
    book, start = solved(rules, target=target), Match.start(2, rules)
    found = -best_response(book, start, 0), best_response(book, start, 1)
    assert certify(book).value == pytest.approx(found, abs=1e-6)
    assert book.guarantee.exploitability <= target


def test_a_match_of_one_die_is_its_one_round(solved):
    low, high = solved("joker lose=die dice=1", target=0.001).guarantee.value
    assert low <= -7 / 327 <= high


def test_an_opponent_who_gains_by_losing_a_round_is_allowed_for():
    rules = DaHuaRules.parse("dudo dice=2")
    # The first caller wins every round but the first, so the first is best lost.
    first = steps_of(rules)[State((2, 2), 0)].game
    rounds = {game: Guarantee((1, 1)) for game in rounds_of(rules)} | {first: Guarantee((0, 0))}
    rounds[steps_of(rules)[State((1, 1), 0)].game] = Guarantee((-1, -1))
    values = least_values(rules, rounds, 0)
    assert (values[State((2, 1), 1)], values[State((1, 2), 0)]) == (-1, 1)
    assert values[State((2, 2), 0)] == -1


def test_a_third_straight_may_change_who_starts():
    rules = DaHuaRules.parse("taiwan lose=die starter=winner")
    step = steps_of(rules)[State((5, 5), 0)]
    assert (step.after_duel[0].starter, step.after_straight[0].starter) == (1, 0)
    rounds = dict.fromkeys(rounds_of(rules), Guarantee((0.2, 0.2)))
    first, second = (least_values(rules, rounds, seat)[State((5, 5), 0)] for seat in (0, 1))
    assert -1e-3 < first + second < 0


def test_master_and_the_coach_use_it_when_a_larger_match_is_down_to_two():
    view = DaHua.deal(["13", "2"], f"{SMALL} dice-left=2,1").view(0)
    assert book_for(view) is None
    whole = solve(SMALL).book
    assert bytes(find_book(SMALL)) == bytes(whole)
    for dice in product((1, 2), repeat=2):
        start = Match(DaHuaRules.parse(SMALL), (dice[0], 0, dice[1]), starter=2).next_round()
        view = DaHua.deal([[3] * held for held in dice], start.rules, starter=1).view(1)
        assert book_for(view).policy(view) == whole.policy(view)
        assert get_bot("master").choose(view, Random(0)) in whole.policy(view)
        assert advise(view).source == advise(view, book=whole).source == "book"


def test_a_matchs_book_is_for_its_own_order_of_starting():
    solve(SMALL, target=0.1)
    assert find_book(f"{SMALL} exact=no open=anyone") is not None
    assert find_book(f"{SMALL} starter=winner") is None
    assert "no book" in complaint("certify", "--rules", "lose=die").lower()


def test_a_stopped_solve_of_a_match_carries_on(tmp_path):
    out = tmp_path / "match.book"
    stopped = solve(SMALL, target=0, seconds=0, out=out)
    resumed = solve(SMALL, target=0, seconds=0, out=out)
    assert resumed.iterations == stopped.iterations
    assert solve(SMALL, target=0.001, out=out).book.guarantee.exploitability <= 0.001
    with refused("holds_other_rules"):
        solve("dudo dice=1", out=out)


def test_a_match_with_pi_is_refused():
    for command in ("solve", "certify"):
        assert "max-stake=1" in complaint(command, "--rules", "dudo max-stake=2")


@pytest.mark.parametrize("stage", ["", "dice-left=1,1", "dice-left=5,4"])
def test_with_exact_calls_for_two_nothing_is_solved_and_no_book_is_used(stage):
    rules = DaHuaRules.parse(f"dudo exact=always {stage}")
    for command in ("solve", "certify"):
        assert "may say exact" in complaint(command, "--rules", str(rules))
    with refused("exact_for_two"):
        exploitability(pytest.fail, rules)
    game = DaHua.deal([[3] * held for held in rules.dice_per_seat(2)], rules)
    view = game.apply(0, Call(1, 3)).view(1)
    assert (find_book(rules), book_for(view)) == (None, None)
    with refused("book_for_other_rules"):
        find_book("dudo").policy(view)
    advice = advise(view)
    assert advice.source == "estimate"
    assert Action.EXACT in [each.move for each in advice.moves]


def test_a_matchs_book_must_hold_each_of_its_rounds(solved):
    book = solved(SMALL, target=0.1)
    parts = [bytes(round_) for round_ in book._rounds.values()]
    for wrong in (parts[1:], [parts[1], *parts[1:]], [bytes(book), *parts[1:]]):
        with refused("book_damaged"):
            Book(_format.encode_match(book.rules, wrong, (0, 0)))
    boasting = Book(_format.encode_match(book.rules, parts, (0, 0)))
    assert certify(boasting).value == pytest.approx(book.guarantee.value)


def test_the_commands_speak_of_matches_and_log_the_curve(tmp_path):
    log = tmp_path / "curve.csv"
    solved = json.loads(
        printed("solve", "--rules", SMALL, "--target", 0.001, "--log", log, "--json")
    )
    with log.open(newline="") as file:
        curve = [float(row["exploitability"]) for row in csv.DictReader(file)]
    assert curve[0] > curve[-1] == pytest.approx(solved["exploitability"], abs=2e-4)
    assert json.loads(printed("certify", "--rules", SMALL, "--json"))["value"] == pytest.approx(
        solved["value"]
    )
    assert "of matches" in printed("certify", solved["out"])
    log.write_text("my notes")
    assert "left alone" in complaint("solve", "--rules", SMALL, "--log", log)
    assert log.read_text() == "my notes"


def test_a_rough_book_is_used_only_if_it_is_named():
    rules = "fei=double"
    assert "pass over" in printed("solve", "--rules", rules, "--seconds", 0)
    book, view = find_book(rules), DaHua.deal(["13356", "23555"], rules).view(0)
    assert book.guarantee.exploitability > 0.05
    assert book_for(view) is None
    assert advise(view, solve=False).source == "estimate"
    assert advise(view, book=book).source == "book"
