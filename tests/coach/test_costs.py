"""With one die each, every figure from a book can be worked out by trying everything."""

from functools import cache
from itertools import product
from random import Random
from statistics import fmean

import pytest

from shaizhong import Action, Call, DaHua, DaHuaRules
from shaizhong.coach import advise, read_position, review
from shaizhong.coach._reasons import short_of_certain
from shaizhong.dice import all_hands, read_dice
from shaizhong.notation import Entry, Record, Round
from shaizhong.odds._internal import is_bluff
from shaizhong.solver import find_book

FACES = range(1, 7)


class BruteForce:
    """One seat's best play against a book. It uses only the referee and ``Book.policy``."""

    def __init__(self, book, seat, die):
        self.seat, self.policy = seat, cache(book.policy)
        cups = ([[die], [other]] if seat == 0 else [[other], [die]] for other in FACES)
        #: Each deal that is still possible, with the chance of it and of the other seat's moves.
        self.worlds = {DaHua.deal(deal, book.rules): 1 / 6 for deal in cups}

    def after(self, worlds, move):
        weighed = {}
        for game, weight in worlds.items():
            if game.turn != self.seat:
                weight *= self.policy(game.view(game.turn)).get(move, 0)
            if weight:
                weighed[game.apply(game.turn, move)] = weight
        return weighed

    def total(self, worlds):
        """The value and the wins, both weighed by the chance of getting here."""
        if not worlds:
            return 0, 0
        game = next(iter(worlds))
        if game.over:
            won = {g: weight * (g.result.winner == self.seat) for g, weight in worlds.items()}
            value = sum((2 * won[g] - weight) * g.result.stake for g, weight in worlds.items())
            return value, sum(won.values())
        below = [self.total(self.after(worlds, move)) for move in game.legal_moves(game.turn)]
        return max(below) if game.turn == self.seat else tuple(map(sum, zip(*below, strict=True)))

    def figures(self, history):
        """The value and the chance of winning after each legal move."""
        worlds = self.worlds
        for _, move in history:
            worlds = self.after(worlds, move)
        reach, moves = sum(worlds.values()), next(iter(worlds)).legal_moves(self.seat)
        return {m: [part / reach for part in self.total(self.after(worlds, m))] for m in moves}


def rounds_with_mistakes(book, rng, count):
    for _ in range(count):
        game = DaHua.deal([[rng.choice(FACES)], [rng.choice(FACES)]], book.rules)
        entries = [Entry(seat, Action.ROLL, cup) for seat, cup in enumerate(game.cups)]
        while not game.over:
            view = game.view(game.turn)
            policy = book.policy(view) if rng.random() < 0.7 else dict.fromkeys(view.legal_moves, 1)
            entries.append(Entry(game.turn, rng.choices([*policy], [*policy.values()])[0]))
            game = game.apply(game.turn, entries[-1].move)
        yield Round(book.rules, ("A", "B"), tuple(entries))


@pytest.mark.slow
def test_costs_equal_a_brute_force_calculation(small_book):
    record = Record(tuple(rounds_with_mistakes(small_book, Random(3), 60)))
    moves = [m for m in review(record, book=small_book, solves=0).moves if m.source == "book"]
    assert len(moves) > 80
    assert sum(move.cost > 0.1 for move in moves) > 10

    @cache
    def brute_force(view):
        return BruteForce(small_book, view.seat, *view.dice).figures(view.history)

    for move in moves:
        figures = brute_force(move.advice.view)
        best = max(value for value, _ in figures.values())
        # The coach measures from the book's own moves, which are the best to within its error.
        assert move.cost == pytest.approx((best - figures[move.move][0]) / 2, abs=1e-4)
        assert figures[move.best][0] >= best - (0.06 if move.grade == "good" else 0.01)
        for choice in move.advice.moves:
            value, win = figures[choice.move]
            win = win if choice.win in (0, 1) else short_of_certain(win)
            assert [choice.value, choice.win] == pytest.approx([value, win], abs=1e-6)
        if small_book.covers(view := move.advice.view):
            played = {c.move: c.probability for c in move.advice.moves if c.probability}
            # No book is quite exact, and its few slips are not advised.
            policy = small_book.policy(view)
            sound = {m: p for m, p in policy.items() if (best - figures[m][0]) / 2 < 0.03}
            assert played == pytest.approx({m: p / sum(sound.values()) for m, p in sound.items()})


@pytest.mark.slow
def test_how_often_a_call_is_opened_is_the_books(small_book):
    def reach(game, seat):
        """The chance that the book, with this seat's die, makes its own of the game's moves."""
        replayed, chance = DaHua.deal(game.cups, game.rules), 1
        for mover, move in game.history:
            if mover == seat:
                chance *= small_book.policy(replayed.view(seat)).get(move, 0)
            replayed = replayed.apply(mover, move)
        return chance

    def played(seat, mine, theirs, moves):
        game = DaHua.deal([[mine], [theirs]][:: 1 - 2 * seat], small_book.rules)
        for move in moves:
            game = game.apply(game.turn, move)
        return game

    checked = 0
    for before, die in product([(), (Call(1, 3),), (Call(1, 4),)], FACES):
        seat = len(before)
        view = played(seat, die, 1, before).view(seat)
        advice = advise(view, also=view.legal_moves, book=small_book, solve=False)
        for choice in advice.moves if advice.source == "book" else ():
            said, moves = {r.code: r.fields for r in choice.reasons}, (*before, choice.move)
            if "opened" in said:
                games = [played(seat, die, other, moves) for other in FACES]
                weights = [reach(game, 1 - seat) for game in games]
                policies = (small_book.policy(game.view(1 - seat)) for game in games)
                ends = [p.get(Action.OPEN, 0) + p.get(Action.PI, 0) for p in policies]
                assert said["opened"]["opened"] == pytest.approx(fmean(ends, weights), abs=1e-6)
                checked += 1
    assert checked > 50


def test_what_a_bluff_imitates_is_what_the_book_calls_with():
    book, rules = find_book(""), DaHuaRules()
    policies = {hand: book.policy(read_position(hand)) for hand in all_hands(5)}
    bluffs = [
        (hand, call)
        for hand, policy in policies.items()
        for call in policy
        if is_bluff(rules, hand, call)
    ]
    for hand, call in Random(1).sample(bluffs, 8):
        said = {r.code: r.fields for r in advise(read_position(hand)).choice(call).reasons}
        assert "bluff" in said
        example, least = read_dice(said["imitates"]["hand"]), said["imitates"]["least"]
        assert policies[example][call] > 0
        assert not is_bluff(rules, example, call)
        weights = [ways * policies[other].get(call, 0) for other, ways in all_hands(5).items()]
        strong = [rules.count(other, call) >= least for other in all_hands(5)]
        assert said["imitates"]["share"] == pytest.approx(fmean(strong, weights), abs=1e-6)
