"""The part of a bot that is the same for every style of calling."""

from abc import ABC, abstractmethod
from random import Random

from shaizhong.bots._games import good_move, is_awaited
from shaizhong.games import Action, Call, DaHuaView, Move, View
from shaizhong.games._internal import lowest_legal


class BaseBot(ABC):
    """Sends each kind of Da Hua decision to a method of its own, and plays other games plainly."""

    def choose(self, view: View, rng: Random) -> Move | None:
        if not view.legal_moves:
            return None
        if not isinstance(view, DaHuaView) or (view.shaking and view.dice is None):
            return good_move(view)
        if view.shaking:
            again = Action.ROLL in view.legal_moves and self._shakes_again(view, rng)
            return Action.ROLL if again else Action.KEEP
        last = view.calling.last
        if last is not None and view.calling.challenger is not None:
            return self._answer_pi(view, last, rng)
        if last is not None and not is_awaited(view):
            return self._out_of_turn(view, last, rng)
        return self._on_turn(view, rng)

    @abstractmethod
    def _on_turn(self, view: DaHuaView, rng: Random) -> Move:
        """A call, an open or a pi."""

    def _shakes_again(self, view: DaHuaView, rng: Random) -> bool:
        return True

    def _out_of_turn(self, view: DaHuaView, last: Call, rng: Random) -> Move | None:
        return None

    def _answer_pi(self, view: DaHuaView, last: Call, rng: Random) -> Move:
        return Action.OPEN


class TurnBot(BaseBot):
    """A base for a bot of one's own that moves only on its turn. It shakes any straight again."""

    @abstractmethod
    def move(self, view: DaHuaView, rng: Random) -> Move:
        """One of ``view.legal_moves``: a call, a challenge, or the answer to a pi."""

    def _on_turn(self, view: DaHuaView, rng: Random) -> Move:
        return self.move(view, rng)

    def _answer_pi(self, view: DaHuaView, last: Call, rng: Random) -> Move:
        return self.move(view, rng)


def may_open(view: DaHuaView) -> bool:
    return Action.OPEN in view.legal_moves or Action.PI in view.legal_moves


def calls_made(view: DaHuaView) -> list[tuple[int, Call]]:
    """The round's calls so far, each with its seat."""
    return [(seat, move) for seat, move in view.history if isinstance(move, Call)]


def lowest_raises(view: DaHuaView) -> list[Call]:
    """The lowest legal call of each face and kind, lowest first."""
    return list(lowest_legal(view.calling))
