"""Advice, reviews, puzzles and ``master`` agree with one another, under any rules, at any table."""

from functools import cache
from random import Random

import pytest

from shaizhong import Action, Call, DaHua, DaHuaRules
from shaizhong.bots import get_bot
from shaizhong.bots._engine.search import Search
from shaizhong.bots._master import book_for
from shaizhong.coach import advise, puzzle, read_position, review
from shaizhong.coach._internal import mistakes_in
from shaizhong.coach._reasons import percent
from shaizhong.dice import roll
from shaizhong.games import EXACT, OpenMany
from shaizhong.games._internal import as_call
from shaizhong.notation import Entry, Record, Round
from shaizhong.odds import call_chance
from shaizhong.solver import _analysis
from tests.coach.test_reasons import quick_advice
from tests.mixes import random_play, random_round_rules
from tests.support.refusal import refused
from tests.support.terminal import fields

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SEEDS = range(24)
SLIP = 0.03


def record_of(game, *more):
    """Of a round that seat 0 started, with these seats' moves added."""
    entries = [Entry(seat, Action.ROLL, cup) for seat, cup in enumerate(game.cups)]
    entries += [Entry(seat, move) for seat, move in (*game.history, *more)]
    names = tuple(f"P{seat}" for seat in range(game.players))
    return Record((Round(game.rules, names, tuple(entries)),))


def reviewed(game, seat, move, solves=0):
    return review(record_of(game, (seat, move)), player=f"P{seat}", solves=solves).moves[-1]


def figures_of(advice):
    return {c.move: (c.probability, c.win, c.value, c.cost, c.true) for c in advice.moves}


def advised(advice):
    return {choice.move: choice.probability for choice in advice.moves if choice.probability}


@cache
def positions(seed):
    """By kind, a game and a seat that may speak in it. Every size of table comes up."""
    rng, players = Random(f"one voice {seed}"), 2 + seed % 11
    rules, _ = random_round_rules(rng)
    while rules.fixed_players not in (None, players):
        rules, _ = random_round_rules(rng)
    found = {}
    for _ in range(3):
        cups = [roll(count, rng, rules.sides) for count in rules.dice_per_seat(players)]
        start = DaHua.deal(cups, rules)
        # Early in the round, since a review judges the seat's earlier moves too.
        for game in [start, *(game for *_, game in random_play(start, rng))][:8]:
            for seat in game.actors:
                kind = "on turn" if seat in game.awaited else "out of turn"
                kind = kind if game.calling.challenger is None else "pi"
                found.setdefault(kind, []).append((game, seat))
    return {kind: rng.choice(each) for kind, each in found.items()}


def by_dice(view, call):
    """Whether the call is true, or None unless the seat's own dice settle it."""
    return {0: False, 1: True}.get(call_chance(as_call(call), view.dice, view.players, view.rules))


def may_be_sure(view, move):
    """Whether the dice in hand can settle what comes of the move."""
    last = view.calling.last
    if move is None or isinstance(move, Call):
        return False
    if move is EXACT:
        calls = last, Call(last.quantity + 1, last.face, last.zhai)
        alone, one_more = (call_chance(c, view.dice, view.players, view.rules) for c in calls)
        return alone - one_more in (0, 1)
    if isinstance(move, OpenMany):
        known = [by_dice(view, call) for _, call in view.calling.standing[: move.calls]]
        return True in known or None not in known
    return move is Action.GIVE_UP or by_dice(view, last) is not None


def check_alone(advice):
    view, best = advice.view, advice.moves[0]
    assert sum(advised(advice).values()) == pytest.approx(1)
    for choice in advice.moves:
        assert 0 <= choice.cost < SLIP or not choice.probability
        assert choice.value - best.value < 2 * SLIP
        settled = by_dice(view, choice.move if isinstance(choice.move, Call) else view.calling.last)
        assert 0 < choice.true < 1 if settled is None else choice.true == settled
        assert 0 <= choice.win <= 1
        if not may_be_sure(view, choice.move):
            assert percent(choice.win) not in ("0%", "100%"), choice
        assert choice.true < 0.9 or "bluff" not in [reason.code for reason in choice.reasons]


