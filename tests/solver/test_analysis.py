"""Values of single positions, from a book and by a fresh solve."""

from random import Random

import pytest
from msgspec.structs import replace

from shaizhong.coach import advise, read_position
from shaizhong.games import Action, Call, DaHua, DaHuaRules
from shaizhong.solver._analysis import (
    _fresh_figures,
    book_figures,
    book_for,
    from_book,
    solve_position,
    trembling_ranges,
)
from shaizhong.solver._games import hands_of
from shaizhong.solver._position import Position
from tests.solver import brute
from tests.solver.made import book_of
from tests.support.refusal import refused

pytestmark = pytest.mark.slow


def cost(options, move):
    values = {option.move: option.value for option in options}
    return (options[0].value - values[move]) / 2


def view_after(rules, cups, *moves, starter=0):
    game = DaHua.deal(cups, rules, starter=starter)
    for move in moves:
        game = game.apply(game.turn, move)
    return game.view(game.turn)


@pytest.mark.parametrize(
    "rules", ["joker dice=1 sides=4", "opening=any dice=1 sides=3 max-stake=4"]
)
def test_values_from_a_book_are_the_brute_force_ones(rules):
    rules, rng, checked = DaHuaRules.parse(rules), Random(1), 0
    book = book_for(rules)
    for _ in range(15):
        game = DaHua.deal([[rng.randint(1, rules.sides)] for _ in range(2)], rules)
        reach = [brute.chances_of(rules, seat) for seat in (0, 1)]
        while not game.over:
            seat, view = game.turn, game.view(game.turn)
            if analysis := from_book(view):
                total = sum(reach[1 - seat].values())
                belief = {hand: part / total for hand, part in reach[1 - seat].items() if part}
                exact = brute.move_values(book.policy, game, 1 - seat, belief)
                best = max(values[view.dice] for values in exact.values())
                options = analysis.options(view.dice)
                assert analysis.other_cup == pytest.approx(belief)
                assert {move: cost(options, move) for move in view.legal_moves} == pytest.approx(
                    {move: (best - values[view.dice]) / 2 for move, values in exact.items()}
                )
                checked += 1
            policy = book.policy(view)
            (move,) = rng.choices(list(policy), policy.values())
            for hand in reach[seat]:
                reach[seat][hand] *= book.policy(replace(view, dice=hand)).get(move, 0)
            game = game.apply(seat, move)
    assert checked > 30


def test_a_books_exploitability_from_a_position_is_the_brute_force_one(solved):
    rules, found = DaHuaRules.parse("joker dice=2,1 sides=4"), []
    book, start = solved(str(rules), seconds=0), brute.first_position(rules)
    for call in start.legal_moves(0):
        game, reach = start.apply(0, call), [brute.chances_of(rules, seat) for seat in (0, 1)]
        for hand in reach[0]:
            reach[0][hand] *= book.policy(replace(start.view(0), dice=hand)).get(call, 0)
        if figures := book_figures(book, Position(book.rules, (call,))):
            conceded = sum(
                value * reach[1 - seat][hand]
                for seat in (0, 1)
                for hand, value in brute.values(book.policy, game, seat, reach[seat]).items()
            )
            assert figures.from_here == pytest.approx(conceded / 2 / sum(reach[0].values()))
            found.append(figures.from_here)
    assert max(found) > 0.01


def test_a_fresh_solve_of_the_first_call_has_the_games_value():
    views = [view_after("joker dice=1", [[face], [1]]) for face in range(1, 7)]
    values = [solve_position(view).options(view.dice)[0].value for view in views]
    assert sum(values) / 6 == pytest.approx(-7 / 327, abs=1e-3)


@pytest.mark.parametrize(
    ("rules", "cups", "calls", "best"),
    [
        ("dahua", ["23355", "23456"], [Call(10, 1, True)], Action.OPEN),
        ("fei=double", ["13356", "23555"], [Call(3, 3), Call(8, 4)], Action.OPEN),
        ("guangdong", ["11223", "23456"], [Call(14, 6)], Action.PI),
        ("shenzhen", ["22334", "23456"], [Call(12, 6), Action.PI], Action.GIVE_UP),
    ],
)
def test_absurd_calls_get_sane_answers(rules, cups, calls, best):
    view = view_after(rules, cups, *calls)
    assert from_book(view) is None
    analysis = solve_position(view, effort=0.2)
    options = analysis.options(view.dice)
    chosen = next(option for option in options if option.move == best)
    assert {option.move for option in options} == set(view.legal_moves)
    assert cost(options, best) == pytest.approx(0, abs=1e-3)
    assert chosen.win == pytest.approx(int(best is not Action.GIVE_UP), abs=1e-3)
    assert len(analysis.other_cup) == 252
    assert sum(option.probability for option in options) == pytest.approx(1)


