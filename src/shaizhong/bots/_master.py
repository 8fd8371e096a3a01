"""The ``master`` bot: the book where there is one, and elsewhere the engine among strangers."""

from random import Random
from typing import Final

from shaizhong.bots._base import TurnBot, calls_made
from shaizhong.bots._engine import figures
from shaizhong.bots._engine.figures import draw
from shaizhong.bots._engine.learning import STRANGER
from shaizhong.bots._engine.policy import PlayerModel
from shaizhong.bots._games import odds_for
from shaizhong.dice import all_hands
from shaizhong.games import Action, Call, DaHuaView, Move
from shaizhong.solver import Book
from shaizhong.solver._internal import trusted_book

# About what holding a straight adds to the chance of losing, as a part of a fair share.
_STRAIGHT_HANDICAP: Final = 0.1


class MasterBot(TurnBot):
    """Leaves its book only where its own dice prove that opening loses, and then never risks more
    than that sure loss, so the book's guarantee holds.
    """

    def policy(self, view: DaHuaView) -> dict[Move | None, float]:
        """How often it makes each move, once the shaking is over. None lets the call stand."""
        book = book_for(view)
        # Off the book, unless it played on, it has taken over the seat of a person who left it.
        if book is None or not (book.covers(view) or _has_played_on(view)):
            return figures.policy(view, strangers(view))
        if not book.covers(view):
            return _playing_on(view, set())
        policy: dict[Move | None, float] = dict(book.policy(view).items())
        if Action.OPEN not in policy or _opening_wins(view) is not False:
            return policy
        # The book's own calls lead back into the book, which may risk a higher stake.
        barred = set(policy) if view.rules.max_stake > 1 else set()
        opens = policy.pop(Action.OPEN)
        for move, chance in _playing_on(view, barred).items():
            policy[move] = policy.get(move, 0) + opens * chance
        return policy

    def move(self, view: DaHuaView, rng: Random) -> Move:
        move = draw(self.policy(view), rng)
        assert move is not None
        return move

    def _out_of_turn(self, view: DaHuaView, last: Call, rng: Random) -> Move | None:
        return draw(self.policy(view), rng)

    def _shakes_again(self, view: DaHuaView, rng: Random) -> bool:
        if book := book_for(view):
            return draw(book.policy(view), rng) is Action.ROLL
        if all(seat != view.seat for seat, _ in view.straights):
            return True
        hands = all_hands(len(view.dice or ()), view.rules.sides)
        third = sum(ways for hand, ways in hands.items() if view.rules.is_straight(hand))
        return third / sum(hands.values()) < _STRAIGHT_HANDICAP / view.players


def strangers(view: DaHuaView) -> list[PlayerModel]:
    return [STRANGER] * view.players


def book_for(view: DaHuaView) -> Book | None:
    if view.players != 2 or view.calling.spoken:
        return None
    return trusted_book(view.rules, starter=view.first_caller)


def _playing_on(view: DaHuaView, barred: set[Move | None]) -> dict[Move | None, float]:
    """The engine's policy, kept from any move that could cost more than a plain open."""
    if view.calling.challenger is not None:
        return {Action.OPEN if _opening_wins(view) else Action.GIVE_UP: 1.0}
    options = figures.estimate(view, strangers(view)).by_move.values()
    allowed = [option for option in options if option.move not in barred | {Action.PI}]
    total = sum(option.probability for option in allowed)
    mixed = {o.move: o.probability / total for o in allowed if o.probability}
    return mixed or {next((o.move for o in allowed), Action.OPEN): 1.0}


def _opening_wins(view: DaHuaView) -> bool | None:
    """None unless the seat's own dice settle the last call."""
    caller, last = view.calling.standing[0]
    if view.rules.count(view.dice or (), last) >= last.quantity:
        return view.seat == caller
    return None if odds_for(view).ways(last) else view.seat != caller


def _has_played_on(view: DaHuaView) -> bool:
    """Whether the seat has raised a call that its own dice made true."""
    return any(
        seat != view.seat and view.rules.count(view.dice or (), call) >= call.quantity
        for seat, call in calls_made(view)[:-1]
    )
