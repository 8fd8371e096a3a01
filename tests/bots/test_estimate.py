"""The engine: what it believes, and what it makes of each move."""

from functools import cache
from random import Random

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from shaizhong import Action, Call, DaHua, DaHuaRules
from shaizhong.bots import arena, get_bot
from shaizhong.bots._engine.positions import Positions, ruleset_for
from shaizhong.bots._engine.search import Search
from shaizhong.bots._estimation import STRANGER, STYLES, estimate, read_players, suit_of
from shaizhong.bots._simulation import play_out
from shaizhong.dice import all_hands, roll
from shaizhong.notation import Entry, Round, play
from shaizhong.odds import call_chance
from tests.mixes import random_play, random_round_rules, random_rules

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

CUPS = ["13356", "23555", "22446", "11234", "66652", "44413"] * 2


def after(*said, players=3, rules="", seat=None):
    game = play(DaHua.deal(CUPS[:players], rules), *said)
    return game.view(game.turn if seat is None else seat)


def judged(view, also=()):
    return estimate(view, [STRANGER] * view.players, also)


def options(view, also=()):
    return judged(view, also).by_move


def expected(figures, seat, call):
    """How many the seat's cup is believed to give toward the call, on average."""
    counts = figures.counts[seat, suit_of(call)]
    return counts @ np.arange(len(counts))


class Extreme:
    """Always makes the lowest call, or the highest, or opens whenever it may."""

    def __init__(self, habit):
        self.habit = habit

    def choose(self, view, rng):
        calls = view.calling.legal_calls
        if view.shaking:
            return view.legal_moves[0]
        if Action.OPEN in view.legal_moves and (self.habit == "opens" or not calls):
            return Action.OPEN
        if view.seat != view.calling.turn:
            return None
        return calls[-1] if self.habit == "highest" else calls[0]


@cache
def model_of(habit):
    rng, rounds, bots = Random(1), [], [Extreme(habit), Extreme(habit), get_bot("odds")]
    for number in range(30):
        start = DaHua.start(3, starter=number % 3)
        entries = tuple(Entry(*step[:3]) for step in play_out(start, bots, rng))
        rounds.append(Round(start.rules, ("A", "B", "C"), entries, number % 3))
    return read_players(rounds)["A"]


@pytest.mark.slow
def test_every_figure_is_a_probability_under_any_options_and_among_any_players():
    rng, checked = Random(8), 0
    models = [STRANGER, *map(model_of, ("lowest", "highest", "opens"))]
    while checked < 300:
        rules, players = random_round_rules(rng)
        seated = rng.choices(models, k=players)
        for *_, game in random_play(DaHua.start(players, rules), rng):
            view = game.view(rng.choice([game.turn, rng.randrange(players)]))
            if view.shaking or not view.legal_moves:
                continue
            odd_move, other = rng.choice(view.legal_moves), (view.seat + 1) % players
            figures, checked = estimate(view, seated, [odd_move]), checked + 1
            assert {odd_move} <= figures.by_move.keys() <= {None, *view.legal_moves}
            assert sum(figures.policy.values()) == pytest.approx(1)
            for option in figures.by_move.values():
                assert 0 <= option.win <= 1, game
                assert 0 <= option.true <= 1, game
                assert np.isfinite(option.value), game
            call = Call(1, rules.sides)
            counts = figures.counts[other, suit_of(call)]
            hands = all_hands(rules.dice_per_seat(players)[other], rules.sides)
            assert set(counts.nonzero()[0]) == {rules.count(hand, call) for hand in hands}
            assert counts.sum() == pytest.approx(1, abs=1e-4)


def test_the_search_knows_the_referees_lowest_calls_under_any_options():
    rng, checked = Random(1), 0
    free = DaHuaRules.parse("dudo palifico=free dice-left=1,1,3,1 palifico-round=yes"), 4
    for rules, players in [random_round_rules(rng) for _ in range(40)] + [free] * 10:
        ruleset, calls, first = ruleset_for(rules, players), [], np.array([0])
        stepped = Positions.along([], DaHua.start(players, rules).calling)
        for seat, move, _, game in random_play(DaHua.start(players, rules), rng):
            if isinstance(move, Call):
                calls.append((seat, move))
                changers, turn = game.calling.face_changers, game.calling.turn
                made = first + suit_of(move), first + move.quantity
                stepped = stepped.after(first, seat, *made, turn in changers)
                floors = [ruleset.barred] * 12
                for call in reversed(game.calling.legal_calls):
                    floors[suit_of(call)] = call.quantity
                for at in (stepped, Positions.along(calls, game.calling)):
                    assert at.floors[-1].tolist() == floors, (rules, game.history)
                checked += 1
    assert checked > 50


def test_before_any_call_the_cups_add_up_to_the_exact_odds():
    rng = Random(2)
    for _ in range(40):
        rules, players = random_rules(rng)
        if rules.straight == "reshake":
            continue  # the engine expects few straights to be kept
        game = DaHua.deal([roll(n, rng, rules.sides) for n in rules.dice_per_seat(players)], rules)
        call = rng.choice(game.calling.legal_calls)
        figures = judged(game.view(0), [call])
        exact = pytest.approx(float(call_chance(call, game.cups[0], players, rules)), abs=1e-5)
        assert (figures.by_move[call].true, figures.chance(call)) == (exact, exact)