def test_the_positions_are_of_every_kind_and_size():
    found = [(kind, *spot) for seed in SEEDS for kind, spot in positions(seed).items()]
    kinds = [kind for kind, *_ in found]
    assert min(map(kinds.count, ("on turn", "out of turn", "pi"))) >= 5
    assert {game.players for _, game, _ in found} == set(range(2, 13))


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_advice_review_and_master_agree(seed):
    rng = Random(seed)
    for kind, (game, seat) in positions(seed).items():
        view = game.view(seat)
        odd = rng.sample(view.legal_moves, min(len(view.legal_moves), 3))
        plain, asked, fewer = (quick_advice(view, also) for also in ((), odd, odd[:1]))
        check_alone(asked)
        assert figures_of(plain).items() <= figures_of(fewer).items() <= figures_of(asked).items()

        rarest = min(advised(plain), key=advised(plain).get)
        for move in {rarest, odd[0]} - {None}:
            judged = reviewed(game, seat, move)
            assert (judged.move, judged.source) == (move, asked.source)
            assert judged.cost == asked.choice(move).cost
            assert judged.grade == "good" or move not in advised(plain)
            assert judged.best == (move if judged.grade == "good" else plain.moves[0].move)

        if kind != "out of turn" and not book_for(view):
            assert get_bot("master").policy(view) == pytest.approx(advised(plain))


@pytest.mark.parametrize("seed", SEEDS[:6])
def test_a_reviews_advice_is_the_hint_and_its_ranges_hold_its_chances(seed):
    for game, seat in positions(seed).values():
        move = game.legal_moves(seat)[-1]
        advice = advise(game.view(seat), also=[move], solve=False)
        assert all(choice.win_range for choice in advice.moves) == (advice.source == "estimate")
        for choice in advice.moves if advice.source == "estimate" else ():
            assert 0 <= choice.win_range[0] <= choice.win <= choice.win_range[1] <= 1
        check_alone(advice)
    assert (again := reviewed(game, seat, move).advice) == advice
    assert again.moves[0].win_range == advice.moves[0].win_range


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "calls", "source"),
    [
        ("", (), "book"),
        ("", (Call(3, 6), Call(4, 6)), "book"),
        ("guangdong", (), "book"),
        ("dice=2 opening=any", (Call(1, 4),), "solve"),
        ("dice=2 opening=any max-stake=4", (Call(2, 3), Action.PI), "solve"),
    ],
)
def test_books_and_solves_speak_with_one_voice_too(rules, calls, source):
    size = DaHuaRules.parse(rules).dice
    game = DaHua.deal(["13356"[:size], "23555"[:size]], rules)
    for call in calls:
        game = game.apply(game.turn, call)
    view, odd = game.view(game.turn), game.legal_moves(game.turn)[-2]
    plain, asked = advise(view), advise(view, also=[odd])
    assert asked.source == source
    check_alone(asked)
    assert figures_of(plain).items() <= figures_of(asked).items()
    assert reviewed(game, game.turn, odd, solves=None).advice == asked
    for move in advised(plain):
        assert reviewed(game, game.turn, move, solves=None).grade == "good"


def check_puzzle(posed):
    if posed.advice.source == "solve":
        hint = advise(posed.view, also=posed.choices)
    else:
        hint = quick_advice(posed.view, posed.choices)
    assert figures_of(posed.advice) == figures_of(hint)
    assert posed.answer == hint.moves[0].move
    assert all(hint.choice(move).cost >= 0.08 for move in set(posed.choices) - {posed.answer})
    check_alone(posed.advice)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS[:11])
def test_a_puzzle_has_the_hints_figures_and_its_answer(seed):
    game, _ = positions(seed)["on turn"]
    check_puzzle(puzzle(game.rules, seed=seed, players=game.players))


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "source"), [("dahua", "book"), ("dice=3", "solve")])
def test_so_has_a_puzzle_for_two(rules, source):
    posed = puzzle(rules, seed=1)
    assert posed.advice.source == source
    check_puzzle(posed)


