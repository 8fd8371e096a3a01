"""The ``shark`` bot: it learns each player at its table, and plays against what it has learned.

With two players and a book it also keeps an account, which bounds what anybody can gain from it.
"""

from dataclasses import dataclass
from random import Random
from typing import Final

from shaizhong.bots._engine import figures
from shaizhong.bots._engine.figures import draw
from shaizhong.bots._engine.learning import STRANGER, learned_from
from shaizhong.bots._master import MasterBot, book_for
from shaizhong.bots._memory import Memory
from shaizhong.games import Action, DaHuaRules, DaHuaView, Move, View
from shaizhong.notation import Round
from shaizhong.notation._internal import game_after
from shaizhong.solver import Book
from shaizhong.solver._internal import trusted_book

#: The account opens with this many stakes, and gains this many each round.
OPENING_BALANCE: Final = 5.0
ALLOWANCE: Final = 0.009
#: Off the book it gives up rather than play for more than this.
_MOST_STAKED: Final = 2


class SharkBot(MasterBot):
    """With no memory there is nothing to learn from, and no account, so it is ``master``."""

    def choose_with_memory(self, view: View, rng: Random, memory: Memory) -> Move | None:
        if not isinstance(view, DaHuaView) or view.shaking or not view.legal_moves:
            return self.choose(view, rng)
        assert view.seat is not None
        name = memory.players[view.seat]
        book = book_for(view)
        if book and not _covers(memory.fold(_Account(name), OPENING_BALANCE), view.rules, book):
            return self.choose(view, rng)
        known = learned_from(memory, name)
        models = [known.get(player, STRANGER) for player in memory.players]
        if book and (barred := _too_dear(view)):
            return next(m for m in figures.estimate(view, models).by_move if m not in barred)
        return draw(figures.policy(view, models), rng)


def _covers(balance: float, rules: DaHuaRules, book: Book) -> bool:
    """Whether the account covers the most that a round can cost. It is known before the deal."""
    return balance >= min(rules.max_stake, _MOST_STAKED) + abs(_first_callers_edge(book))


def _first_callers_edge(book: Book) -> float:
    return sum(book.guarantee.value) / 2


@dataclass(frozen=True)
class _Account:
    """Takes one round into a player's account: its result beyond its seat's worth. Of a round that
    is played by the book, it takes only the part that it could cover.
    """

    name: str

    def __call__(self, balance: float, round_: Round) -> float:
        rules = round_.rules
        if len(round_.players) != 2 or self.name not in round_.players:
            return balance
        assert isinstance(rules, DaHuaRules)
        if (book := trusted_book(rules, starter=round_.starter)) is None:
            return balance
        seat, scores = round_.players.index(self.name), game_after(round_).scores
        edge = _first_callers_edge(book) * (1 if seat == round_.starter else -1)
        part = 1 if _covers(balance, rules, book) else balance / (rules.max_stake + abs(edge))
        return balance + part * (scores[1 - seat].lost - scores[seat].lost - edge) + ALLOWANCE


def _too_dear(view: DaHuaView) -> set[Move]:
    """The moves that could lose more than the account has covered."""
    stake = view.calling.stake
    return {
        move
        for move, loses in ((Action.PI, 2 * stake), (Action.OPEN, stake))
        if loses > _MOST_STAKED
    }