def test_a_sure_loss_is_not_opened_after_a_line_that_the_book_never_plays():
    calls = Call(1, 2), Call(1, 3), Call(2, 5)
    view = view_after("club", ["13356", "15555"], *calls)
    options = solve_position(view, effort=0.3).options(view.dice)
    assert options[0].value > 0.7
    assert cost(options, Action.OPEN) > 0.85
    _fresh_figures.cache_clear()
    assert options == solve_position(view, effort=0.3).options(view.dice)


def test_a_call_shifts_the_belief_toward_its_face_whoever_starts():
    view = view_after("dahua", ["13356", "23555"], Call(4, 5), starter=1)
    analysis = from_book(view)
    options = analysis.options(view.dice)
    fives = sum(chance * hand.count(5) for hand, chance in analysis.other_cup.items())
    assert fives > 1.3
    assert sum(o.probability * cost(options, o.move) for o in options) < 0.01


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ([(2, Call(3, 2), {})], []),
        ([(2, Call(2, 1), {}), (3, Call(3, 2), {0: 1})], []),
        ([], [(1, Call(1, 2), {}), (2, Call(2, 1), {0: 1}), (3, Call(3, 2), {})]),
    ],
)
def test_a_book_with_an_illegal_move_is_named_and_gives_no_advice(first, second):
    rules, call = "joker dice=1 sides=2", Call(1, 2)
    book = book_of(rules, [(1, call, {0: 1, 1: 1}), *first], second)
    with refused("book_damaged") as caught:
        advise(view_after(rules, [[1], [2]], call), book=book)
    assert book.name in str(caught.value)


def test_only_the_seat_on_turn_can_be_advised():
    with refused("nothing_to_analyse"):
        solve_position(DaHua.deal(["13356", "23555"]).view(1))


@pytest.mark.parametrize(
    ("rules", "calls"),
    [
        ("dahua", "3x2, 3x4"),
        ("taiwan", "3x2, 3x3"),
        ("club", "1x5, 1x6, 2x3"),
        ("guangdong", "3x3, 4x3, 4x5"),
    ],
)
def test_a_solve_among_low_calls_settles(rules, calls):
    assert solve_position(read_position("13446", calls, rules=rules)).from_here <= 0.02


def test_a_solve_that_settles_is_the_same_at_any_effort():
    view = read_position("13446", "3x2, 3x5, 4x2")
    brief, full = (solve_position(view, effort=effort) for effort in (0.5, 1))
    assert (brief.options(view.dice), brief.from_here) == (full.options(view.dice), full.from_here)


def test_all_hands_share_a_solve_that_attends_to_the_unlikely_ones():
    views = [read_position(dice, "3x2, 4x2, 4x4") for dice in ("22444", "33333", "55566")]
    analyses = list(map(solve_position, views))
    assert len({analysis.from_here for analysis in analyses}) == 1
    every = analyses[0]
    for hand in range(len(every.hands)):
        values = {move: by_hand[0, hand] for move, by_hand in every.values.items()}
        played = sum(chance * values[move] for move, chance in every.policy(hand).items())
        assert max(values.values()) - played < 0.5


def test_the_book_gives_way_where_it_is_careless():
    view = read_position("13446", "3x6, 4x4, 4x5")
    assert book_figures(book_for(view.rules), Position.of(view)).from_here > 0.04
    assert from_book(view) is None
    assert from_book(read_position("13446", "3x6, 4x4")).from_here < 0.001


def test_a_run_of_safe_calls_is_little_sign_of_ones():
    def ones(calls):
        position = Position.of(read_position("23446", calls, rules="club"))
        belief = trembling_ranges(None, *position)[1]
        return belief @ [hand.count(1) for hand in hands_of(position.rules, 1)]

    # A fair cup has 0.83.
    assert ones("1x2, 1x3, 1x5, 1x6, 2x2, 2x4, 2x5, 3x2") < 1.3
    assert ones("1x2, 6x3, 6x5, 7x4") > ones("1x2, 1x3, 1x5, 2x4") + 0.15
