"""Da Hua's views as arrays, and its moves as numbers. Trained policies depend on this layout."""

from functools import lru_cache
from math import prod
from typing import Any, Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from shaizhong.bots._internal import is_awaited
from shaizhong.errors import BadRules
from shaizhong.games import Action, Call, Calling, DaHuaRules, DaHuaView, Move, Result

Observation: TypeAlias = dict[str, NDArray[Any]]

_ACTIONS: Final = (Action.OPEN, Action.PI, Action.GIVE_UP, Action.ROLL, Action.KEEP)
_STAKES: Final = (1, 2, 4, 8)
_MOST_STRAIGHTS: Final = 3


class Encoding:
    """The actions and observations of one size of table under one set of rules."""

    def __init__(self, rules: DaHuaRules | str = "", players: int = 2) -> None:
        ladder = Calling.start(players, rules)._ladder
        self._ladder, self._players = ladder, players
        self._calls = {call: index for index, call in enumerate(ladder.heights)}
        #: The move that each action makes. None passes a chance to act out of turn.
        self.moves: tuple[Move | None, ...] = (None, *_ACTIONS, *self._calls)
        self._actions: dict[Move | None, int] = {
            move: action for action, move in enumerate(self.moves)
        }
        calls, sides = len(self._calls), ladder.rules.sides
        straights = _MOST_STRAIGHTS if ladder.rules.straight == "reshake" else 0
        shapes = {
            "hand": (max(ladder.dice), sides),
            "seat": (players,),
            "starter": (players,),
            "turn": (players,),
            "callers": (calls, players),
            "order": (calls,),
            "last": (calls,),
            "challenger": (players,),
            "stake": (len(_STAKES),),
            "shaking": (1,),
            "straights": (players, straights, sides),
        }
        #: The length of an observation.
        self.size = 0
        self._parts = {}
        for name, shape in shapes.items():
            self._parts[name] = slice(self.size, self.size + prod(shape)), shape
            self.size += prod(shape)

    def action(self, move: Move | None) -> int:
        """The action that makes a move."""
        if move not in self._actions:
            assert isinstance(move, Call), f"{move!r} is not a move"
            raise self._ladder.why_never(move)
        return self._actions[move]

    def split(self, vector: NDArray[np.float32]) -> dict[str, NDArray[np.float32]]:
        """The named parts of an observation's vector, each in its own shape."""
        return {name: vector[span].reshape(shape) for name, (span, shape) in self._parts.items()}

    def observe(self, view: DaHuaView) -> Observation:
        """What a seat knows, and the actions that it may take."""
        if view.seat is None or view.calling._ladder != self._ladder:
            raise BadRules("view_of_another_game")
        mask = np.zeros(len(self.moves), np.int8)
        mask[[self._actions[move] for move in view.legal_moves]] = 1
        mask[self._actions[None]] = bool(view.legal_moves) and not is_awaited(view)
        return {"observation": self._vector(view, view.seat), "action_mask": mask}

    def _vector(self, view: DaHuaView, me: int) -> NDArray[np.float32]:
        def from_me(seat: int) -> int:
            return (seat - me) % self._players

        vector = np.zeros(self.size, np.float32)
        part, calling = self.split(vector), view.calling
        for die, face in enumerate(sorted(view.dice or ())):
            part["hand"][die, face - 1] = 1
        part["seat"][me] = 1
        part["starter"][from_me(view.history[0][0] if view.history else calling.turn)] = 1
        part["turn"][from_me(calling.turn)] = 1
        # No call can be made twice in a round, so a slot for each holds the whole history.
        for place, (seat, move) in enumerate(view.history, 1):
            if isinstance(move, Call):
                part["callers"][self._calls[move], from_me(seat)] = 1
                part["order"][self._calls[move]] = place / len(self._calls)
        if calling.last is not None:
            part["last"][self._calls[calling.last]] = 1
        if calling.challenger is not None:
            part["challenger"][from_me(calling.challenger)] = 1
        part["stake"][_STAKES.index(calling.stake)] = 1
        part["shaking"][0] = bool(view.shaking)
        shown = [0] * self._players
        for seat, dice in view.straights:
            part["straights"][from_me(seat), shown[seat], [face - 1 for face in dice]] = 1
            shown[seat] += 1
        return vector


@lru_cache(maxsize=64)
def encoding_for(rules: DaHuaRules, players: int) -> Encoding:
    return Encoding(rules, players)


def rewards_of(result: Result, players: int) -> list[float]:
    """Rewards add up to zero: a third straight has no winner, so the others share its stake."""
    loser, winner, stake = result.loser, result.winner, result.stake
    rewards = [stake / (players - 1) if winner is None else 0.0] * players
    if winner is not None:
        rewards[winner] = float(stake)
    rewards[loser] = -float(stake)
    return rewards
