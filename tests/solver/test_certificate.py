"""The certificate, against best responses that were worked out in other ways."""

from dataclasses import replace
from importlib.util import find_spec
from random import Random

import pytest

from shaizhong.errors import BadRules
from shaizhong.games import Action, Call, DaHua, DaHuaRules
from shaizhong.solver import Book, _format, certify, exploitability
from shaizhong.solver._games import hands_of
from tests.solver import brute
from tests.solver.made import book_of
from tests.support.needs import need
from tests.support.refusal import refused

pytestmark = pytest.mark.slow

SMALL_CUPS = [(1, 2), (1, 3), (1, 4), ((2, 1), 2), ((1, 2), 2), ((1, 2), 3), (2, 2), (2, 3)]
#: Matches have their own tests.
OF_MATCHES = ("lose", "exact", "palifico", *DaHuaRules._MATCH_STATE)
CHOICES = {name: each for name, each in DaHuaRules._choices().items() if name not in OF_MATCHES}
FIVE_DICE_ONLY = {"straight": "plain", "five_bonus": False}


def small_rules(seed, cups=SMALL_CUPS):
    rng = Random(seed)
    while True:
        options = {name: rng.choice(values) for name, values in CHOICES.items()}
        options["dice"], options["sides"] = rng.choice(cups)
        options["wild"] = rng.choice([options["wild"], "until-zhai"])
        try:
            return DaHuaRules(**options | FIVE_DICE_ONLY)
        except BadRules:
            continue


@pytest.mark.parametrize("seed", range(40))
def test_a_books_certificate_is_the_brute_force_best_response(seed, solved):
    rules = small_rules(seed)
    book = solved(rules, target=Random(seed).choice([0.2, 0.02]))
    assert certify(book).value == pytest.approx(brute.bracket(book.policy, rules), abs=1e-12)
    assert certify(book) == book.guarantee


@pytest.mark.parametrize("seed", range(15))
def test_any_policys_exploitability_is_the_brute_force_best_response(seed):
    def policy(view):
        rng = Random(f"{view.dice} {view.history}")
        weights = {move: rng.random() ** 4 for move in view.legal_moves}
        return {move: weight / sum(weights.values()) for move, weight in weights.items()}

    rules = small_rules(seed, cups=[(1, 2), ((2, 1), 2)])
    assert exploitability(policy, rules).value == pytest.approx(brute.bracket(policy, rules))


@pytest.mark.parametrize("rules", ["taiwan", "club", "guangdong", "shenzhen max-stake=1"])
def test_straights_and_bonuses_with_five_dice(rules):
    """This book is so poor that keeping a straight sometimes pays against it."""
    rules = DaHuaRules.parse(rules)
    sixes = [n for hand, n in hands_of(rules, 0).items() if rules.count(hand, Call(1, 6)) >= 2]
    others = sorted(set(range(252)) - set(sixes))
    first = [
        (1, Call(3, 1, True), dict.fromkeys(others, 1)),
        (1, Call(4, 6), dict.fromkeys(sixes, 1)),
    ]
    second = [(1, Call(3, 2), {}), (2, Call(4, 6), dict.fromkeys(sixes, 0.75))]
    book = book_of(rules, first, second)
    assert certify(book).value == pytest.approx(brute.bracket(book.policy, rules), abs=1e-12)


def test_openspiel_finds_the_same_exploitability(solved):
    need(find_spec("pyspiel"), "OpenSpiel")
    import pyspiel

    book, table = solved("openspiel dice=1", target=0.01), {}
    theirs = pyspiel.load_game("liars_dice")
    # Their wild face is 6, and the highest; ours is 1. Their last action is to open.
    moves = [*(Call(1 + n // 6, (n + 1) % 6 + 1) for n in range(12)), Action.OPEN]

    def write_down(state, game):
        policy = book.policy(game.view(game.turn))
        actions = state.legal_actions()
        table[state.information_state_string()] = [(a, policy.get(moves[a], 0)) for a in actions]
        for action in actions:
            if moves[action] is not Action.OPEN:
                write_down(state.child(action), game.apply(game.turn, moves[action]))

    for face in range(6):
        state = theirs.new_initial_state().child(face).child(face)
        write_down(state, DaHua.deal([[(face + 1) % 6 + 1]] * 2, book.rules))
    found = pyspiel.exploitability(theirs, table)
    assert certify(book).exploitability == pytest.approx(found, abs=1e-12)
    assert found > 0.001


def test_a_spoiled_book_certifies_worse_whatever_it_claims(solved):
    book = solved("joker dice=2,1", target=0.002)
    first, second = (book._strategy(seat) for seat in (0, 1))
    timid = replace(second, chance=(second.chance * 2**15 + 1) // 1 / 2**16)
    spoiled = Book(_format.encode(book.rules, [first, timid], book.guarantee.value))
    assert spoiled.guarantee == book.guarantee
    low, high = certify(spoiled).value
    assert low == book.guarantee.value[0]
    assert high > book.guarantee.value[1] + 0.1


ALL = {0: 1, 1: 1}
NOT_STRATEGIES = {
    "opens before the first call": [(1, Call(1, 2), {0: 1, 1: 0.5})],
    "chances over one": [(1, Call(1, 1), ALL), (1, Call(1, 2), {0: 0.5})],
    "a move twice": [(1, Call(1, 2), {0: 1}), (1, Call(1, 2), {1: 1})],
    "a call too high": [(1, Call(3, 2), ALL)],
    "a call that does not rise": [(1, Call(1, 2), ALL), (2, Call(1, 1), {})],
    "pi where there is none": [(1, Call(1, 2), ALL), (2, Action.PI, {})],
    "a node for opening": [(1, Call(1, 2), ALL), (2, Action.OPEN, {})],
    "a hand that does not exist": [(1, Call(1, 2), ALL | {2: 1})],
    "the other seat's move": [(1, Call(1, 1), ALL), (2, Call(1, 2), ALL)],
    "a gap in the tree": [(1, Call(1, 1), ALL), (3, Call(2, 2), ALL)],
}


@pytest.mark.parametrize("nodes", NOT_STRATEGIES.values(), ids=NOT_STRATEGIES)
def test_what_is_not_a_strategy_gets_no_certificate(nodes):
    assert certify(book_of("joker dice=1 sides=2", [(1, Call(1, 2), ALL)]))
    with refused("book_damaged"):
        certify(book_of("joker dice=1 sides=2", nodes))


@pytest.mark.parametrize(
    ("mix", "code"),
    [
        ({Action.OPEN: 1}, "policy_move_illegal"),
        ({"1x2": 1}, "policy_move_illegal"),
        ({}, "policy_not_chances"),
        ({Call(2, 2): 0.5}, "policy_not_chances"),
        ({Call(2, 2): float("nan")}, "policy_not_chances"),
        ({Call(2, 2): 2, Call(2, 1): -1}, "policy_not_chances"),
    ],
)
def test_a_faulty_policy_is_refused(mix, code):
    with refused(code):
        exploitability(lambda view: mix, "joker dice=1")


@pytest.mark.parametrize("rules", ["dahua", "shenzhen", "openspiel dice=2"])
def test_a_large_game_is_refused_before_the_policy_is_asked(rules):
    with refused("too_large_to_ask"):
        exploitability(pytest.fail, rules)
