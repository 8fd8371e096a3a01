"""With one die each, every figure from a book can be worked out by trying everything."""

from functools import cache
from random import Random

import pytest

from shaizhong import Action, DaHua
from shaizhong.coach import review
from shaizhong.notation import Entry, Record, Round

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
            assert [choice.value, choice.win] == pytest.approx(figures[choice.move], abs=1e-6)
        if small_book.covers(view := move.advice.view):
            played = {c.move: c.probability for c in move.advice.moves if c.probability}
            assert played == pytest.approx(small_book.policy(view))
