"""The ``master`` bot: a book where there is one, and the full-table method elsewhere."""

from collections.abc import Mapping
from random import Random
from typing import Final, TypeVar

from shaizhong.bots._master.estimate import estimate
from shaizhong.bots._master.table import table_for
from shaizhong.bots._player import Player, calls_made
from shaizhong.games import Action, Call, DaHuaView, Move
from shaizhong.odds._calls import Outlook
from shaizhong.solver import Book, find_book

_Drawn = TypeVar("_Drawn")

# Waiting is always better than opening a call that one's own dice make this likely.
_PLAUSIBLE: Final = 0.4
# About what holding a straight adds to the chance of losing, as a part of a fair share.
_STRAIGHT_HANDICAP: Final = 0.1


class FullTableBot(Player):
    """Draws every move from ``estimate``."""

    def _on_turn(self, view: DaHuaView, rng: Random) -> Move:
        return self._estimated(view, rng) or Action.OPEN

    def _answer_pi(self, view: DaHuaView, last: Call, rng: Random) -> Move:
        return self._estimated(view, rng) or Action.OPEN

    def _out_of_turn(self, view: DaHuaView, last: Call, rng: Random) -> Move | None:
        outlook = Outlook(view.dice or (), view.players, view.rules)
        plausible = outlook.ways(last) / outlook.shakes > _PLAUSIBLE
        return None if plausible else self._estimated(view, rng)

    def _shakes_again(self, view: DaHuaView, rng: Random) -> bool:
        if all(seat != view.seat for seat, _ in view.straights):
            return True
        table = table_for(view.rules, view.players)
        chances = zip(table.hands.all, table.shaken[0].tolist(), strict=True)
        third = sum(chance for hand, chance in chances if view.rules.is_straight(hand))
        return bool(third < _STRAIGHT_HANDICAP / view.players)

    @staticmethod
    def _estimated(view: DaHuaView, rng: Random) -> Move | None:
        return _draw({option.move: option.probability for option in estimate(view).options}, rng)


class MasterBot(FullTableBot):
    """Leaves its book only where its own dice prove that opening loses, and then never risks more
    than that sure loss, so the book's guarantee holds.
    """

    def _on_turn(self, view: DaHuaView, rng: Random) -> Move:
        book = _book_for(view)
        if book is None:
            return super()._on_turn(view, rng)
        barred: set[Move] = {Action.PI}
        if book.covers(view):
            policy = book.policy(view)
            move = _draw(policy, rng)
            if move is not Action.OPEN or not _surely_true(view):
                return move
            if view.rules.max_stake > 1:
                barred |= policy.keys()  # they lead back into the book, which risks higher stakes
        options = [option for option in estimate(view).options if option.move not in barred]
        mixed = {option.move: option.probability for option in options if option.probability}
        best = options[0].move if options else None
        return (_draw(mixed, rng) if mixed else best) or Action.OPEN

    def _answer_pi(self, view: DaHuaView, last: Call, rng: Random) -> Move:
        book = _book_for(view)
        if book is None:
            return super()._answer_pi(view, last, rng)
        proved = _surely_true(view), _surely_false(view)
        wins, loses = proved if view.seat == view.calling.caller else proved[::-1]
        if book.covers(view):
            move = _draw(book.policy(view), rng)
            return Action.GIVE_UP if move is Action.OPEN and loses else move
        if not _has_played_on(view):
            return super()._answer_pi(view, last, rng)
        return Action.OPEN if wins else Action.GIVE_UP

    def _shakes_again(self, view: DaHuaView, rng: Random) -> bool:
        book = _book_for(view)
        if book is None:
            return super()._shakes_again(view, rng)
        return _draw(book.policy(view), rng) is Action.ROLL


def _book_for(view: DaHuaView) -> Book | None:
    if view.players != 2 or view.calling.spoken:
        return None
    return find_book(view.rules, starter=view.history[0][0] if view.history else view.calling.turn)


def _surely_true(view: DaHuaView) -> bool:
    last = view.calling.last
    return last is not None and view.rules.count(view.dice or (), last) >= last.quantity


def _surely_false(view: DaHuaView) -> bool:
    last = view.calling.last
    return last is not None and not Outlook(view.dice or (), view.players, view.rules).ways(last)


def _has_played_on(view: DaHuaView) -> bool:
    """Whether the seat has raised a call that its own dice made true."""
    return any(
        seat != view.seat and view.rules.count(view.dice or (), call) >= call.quantity
        for seat, call in calls_made(view)[:-1]
    )


def _draw(chances: Mapping[_Drawn, float], rng: Random) -> _Drawn:
    return rng.choices(list(chances), list(chances.values()))[0]
