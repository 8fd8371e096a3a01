"""What every environment shares: views as arrays, moves as numbers, who is asked, and rewards.

Trained policies depend on the layout of the arrays, so it must not change.
"""

import dataclasses
import operator
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import prod
from typing import Any, Final, Self, SupportsIndex, TypeAlias, TypeVar

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from shaizhong.bots._internal import asking_order, is_awaited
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
_T = TypeVar("_T")
_ACTIONS: Final = (Action.OPEN, Action.PI, Action.GIVE_UP, Action.ROLL, Action.KEEP)
_STAKES: Final = (1, 2, 4, 8)
MOST_STRAIGHTS: Final = 3


class Encoding:
    """The actions and observations of one size of table under one set of rules.

    Under ``lose=die`` they are the same however many dice each seat has left.
    """

    def __init__(self, rules: DaHuaRules | str = "", players: int = 2) -> None:
        self._rules = rules = _table_rules(DaHuaRules.parse(rules))
        if rules.lose == "die":
            # The opening minimum falls with the dice, so any call may come to be legal.
            rules = dataclasses.replace(rules, opening="any")
        self.ladder = ladder = Calling.start(players, rules).ladder
        self._players = players
        self._calls = {call: index for index, call in enumerate(ladder.heights)}
        #: The move that each action makes. None passes a chance to act out of turn.
        self.moves: tuple[Move | None, ...] = (None, *_ACTIONS, *self._calls)
        calls, sides = len(self._calls), rules.sides
        straights = MOST_STRAIGHTS if rules.straight == "reshake" else 0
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
        # These moves and parts exist only under their options, so other layouts never change.
        if ladder.may_reverse:
            self.moves += tuple(map(reversal_of, self._calls))
            shapes |= {"direction": (1,), "reversals": (calls,)}
        if ladder.may_open_many:
            self.moves += tuple(map(OpenMany, range(2, players)))
            shapes["standing"] = (calls,)
        if EXACT in ladder.out_of_turn:
            self.moves += (EXACT,)
        if rules.lose == "die":
            shapes["cups"] = (players, max(ladder.dice))
        if rules.palifico:
            shapes["palifico"] = (1,)
        self._actions = {move: action for action, move in enumerate(self.moves)}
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
        table = view.players, _table_rules(view.rules)
        if view.seat is None or table != (self._players, self._rules):
            raise BadRules("view_of_another_game")
        mask = np.zeros(len(self.moves), np.int8)
        mask.put([self._actions[move] for move in view.legal_moves], 1)
        mask[self._actions[None]] = bool(view.legal_moves) and not is_awaited(view)
        return {"observation": self._vector(view), "action_mask": mask}

    def view(self, observation: Observation) -> DaHuaView:
        """The view of a seat that is asked to move, so that a bot or a book can be a policy."""
        part, rules = self.split(observation["observation"]), self._rules
        players, me, calls = self._players, int(part["seat"].argmax()), list(self._calls)

        def seat_at(one_hot: NDArray[np.float32]) -> int:
            return (me + int(one_hot.argmax())) % players

        if "cups" in part:
            left = tuple(np.roll(part["cups"].sum(axis=1), me).astype(int).tolist())
            is_palifico = "palifico" in part and bool(part["palifico"][0])
            rules = dataclasses.replace(rules, dice_left=left, palifico_round=is_palifico)
        # The round is replayed, with made-up dice in the other cups.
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

    def _hand_cells(self, hands: Iterable[Dice]) -> Array:
        """[hand, die]: where a sorted hand puts its 1s. A short hand repeats some of them."""
        span, (most, sides) = self._parts["hand"]
        cells = ([die * sides + face - 1 for die, face in enumerate(hand)] for hand in hands)
        return np.array([span.start + np.resize(each, most) for each in cells])

    def _vector(self, view: DaHuaView) -> NDArray[np.float32]:
        me = view.seat or 0

        def from_me(seat: int) -> int:
            return (seat - me) % self._players

        vector = np.zeros(self.size, np.float32)
        part, calling = self.split(vector), view.calling
        for die, face in enumerate(sorted(view.dice or ())):
            part["hand"][die, face - 1] = 1
        part["seat"][me] = 1
        part["starter"][from_me(view.first_caller)] = 1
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


encoding_for: Final = lru_cache(maxsize=64)(Encoding)
_table_rules: Final = lru_cache(maxsize=1024)(DaHuaRules.at_match_start)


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


class Episode(Struct, frozen=True):
    """A round as the environments play it, where one seat at a time moves, passes or shakes."""

    game: DaHua
    #: The seats still to be asked. Those that may move out of turn come first.
    to_ask: tuple[int, ...]
    #: The first of them is shaking its cup, so chance moves next.
    is_chance: bool = False

    @classmethod
    def of(cls, game: DaHua) -> Self:
        if None in game.cups:
            return cls(game, (game.cups.index(None),), is_chance=True)
        return cls(game, tuple(asking_order(game)))

    def after(self, move: Move | None) -> "Episode":
        game, seat = self.game, self.to_ask[0]
        if move is None:
            if seat in game.awaited:
                raise IllegalMove("cannot_pass")
            return Episode(game, self.to_ask[1:])
        if move is Action.ROLL and move in game.legal_moves(seat):
            return Episode(game, (seat,), is_chance=True)
        return self.of(game.apply(seat, move))

    def shaken(self, dice: Dice) -> "Episode":
        return self.of(self.game.apply(self.to_ask[0], Action.ROLL, dice))

    def __deepcopy__(self, memo: object) -> Self:
        return self  # OpenSpiel clones a state by a deep copy


def numbered(choices: Sequence[_T], action: SupportsIndex | None) -> _T:
    if action is None or not 0 <= operator.index(action) < len(choices):
        raise IllegalMove("no_such_action", action=str(action), last=len(choices) - 1)
    return choices[operator.index(action)]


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