def test_knowing_a_style_reads_its_hands_better():
    rng, bots, surprises = Random(4), [get_bot("bluffer")] * 3, []
    games = [game for _ in range(60) for *_, game in play_out(DaHua.start(3), bots, rng)]
    for game in (game for game in games if game.calling.last and not game.over):
        view, caller, last = game.view(game.turn), game.calling.caller, game.calling.last
        place = caller, suit_of(last), game.rules.count(game.cups[caller], last)
        models = STYLES["bluffer"], STRANGER
        surprises.append([-np.log(Search(view, [each] * 3).counts[place]) for each in models])
    known, unknown = np.mean(surprises, axis=0)
    assert known < unknown


def test_calling_a_face_twice_shows_more_of_it():
    fives = Call(1, 5)
    once = expected(judged(after("4x5")), 0, fives)
    twice = expected(judged(after("4x5", "4x6", "5x2", "5x5")), 0, fives)
    assert 5 / 3 < once < twice


@pytest.mark.parametrize(
    ("players", "call"), [(2, "8x5"), (2, "10x4"), (3, "12x6"), (6, "22x2 zhai"), (12, "45x5")]
)
def test_an_absurd_call_is_opened_and_not_believed(players, call):
    view = after(call, players=players)
    figures = judged(view)
    assert figures.policy == {Action.OPEN: 1}
    assert figures.by_move[Action.OPEN].win > 0.8
    assert expected(figures, 0, view.calling.last) < 3.6


@pytest.mark.parametrize(
    ("players", "call"), [(2, Call(9, 2)), (4, Call(17, 4)), (12, Call(50, 2))]
)
def test_an_absurd_call_of_ones_own_is_judged_and_never_made(players, call):
    option = options(after(players=players), [call])[call]
    assert option.probability == 0
    assert option.win < 0.15


@pytest.mark.parametrize(("players", "call"), [(2, Call(10, 2)), (3, Call(15, 2))])
def test_an_impossible_call_is_not_the_best_even_among_players_who_never_opened(players, call):
    figures = estimate(after(players=players), [model_of("lowest")] * players, [call])
    assert figures.cost(call) > 0.2


def test_what_its_own_dice_settle_is_certain():
    proved = options(after("3x5", players=2))[Action.OPEN]
    assert (proved.win, proved.probability) == (0, 0)
    assert options(after("6x4", players=2))[Action.OPEN].win == 1


def test_out_of_turn_it_lets_a_likely_call_stand_and_may_open_a_hopeless_one():
    assert options(after("5x4", players=4, seat=2))[None].probability == 1
    assert options(after("14x3", players=4, seat=2))[Action.OPEN].win > 0.97


def test_it_pis_a_hopeless_call_and_gives_up_a_hopeless_duel():
    def best(*said):
        return judged(after(*said, rules="max-stake=4")).best

    assert best("12x4") is Action.PI
    assert best("12x4", "pi") is Action.GIVE_UP
    assert best("4x3", "pi") is Action.PI


@pytest.mark.parametrize(("straight_is", "again"), [("no-pair", True), ("all-different", False)])
def test_it_risks_a_third_straight_only_where_that_is_rare(straight_is, again):
    game = DaHua.start(3, f"straight=reshake straight-is={straight_is}")
    moves = []
    for _ in range(2):
        game = game.apply(0, Action.ROLL, "23456")
        moves.append(get_bot("master").choose(game.view(0), Random(0)))
    assert moves == [Action.ROLL, Action.ROLL if again else Action.KEEP]


@pytest.mark.parametrize("habit", [None, "opens", "highest"])
def test_a_round_of_hundreds_of_calls_is_still_read(habit):
    game = DaHua.deal(CUPS, "opening=any")
    models = [model_of(habit) if habit else STRANGER] * game.players
    for calls in range(1, 301):
        game = game.apply(game.turn, game.calling.legal_calls[0])
        if calls % 60 == 0:
            figures = estimate(game.view(game.turn), models)
            assert figures.counts.sum(axis=2) == pytest.approx(1, abs=1e-4)
    assert figures.best is Action.OPEN


@pytest.mark.slow
def test_a_first_call_does_not_give_the_hand_away():
    hands, none, most = all_hands(5, 6), 0, 0
    for hand, ways in hands.items():
        view = DaHua.deal([hand, *CUPS[:3]]).view(0)
        for call, chance in get_bot("master").policy(view).items():
            none += ways * chance * (view.rules.count(hand, call) == 0) / 6**5
            most += ways * chance * (view.rules.count(hand, call) >= 2) / 6**5
    assert min(none, most) > 0.1


@pytest.mark.parametrize(("among", "rounds"), [("odds", 300), ("reader", 450), ("novice", 240)])
@pytest.mark.slow
def test_master_beats_the_other_bots(among, rounds):
    assert arena(["master", among, among], rounds, workers=1)[0].ci95[1] < 0.85 / 3


def test_the_engine_uses_one_blas_thread_and_leaves_the_callers_setting_alone():
    def threads():
        return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

    class Watched(list):
        def __getitem__(self, seat):
            seen.update(threads())
            return super().__getitem__(seat)

    seen, view = set(), DaHua.deal(["13356", "23555", "11246"]).view(0)
    with threadpool_limits(2, "blas"):
        before = threads()
        estimate(view, Watched([STRANGER] * 3))
        assert threads() == before
    # SciPy may have loaded a BLAS of its own, and Apple's has no such setting.
    assert 1 in seen or not before
