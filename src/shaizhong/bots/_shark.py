"""The ``shark`` bot: it learns each player at its table, and plays against what it has learned.

With two players and a book it also keeps an account, which bounds what anybody can gain from it.
"""

from dataclasses import dataclass
from random import Random
from typing import Final

from shaizhong.bots._challenges import draw
from shaizhong.bots._master.bot import MasterBot, book_for
from shaizhong.bots._memory import Memory
from shaizhong.bots._players.forecast import is_worth_a_thought, look_ahead
from shaizhong.bots._players.learning import models_for
from shaizhong.bots._players.policy import PlayerModel
from shaizhong.bots._turn import is_awaited
from shaizhong.games import Action, DaHuaRules, DaHuaView, Move, View
from shaizhong.notation import Round
from shaizhong.notation._internal import game_after
from shaizhong.solver import Book
from shaizhong.solver._internal import MoveFigures, trusted_book

#: The account opens with this many stakes, and gains this many each round.
OPENING_BALANCE: Final = 5.0
ALLOWANCE: Final = 0.009
#: Off the book it gives up rather than play for more than this.
_MOST_STAKED: Final = 2


class SharkBot:
    def choose(self, view: View, rng: Random) -> Move | None:
        """As among strangers. With no memory there is no account, so it keeps to any book."""
        if not isinstance(view, DaHuaView) or book_for(view):
            return _MASTER.choose(view, rng)
        return self.choose_with_memory(view, rng, Memory(list(map(str, range(view.players)))))

    def choose_with_memory(self, view: View, rng: Random, memory: Memory) -> Move | None:
        if not isinstance(view, DaHuaView) or view.shaking or not view.legal_moves:
            return _MASTER.choose(view, rng)
        assert view.seat is not None
        book = book_for(view)
        if book and not may_leave_book(memory, view, book):
            return _MASTER.choose(view, rng)
        models = models_for(memory, view.seat)
        if not is_awaited(view) and not is_worth_a_thought(view, models):
            return None
        options = self._options(view, models)
        if book and (barred := _too_dear(view)):
            return next(option.move for option in options if option.move not in barred)
        return draw({option.move: option.probability for option in options}, rng)

    def _options(self, view: DaHuaView, models: list[PlayerModel]) -> tuple[MoveFigures, ...]:
        return look_ahead(view, models, contenders_only=True).options


_MASTER: Final = MasterBot()


def may_leave_book(memory: Memory, view: DaHuaView, book: Book) -> bool:
    """Whether the account covers the most that this round can cost. It is known before the deal."""
    assert view.seat is not None
    balance = memory.fold(_Account(memory.players[view.seat]), OPENING_BALANCE)
    return _covers(balance, view.rules, book)


def _covers(balance: float, rules: DaHuaRules, book: Book) -> bool:
    return balance >= min(rules.max_stake, _MOST_STAKED) + abs(_first_callers_edge(book))


def _first_callers_edge(book: Book) -> float:
    return sum(book.guarantee.value) / 2


@dataclass(frozen=True)
class _Account:
    """Takes one round into a player's account: its result beyond its seat's worth, if that round
    was played off the book.
    """

    name: str

    def __call__(self, balance: float, round_: Round) -> float:
        rules = round_.rules
        if len(round_.players) != 2 or self.name not in round_.players:
            return balance
        assert isinstance(rules, DaHuaRules)
        if (book := trusted_book(rules, starter=round_.starter)) is None:
            return balance
        if _covers(balance, rules, book):
            seat = round_.players.index(self.name)
            scores = game_after(round_).scores
            edge = _first_callers_edge(book) * (1 if seat == round_.starter else -1)
            balance += scores[1 - seat].lost - scores[seat].lost - edge
        return balance + ALLOWANCE


def _too_dear(view: DaHuaView) -> set[Move]:
    """The moves that could lose more than the account has covered."""
    stake = view.calling.stake
    return {
        move
        for move, loses in ((Action.PI, 2 * stake), (Action.OPEN, stake))
        if loses > _MOST_STAKED
    }
