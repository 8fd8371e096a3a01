"""The ``master`` bot: a book where there is one, and the full-table method elsewhere."""

from random import Random
from typing import Final

from shaizhong.bots._base import BaseBot, calls_made
from shaizhong.bots._challenges import draw
from shaizhong.bots._master.estimate import estimate, is_worth_a_thought
from shaizhong.bots._master.precomputed import precomputed_for
from shaizhong.games import Action, Call, DaHuaView, Move
from shaizhong.odds._internal import Outlook
from shaizhong.solver import Book
from shaizhong.solver._internal import trusted_book

# About what holding a straight adds to the chance of losing, as a part of a fair share.
_STRAIGHT_HANDICAP: Final = 0.1


class FullTableBot(BaseBot):
    """Draws every move from ``estimate``."""

    def policy(self, view: DaHuaView) -> dict[Move, float]:
        """How often it makes each move, when it is to call or to answer a pi."""
        return {o.move: o.probability for o in estimate(view).options if o.move and o.probability}

    def _on_turn(self, view: DaHuaView, rng: Random) -> Move:
        return draw(self.policy(view), rng)

    def _answer_pi(self, view: DaHuaView, last: Call, rng: Random) -> Move:
        return draw(self.policy(view), rng)

    def _out_of_turn(self, view: DaHuaView, last: Call, rng: Random) -> Move | None:
        if not is_worth_a_thought(view, last):
            return None
        return draw({option.move: option.probability for option in estimate(view).options}, rng)

    def _shakes_again(self, view: DaHuaView, rng: Random) -> bool:
        if all(seat != view.seat for seat, _ in view.straights):
            return True
        precomputed = precomputed_for(view.rules, view.players)
        chances = zip(precomputed.hands.all, precomputed.shaken[0].tolist(), strict=True)
        third = sum(chance for hand, chance in chances if view.rules.is_straight(hand))
        return bool(third < _STRAIGHT_HANDICAP / view.players)


class MasterBot(FullTableBot):
    """Leaves its book only where its own dice prove that opening loses, and then never risks more
    than that sure loss, so the book's guarantee holds.
    """

    def policy(self, view: DaHuaView) -> dict[Move, float]:
        book = book_for(view)
        if book is None:
            return super().policy(view)
        if not book.covers(view):
            # Otherwise it has taken over the seat of a person who left the book.
            return _playing_on(view, set()) if _has_played_on(view) else super().policy(view)
        policy = book.policy(view)
        if Action.OPEN not in policy or not _opening_loses(view):
            return policy
        # The book's own calls lead back into the book, which may risk a higher stake.
        instead = _playing_on(view, set(policy) if view.rules.max_stake > 1 else set())
        opens = policy.pop(Action.OPEN)
        for move, chance in instead.items():
            policy[move] = policy.get(move, 0) + opens * chance
        return policy

    def _shakes_again(self, view: DaHuaView, rng: Random) -> bool:
        book = book_for(view)
        if book is None:
            return super()._shakes_again(view, rng)
        return draw(book.policy(view), rng) is Action.ROLL


def book_for(view: DaHuaView) -> Book | None:
    if view.players != 2 or view.calling.spoken:
        return None
    return trusted_book(view.rules, starter=view._first_caller)


def _playing_on(view: DaHuaView, barred: set[Move]) -> dict[Move, float]:
    """The full-table method, kept from any move that could cost more than a plain open."""
    if view.calling.challenger is not None:
        return {Action.OPEN if _opening_wins(view) else Action.GIVE_UP: 1.0}
    allowed = [o for o in estimate(view).options if o.move not in barred | {Action.PI}]
    total = sum(option.probability for option in allowed)
    mixed = {o.move: o.probability / total for o in allowed if o.move and o.probability}
    return mixed or {next((o.move for o in allowed if o.move), Action.OPEN): 1.0}


def _opening_wins(view: DaHuaView) -> bool:
    return _proved(view) is (view.seat == view.calling.caller)


def _opening_loses(view: DaHuaView) -> bool:
    return _proved(view) is (view.seat != view.calling.caller)


def _proved(view: DaHuaView) -> bool | None:
    """Whether the last call is true, if the seat's own dice settle it."""
    last, hand = view.calling.last, view.dice or ()
    if last is None:
        return None
    if view.rules.count(hand, last) >= last.quantity:
        return True
    return None if Outlook(hand, view.players, view.rules).ways(last) else False


def _has_played_on(view: DaHuaView) -> bool:
    """Whether the seat has raised a call that its own dice made true."""
    return any(
        seat != view.seat and view.rules.count(view.dice or (), call) >= call.quantity
        for seat, call in calls_made(view)[:-1]
    )
