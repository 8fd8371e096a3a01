"""Advice from the book and from fresh solves."""

from random import Random

import pytest

from shaizhong import Action, Call, DaHua
from shaizhong.coach import advise, puzzle, read_position, review
from shaizhong.solver import find_book
from tests.coach.test_reasons import is_true_of_cup, is_true_of_move
from tests.coach.test_review import duel
from tests.support.refusal import refused


def check(advice):
    view = advice.view
    assert sum(choice.probability for choice in advice.moves) == pytest.approx(1)
    assert all(is_true_of_move(r, choice, view) for choice in advice.moves for r in choice.reasons)
    assert all(is_true_of_cup(cup, view) for cup in advice.cups)
    if advice.source != "estimate" and (last := view.calling.last):
        # The picture and the reasons come from one belief.
        needed = last.quantity - view.rules.count(view.dice, last)
        if 0 < needed <= len(pictured := advice.cups[0].at_least[last.face]):
            assert advice.choice(Action.OPEN).true == pytest.approx(pictured[needed - 1], abs=3e-6)


def test_on_the_book_the_advice_is_the_books():
    book, game = find_book(""), DaHua.deal(["13356", "23555"])
    for _ in range(2):
        policy, advice = book.policy(game.view(game.turn)), advise(game.view(game.turn))
        assert advice.source == "book"
        played = {choice.move: choice.probability for choice in advice.moves if choice.probability}
        assert played == pytest.approx(policy)
        check(advice)
        game = game.apply(game.turn, max(policy, key=policy.get))


@pytest.mark.parametrize("solve", [True, False], ids=["solve", "estimate"])
@pytest.mark.parametrize(
    ("dice", "calls", "rules", "least_win"),
    [
        ("22346", "10x5", "", 1),
        ("22346", "3x2 7x1", "", 1),
        ("15666", "7x5", "", 0.7),
        ("23456", "3x5 8x5 zhai", "guangdong max-stake=1", 0.7),
        ("22346", "1x2 1x3 1x4 1x5 1x6 9x5", "club", 1),
    ],
)
def test_an_absurd_call_is_opened(dice, calls, rules, least_win, solve):
    advice = advise(read_position(dice, calls, rules=rules), solve=solve)
    assert advice.source == ("solve" if solve else "estimate")
    assert (advice.moves[0].move, advice.moves[0].cost) == (Action.OPEN, pytest.approx(0))
    assert advice.moves[0].probability > 0.95
    assert advice.moves[0].win >= least_win - 1e-6
    check(advice)


@pytest.mark.slow
@pytest.mark.parametrize("solve", [True, False], ids=["solve", "estimate"])
@pytest.mark.parametrize(
    ("dice", "calls", "honest"),
    [
        ("11555", "3x1 5x5", Call(6, 5)),
        ("66666", "3x2 3x3 3x4 3x5 3x6 4x2 4x3 4x4 4x5 4x6", Call(5, 6)),
    ],
)
def test_after_absurd_calls_one_that_the_hand_makes_true_is_raised(dice, calls, honest, solve):
    advice = advise(read_position(dice, calls), also=[honest], solve=solve)
    assert (advice.choice(Action.OPEN).probability, advice.choice(Action.OPEN).win) == (0, 0)
    assert advice.choice(honest).win > 0.4
    assert advice.choice(honest).cost < 0.08
    check(advice)


@pytest.mark.slow
def test_an_impossible_call_is_worth_a_pi_and_its_caller_gives_up():
    challenger = advise(read_position("22346", "9x5", rules="shenzhen"))
    assert (challenger.moves[0].move, challenger.moves[0].win) == (Action.PI, pytest.approx(1))
    caller = advise(read_position("22346", "9x5 pi", rules="shenzhen"))
    assert (caller.moves[0].move, caller.moves[0].value) == (Action.GIVE_UP, pytest.approx(-1))
    check(caller)


@pytest.mark.slow
def test_a_review_solves_the_costliest_looking_moves_up_to_its_limit():
    record = duel("55", "26", "1x2", "1x3", "1x5", "2x5", "open", rules="dice=2 opening=any")
    sources = [move.source for move in review(record, solves=1).moves]
    assert sources == ["estimate"] * 4 + ["solve"]
    assert {move.source for move in review(record).moves} == {"solve"}


def test_solved_figures_do_not_depend_on_the_other_cup_or_on_who_sits_first():
    def advice(cups, starter):
        game = DaHua.deal(cups, "dice=2 opening=any", starter=starter)
        game = game.apply(starter, Call(1, 4))
        return advise(game.view(game.turn)).moves

    assert advice(["44", "13"], 0) == advice(["26", "13"], 0) == advice(["31", "55"], 1)


def test_only_a_seat_with_a_legal_move_is_advised():
    game = DaHua.deal(["13356", "23555"])
    for code, view in [
        ("advice_needs_dice", game.view(None)),
        ("no_move_to_advise", game.view(1)),
        ("advice_too_early", DaHua.start(2, "taiwan").apply(0, Action.ROLL, "23456").view(0)),
    ]:
        with refused(code):
            advise(view)
    with refused("below_opening"):
        advise(game.view(0), also=[Call(1, 2)])
    with refused("book_for_other_rules"):
        advise(read_position("13356", rules="taiwan"), book=find_book(""))


@pytest.mark.slow
def test_a_puzzle_has_one_clear_answer_which_is_the_books():
    book, puzzles = find_book(""), [puzzle(seed=seed) for seed in Random(1).sample(range(999), 12)]
    for posed in puzzles:
        assert len(posed.choices) == 4
        assert list(posed.choices) == [m for m in posed.view.legal_moves if m in posed.choices]
        assert book.covers(posed.view)
        assert book.policy(posed.view)[posed.answer] >= 0.5
        costs = sorted(posed.advice.choice(move).cost for move in posed.choices)
        assert posed.advice.choice(posed.answer).cost == costs[0] <= 0.005
        assert costs[1] >= costs[0] + 0.08 - 1e-9
        check(posed.advice)
    assert {type(posed.answer) for posed in puzzles} == {Action, Call}
    assert puzzle(seed=puzzles[0].seed) == puzzles[0]


@pytest.mark.slow
def test_a_book_of_ones_own_sets_puzzles_for_two(small_book):
    assert puzzle(book=small_book, seed=1).view.rules == small_book.rules
    with refused("book_is_for_two"):
        puzzle(book=small_book, players=3)
