"""Master at a table of two, where it plays from a book."""

from collections import Counter
from math import sqrt
from random import Random

import pytest

from shaizhong import Action, DaHua, DaHuaRules
from shaizhong.bots import get_bot
from shaizhong.bots._estimation import STRANGER, estimate
from shaizhong.bots._roster import master_exploitability
from shaizhong.bots._simulation import play_out
from shaizhong.dice import roll
from shaizhong.notation import play
from shaizhong.solver import _book_lookup, exploitability, find_book, solve

MASTER = get_bot("master")


@pytest.fixture(autouse=True)
def empty_user_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(_book_lookup, "user_folder", lambda: tmp_path)


def mixed_positions(book, rng):
    """From the book's own play: those where it mixes, and the seat's dice settle nothing."""
    while True:
        game = DaHua.deal([roll(5, rng), roll(5, rng)], starter=rng.randrange(2))
        while not game.over:
            view = game.view(game.turn)
            policy, last = book.policy(view), view.calling.last
            settled = last and view.rules.count(view.dice, last) >= last.quantity
            if max(policy.values()) < 0.8 and not settled:
                yield view, policy
            game = game.apply(game.turn, rng.choices(list(policy), list(policy.values()))[0])


def test_sampled_play_matches_the_book():
    rng, draws = Random(1), 300
    positions = mixed_positions(find_book("dahua"), Random(2))
    for view, policy in (next(positions) for _ in range(8)):
        made = Counter(MASTER.choose(view, rng) for _ in range(draws))
        assert made.keys() <= policy.keys()
        for move, chance in policy.items():
            assert abs(made[move] - draws * chance) < 4 * sqrt(draws * chance * (1 - chance)) + 2


def test_it_never_opens_a_call_that_its_own_dice_make_true():
    game = DaHua.deal(["22346", "55511"])
    views = [play(game, f"{quantity}x5").view(1) for quantity in (3, 4, 5)]
    views.append(play(DaHua.deal(["22346", "55555"]), "5x5 zhai").view(1))
    for view in views:
        assert Action.OPEN not in MASTER.policy(view)


@pytest.mark.parametrize(
    "text",
    [
        "plain dice=2 sides=2",
        "plain dice=2,1 sides=2 max-stake=4",
        "plain dice=2 sides=2 max-stake=2",
    ],
)
@pytest.mark.slow
def test_playing_on_from_a_sure_loss_keeps_the_guarantee(text, tmp_path, monkeypatch):
    # A rough book opens at a sure loss more often than a good one.
    monkeypatch.setattr(_book_lookup, "WORST_TRUSTED", 0.3)
    solve(text, target=0.3, threads=1, out=tmp_path / "rough.book")
    book, departures = find_book(text), []

    def policy(view):
        chances = MASTER.policy(view)
        departures.append(chances != book.policy(view))
        return chances

    (low, high), promised = exploitability(policy, text).value, book.guarantee.value
    assert any(departures)
    assert low >= promised[0] - 1e-5
    assert high <= promised[1] + 1e-5


def test_it_takes_up_a_book_that_the_user_solves(tmp_path):
    rules = DaHuaRules.parse("plain dice=1 sides=3")
    view = DaHua.deal(["2", "3"], rules).view(0)
    assert master_exploitability(rules) is None
    assert MASTER.policy(view) == pytest.approx(estimate(view, [STRANGER] * 2).policy)
    solve(rules, target=0.01, threads=1, out=tmp_path / "mine.book")
    assert master_exploitability(rules) == find_book(rules).guarantee.exploitability <= 0.01
    assert MASTER.policy(view) == find_book(rules).policy(view)


def test_only_rules_with_a_book_for_two_have_a_guarantee():
    shipped = find_book("dahua").guarantee.exploitability
    assert master_exploitability(DaHuaRules()) == shipped
    assert master_exploitability(DaHuaRules(open="next")) == shipped
    for rules in (DaHuaRules(to_zhai="half"), DaHuaRules(dice=(5, 5, 4))):
        assert master_exploitability(rules) is None


def test_it_shakes_a_straight_again_as_its_book_does():
    game = DaHua.start(2, "taiwan").apply(0, Action.ROLL, "12345").apply(0, Action.ROLL, "23456")
    assert find_book("taiwan").policy(game.view(0)) == {MASTER.choose(game.view(0), Random(0)): 1}


def test_it_can_take_over_from_a_person_who_left_the_book():
    rng = Random(3)
    for _ in range(20):
        game = play(DaHua.deal([roll(5, rng), roll(5, rng)]), "3x2 zhai", "3x3 zhai", "5x2")
        *_, (*_, game) = play_out(game, [MASTER, MASTER], rng)
        assert game.over
    view = play(DaHua.deal(["22346", "55511"]), "9x5", "10x2").view(0)
    assert MASTER.policy(view) == {Action.OPEN: 1}
