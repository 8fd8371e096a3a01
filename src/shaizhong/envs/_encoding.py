"""What every environment shares: views as arrays, moves as numbers, who is asked, and rewards.

Trained policies depend on the layout of the arrays, so it must not change.
"""

import dataclasses
import operator
from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import prod
from typing import Any, Final, TypeAlias

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from shaizhong.bots._internal import is_awaited
from shaizhong.dice import Dice
from shaizhong.errors import BadRules, IllegalMove
from shaizhong.games import (
    EXACT,
    Action,
    Call,
    Calling,
    DaHua,
    DaHuaRules,
    DaHuaView,
    Move,
    OpenMany,
    Result,
    Reversal,
)
from shaizhong.games._internal import as_call, reversal_of

Array: TypeAlias = NDArray[Any]
Observation: TypeAlias = dict[str, Array]
_ACTIONS: Final = (Action.OPEN, Action.PI, Action.GIVE_UP, Action.ROLL, Action.KEEP)
_STAKES: Final = (1, 2, 4, 8)
MOST_STRAIGHTS: Final = 3


class Encoding:
    """The actions and observations of one size of table under one set of rules.

    Under ``lose=die`` they are the same however many dice each seat has left.
    """

    def __init__(self, rules: DaHuaRules | str = "", players: int = 2) -> None:
        self._rules = _table_rules(DaHuaRules.parse(rules))
        ladder = Calling.start(players, _with_every_call(self._rules)).ladder
        self.ladder, self._players = ladder, players
        self._calls = {call: index for index, call in enumerate(ladder.heights)}
        #: The move that each action makes. None passes a chance to act out of turn.
        self.moves: tuple[Move | None, ...] = (None, *_ACTIONS, *self._calls, *self._later_moves())
        self._actions: dict[Move | None, int] = {
            move: action for action, move in enumerate(self.moves)
        }
        calls, sides = len(self._calls), ladder.rules.sides
        straights = MOST_STRAIGHTS if ladder.rules.straight == "reshake" else 0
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
        # These parts exist only under their options, so that other rules' layouts never change.
        if ladder.may_reverse:
            shapes |= {"direction": (1,), "reversals": (calls,)}
        if ladder.may_open_many:
            shapes["standing"] = (calls,)
        if ladder.rules.lose == "die":
            shapes["cups"] = (players, max(ladder.dice))
        if ladder.rules.palifico:
            shapes["palifico"] = (1,)
        #: The length of an observation.
        self.size = 0
        self._parts: dict[str, tuple[slice, tuple[int, ...]]] = {}
        for name, shape in shapes.items():
            self._parts[name] = slice(self.size, self.size + prod(shape)), shape
            self.size += prod(shape)

    def action(self, move: Move | None) -> int:
        """The action that makes a move."""
        if move not in self._actions:
            assert isinstance(move, Move), f"{move!r} is not a move"
            if isinstance(move, Call) and as_call(move) not in self._calls:
                raise self.ladder.why_never(as_call(move))
            raise IllegalMove("no_action_for_move", move=str(move))
        return self._actions[move]

    def split(self, vector: NDArray[np.float32]) -> dict[str, NDArray[np.float32]]:
        """The named parts of an observation's vector, or of a batch, each in its own shape."""
        batch = vector.shape[:-1]
        return {
            name: vector[..., span].reshape(batch + shape)
            for name, (span, shape) in self._parts.items()
        }

    def observe(self, view: DaHuaView) -> Observation:
        """What a seat knows, and the actions that it may take."""
        if view.seat is None or not self._is_for(view):
            raise BadRules("view_of_another_game")
        mask = np.zeros(len(self.moves), np.int8)
        mask[[self._actions[move] for move in view.legal_moves]] = 1
        mask[self._actions[None]] = bool(view.legal_moves) and not is_awaited(view)
        return {"observation": self._vector(view, view.seat), "action_mask": mask}

    def view(self, observation: Observation) -> DaHuaView:
        """The view of a seat that is asked to move, so that a bot or a book can be a policy."""
        return _view_of(self.split(observation["observation"]), self._rules, list(self._calls))

    def _hand_cells(self, hands: Iterable[Dice]) -> Array:
        """[hand, die]: where a sorted hand puts its 1s. A short hand repeats some of them."""
        span, (most, sides) = self._parts["hand"]
        cells = ([die * sides + face - 1 for die, face in enumerate(hand)] for hand in hands)
        return span.start + np.array([np.resize(each, most) for each in cells])

    def _later_moves(self) -> Iterator[Move]:
        if self.ladder.may_reverse:
            yield from map(reversal_of, self._calls)
        if self.ladder.may_open_many:
            yield from map(OpenMany, range(2, self._players))
        if EXACT in self.ladder.out_of_turn:
            yield EXACT

    def _is_for(self, view: DaHuaView) -> bool:
        return view.players == self._players and _table_rules(view.rules) == self._rules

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
                call = self._calls[as_call(move)]
                part["callers"][call, from_me(seat)] = 1
                part["order"][call] = place / len(self._calls)
                if isinstance(move, Reversal):
                    part["reversals"][call] = 1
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
        if "direction" in part:
            part["direction"][0] = calling.direction < 0
        if "standing" in part:
            part["standing"][[self._calls[call] for _, call in calling.standing]] = 1
        if "cups" in part:
            for seat, size in enumerate(view.rules.dice_per_seat(self._players)):
                part["cups"][from_me(seat), :size] = 1
        if "palifico" in part:
            part["palifico"][0] = view.rules.palifico_round
        return vector