@pytest.mark.slow
def test_so_has_a_puzzle_from_ones_own_mistake():
    checked = 0
    for seed in SEEDS[:11]:
        game, seat = positions(seed)["on turn"]
        if calls := game.calling.legal_calls:
            for posed in mistakes_in([reviewed(game, seat, calls[-1])]):
                assert calls[-1] in posed.choices
                assert posed.answer == posed.mistake.best
                check_puzzle(posed)
                checked += 1
    assert checked >= 5


def test_the_command_plays_what_its_own_figures_favour():
    asked = ("--dice", "15242", "--players", 5, "--calls", "6x2,7x2,7x6,8x6,9x6,10x6")
    moves = fields("advise", *asked, "--also", "11x2", "--also", "11x6")["moves"]
    best = max(move["win"] for move in moves)
    assert all(move["win"] > best - SLIP for move in moves if move["probability"])
    assert all(high - low < 0.8 for low, high in (move["win_range"] for move in moves))


def test_a_hint_and_the_practice_of_a_mistake_give_one_answer():
    rolls = "A rolls 13346\nB rolls 22335\nC rolls 14466\nD rolls 12256\n"
    record = f"game: dahua\nplayers: A, B, C, D\n{rolls}A: 5x5\nB: 5x6\nC: 6x5\nD: open"
    hint = fields("advise", "--dice", "12256", "--players", 4, "--calls", "5x5,5x6,6x5")
    practice = fields("puzzle", "--record", "-", "--player", "D", typed=record)
    assert practice["answer"] == hint["moves"][0]["move"]


def test_a_first_call_says_something_and_a_near_certain_one_is_no_bluff():
    safe = Call(2, 3)
    advice = advise(read_position("22456", players=5, rules="dudo"), also=[safe])
    assert min(call.quantity * (1 + (call.face == 1)) for call in advised(advice)) >= 4
    assert advice.choice(safe).true > 0.99
    assert "bluff" not in [reason.code for reason in advice.choice(safe).reasons]
    check_alone(advice)


@pytest.fixture
def seats_searched(monkeypatch):
    """The size of the table at each search."""
    sizes, risks = [], Search.risks

    def counted(search, tried):
        sizes.append(tried.at.ruleset.players)
        return risks(search, tried)

    monkeypatch.setattr(Search, "risks", counted)
    return sizes


@pytest.mark.slow
@pytest.mark.parametrize("preset", DaHuaRules.PRESETS)
def test_every_preset_has_puzzles_at_small_and_large_tables(preset, seats_searched):
    # Between them, the presets meet every size of table.
    for players in {2, *range(3 + list(DaHuaRules.PRESETS).index(preset) % 5, 13, 5)}:
        seats_searched.clear()
        posed = puzzle(preset, seed=players, players=players)
        assert posed.view.players == players
        assert posed.answer in posed.choices
        assert len(posed.choices) >= 3
        assert sum(seats_searched) <= 1000


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "players"), [("dudo max-stake=2", 2), ("reverse=yes", 4), ("dudo", 12)]
)
def test_the_hunt_for_a_puzzle_is_bounded(rules, players, seats_searched, monkeypatch):
    monkeypatch.setattr("shaizhong.coach._puzzle._MIN_COST_GAP", 9)
    with refused("no_puzzles"):
        puzzle(rules, seed=1, players=players)
    assert 0 < sum(seats_searched) <= 1000


@pytest.mark.slow
def test_so_is_one_in_a_book(small_book, seats_searched, monkeypatch):
    looked_up = []
    monkeypatch.setattr("shaizhong.coach._puzzle._is_clear", looked_up.append)
    with refused("no_puzzles"):
        puzzle(book=small_book, seed=1)
    assert 0 < len(looked_up) <= 200
    assert not seats_searched


@pytest.mark.slow
def test_so_is_one_among_fresh_solves(monkeypatch):
    solves, solve_position = set(), _analysis.solve_position

    def counted(view, *, effort=1.0):
        solves.add((view.history, effort))  # all hands share one
        return solve_position(view, effort=effort)

    monkeypatch.setattr(_analysis, "solve_position", counted)
    monkeypatch.setattr("shaizhong.coach._puzzle._is_clear", lambda _: False)
    with refused("no_puzzles"):
        puzzle("dice=3", seed=1)
    assert 0 < sum(effort for _, effort in solves) <= 2 / 3  # an effort of 1 is three seconds