@lru_cache(maxsize=1024)
def _table_rules(rules: DaHuaRules) -> DaHuaRules:
    return rules.at_match_start()


def _with_every_call(rules: DaHuaRules) -> DaHuaRules:
    """In a match the opening minimum falls with the dice, so any call may come to be legal."""
    return dataclasses.replace(rules, opening="any") if rules.lose == "die" else rules


@lru_cache(maxsize=64)
def encoding_for(rules: DaHuaRules, players: int) -> Encoding:
    return Encoding(rules, players)


def _view_of(
    part: dict[str, NDArray[np.float32]], rules: DaHuaRules, calls: list[Call]
) -> DaHuaView:
    """The view behind an observation. Its round is replayed, with made-up dice in other cups."""
    players, me = len(part["seat"]), int(part["seat"].argmax())

    def seat_at(one_hot: NDArray[np.float32]) -> int:
        return (me + int(one_hot.argmax())) % players

    if "cups" in part:
        left = tuple(np.roll(part["cups"].sum(axis=1), me).astype(int).tolist())
        is_palifico = "palifico" in part and bool(part["palifico"][0])
        rules = dataclasses.replace(rules, dice_left=left, palifico_round=is_palifico)
    cups = [(1,) * size for size in rules.dice_per_seat(players)]
    cups[me] = _faces(part["hand"])
    game = DaHua.deal(cups, rules, starter=seat_at(part["starter"]))
    shown = np.roll(part["straights"], me, axis=0)
    straights = tuple(
        (seat, _faces(faces)) for seat in range(players) for faces in shown[seat] if faces.any()
    )
    shaking = tuple(range(me, players)) if part["shaking"][0] else ()
    game = replace(game, straights=straights, shaking=shaking)

    for call in sorted(np.flatnonzero(part["order"]).tolist(), key=part["order"].__getitem__):
        reverses = "reversals" in part and part["reversals"][call]
        game = game.apply(game.turn, reversal_of(calls[call]) if reverses else calls[call])
    for pi in range(int(part["stake"].argmax())):
        game = game.apply(game.turn if pi else seat_at(part["challenger"]), Action.PI)
    return game.view(me)


def _faces(one_hot: NDArray[np.float32]) -> Dice:
    return tuple((one_hot.nonzero()[-1] + 1).tolist())


def unshaken_round(rules: DaHuaRules, players: int, options: dict[str, Any] | None) -> DaHua:
    """The round that ``reset`` asks for with these options."""
    options = options or {}
    if "dice_left" in options:
        left = tuple(map(operator.index, options["dice_left"]))
        rules = dataclasses.replace(rules, dice_left=left)
    if "palifico_round" in options:
        rules = dataclasses.replace(rules, palifico_round=bool(options["palifico_round"]))
    return DaHua.start(players, rules, starter=operator.index(options.get("starter", 0)))


def seats_to_ask(game: DaHua) -> list[int]:
    """Those who may move out of turn, each of whom may pass, and then the one who must move."""
    awaited = game.awaited
    return [*(seat for seat in game.actors if seat not in awaited), awaited[0]]


def rewards_of(result: Result, players: int) -> list[float]:
    """The duels added up. They come to zero: where one has no winner, the others share it."""
    rewards = [0.0] * players
    for duel in result.duels:
        if duel.loser is None:
            continue
        rewards[duel.loser] -= duel.stake
        others = [seat for seat in range(players) if seat != duel.loser]
        winners = others if duel.winner is None else [duel.winner]
        for seat in winners:
            rewards[seat] += duel.stake / len(winners)
    return rewards
