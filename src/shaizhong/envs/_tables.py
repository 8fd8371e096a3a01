"""The referee's rules as arrays, so that many rounds can be worked on at once."""

from functools import lru_cache
from typing import Final

import numpy as np
from msgspec.structs import replace

from shaizhong.bots._estimation import hands_for, suit_of
from shaizhong.envs._encoding import Array, Encoding, encoding_for, rewards_of, seats_to_ask
from shaizhong.games import Action, Call, Calling, DaHua, Move, Reversal
from shaizhong.games._internal import SHAKES, as_call, reversal_of

#: In place of a call's number, where there is no call.
NO_CALL: Final = -1
#: The parts of an observation that a state settles. They hold only 0 and 1.
_PARTS: Final = {
    "seat",
    "starter",
    "turn",
    "challenger",
    "stake",
    "shaking",
    "direction",
    "cups",
    "palifico",
}
_STRAIGHT: Final = (2, 3, 4, 5, 6)


@lru_cache(maxsize=16)
def tables_for(unshaken: DaHua) -> tuple["Turns", "Calls", "Cups"]:
    encoding = encoding_for(unshaken.rules, unshaken.players)
    return Turns(unshaken, encoding), Calls(unshaken.calling, encoding), Cups(unshaken, encoding)


class Cups:
    """Every hand that a round's cups can hold, and how each is thrown and observed."""

    def __init__(self, unshaken: DaHua, encoding: Encoding) -> None:
        rules, sizes = unshaken.rules, unshaken.calling.ladder.dice
        self.hands = hands = hands_for(rules)
        #: [hand, die]: its cells in an observation, and its faces with 0 for a missing die.
        self.cells = encoding._hand_cells(hands.all)
        most = self.cells.shape[1]
        self.faces = np.array([hand + (0,) * (most - len(hand)) for hand in hands.all], np.int8)
        ways = [np.rint(hands.shaken[size] * rules.sides**most).astype(int) for size in sizes]
        #: [seat, throw]: the hand from each of some equally likely throws.
        self.thrown = np.array([np.arange(len(each), dtype=np.int16).repeat(each) for each in ways])


class Calls:
    """Which call may follow which. Calls are numbered as in an observation."""

    def __init__(self, start: Calling, encoding: Encoding) -> None:
        numbers, moves = encoding._calls, encoding.moves
        #: [call]
        self.suit = np.array([suit_of(call) for call in numbers])
        self.quantity = np.array([call.quantity for call in numbers])
        self.zhai = np.array([call.zhai for call in numbers])
        #: [place]: the ``order`` that an observation gives a call made there.
        self.order = (np.arange(1, len(numbers) + 1) / len(numbers)).astype(np.float32)
        #: [action]: the call that it makes, if any, and whether as a reverse.
        self.made_by = np.array(
            [numbers[as_call(move)] if isinstance(move, Call) else NO_CALL for move in moves]
        )
        self.reverses = np.array([isinstance(move, Reversal) for move in moves])

        is_call = self.made_by != NO_CALL

        def follows_for(seat: int) -> Array:
            """[call, action], with a last row for NO_CALL."""
            follows, caller = np.tile(~is_call, (len(numbers) + 1, 1)), (seat - 1) % start.players
            after = {numbers[c]: start.after_call(caller, c, 0) for c in start.ladder.heights}
            for number, calling in (after | {NO_CALL: start}).items():
                follows[number, [encoding._actions[m] for m in calling.legal_moves()]] = True
            return follows

        self._follows = follows_for(start.turn)
        # Under palifico=free, these seats have more calls than the others.
        self._follows_by_seat = {seat: follows_for(seat) for seat in start.face_changers}
        # An earlier call still bars the calls of its own kind that could not have followed it.
        plain_action = np.flatnonzero(is_call)[self.made_by]
        other_kind = self.zhai[:, None] != self.zhai[self.made_by]
        self._beats = np.ones_like(self._follows)
        self._beats[:NO_CALL] = self._follows[:NO_CALL, plain_action] | other_kind | ~is_call

    def allowed(self, last: Array, rival: Array, seats: Array) -> Array:
        """[round, action]: false for each call that may not follow ``last``.

        ``rival`` is the round's highest call of the other kind, and ``seats`` who is asked.
        """
        allowed: Array = self._follows.take(last, axis=0) & self._beats.take(rival, axis=0)
        for seat, follows in self._follows_by_seat.items():
            allowed[seats == seat] = follows[last[seats == seat]]
        return allowed


class Turns:
    """A round with its calls and dice left out, as a state machine that is read off the referee.

    Who is asked next, who may challenge and who pays whom depend on the seats that called, but not
    on what they called. So the referee plays every line with one stand-in call and one stand-in
    hand for each seat, and even twelve players with every option have only a few thousand states.

    Each array has a row for each state. State 0 is the start, just after the first shake.
    A seat that may shake again is taken to hold a straight, and to throw another if it does.
    """

    def __init__(self, unshaken: DaHua, encoding: Encoding) -> None:
        self._call = unshaken.calling.legal_calls[0]
        stand_ins = [self._stand_in(move) for move in encoding.moves]
        moves = list(dict.fromkeys(stand_ins))
        self._column = np.array([moves.index(move) for move in stand_ins])
        self._is_call = np.array([isinstance(move, Call) for move in encoding.moves])
        _, first_action = np.unique(self._column, return_index=True)

        # A state is a round, and how many seats have passed since its last move.
        states = [(_shaken(unshaken), 0)]
        numbers = {states[0]: 0}
        seats, masks, cells, following = [], [], [], []
        for game, passed in states:
            seat = 0 if _is_over(game) else seats_to_ask(game)[passed]
            mask, ones = self._observe(game, seat, encoding)
            row = [-1] * len(moves)
            for column in np.flatnonzero(mask[first_action]).tolist():
                move = moves[column]
                state = (game, passed + 1) if move is None else (_after(game, seat, move), 0)
                row[column] = numbers.setdefault(state, len(states))
                if row[column] == len(states):
                    states.append(state)
            seats.append(seat)
            masks.append(mask)
            following.append(row)
            cells.append(ones)

        self._games = [game for game, _ in states]
        self._following = np.array(following)
        #: The seat that is asked.
        self.seat = np.array(seats)
        #: [state, action]. A seat that may call is allowed every call here.
        self.mask = np.array(masks)
        #: Where its parts of an observation hold a 1. Cells are repeated to fill a row.
        width = max(map(len, cells))
        self.cells = np.array([np.resize(ones, width) for ones in cells])
        self.over = np.array([_is_over(game) for game in self._games])
        #: How many of the latest calls can be opened, or were.
        self.standing = np.array([len(game.calling.standing) for game in self._games])
        self.rewards = lru_cache(maxsize=1 << 16)(self._rewards)

    def after(self, states: Array, actions: Array) -> Array:
        reached: Array = self._following.take(
            states * self._following.shape[1] + self._column[actions]
        )
        return reached

    def _rewards(self, state: int, reversals: int, *verdicts: int) -> list[float]:
        """For a state that is over. For each standing call, the last first, a verdict is 0, 1 or
        2 as the cups hold fewer than was called, just that, or more.
        """
        game = self._games[state]
        if (result := game.result) is None:
            standing = verdicts[: self.standing[state]]
            count, *earlier = [self._call.quantity - 1 + verdict for verdict in standing]
            result = replace(game.calling, reversals=reversals).result(count, earlier)
        return rewards_of(result, game.players)

    def _stand_in(self, move: Move | None) -> Move | None:
        if isinstance(move, Reversal):
            return reversal_of(self._call)
        return self._call if isinstance(move, Call) else move

    def _observe(self, game: DaHua, seat: int, encoding: Encoding) -> tuple[Array, Array]:
        view = game.view(seat)
        others = tuple(move for move in view.legal_moves if not isinstance(move, Call))
        observation = encoding.observe(replace(view, legal_moves=others))
        mask = observation["action_mask"].astype(bool)
        if seat == game.turn and not view.shaking and game.calling.challenger is None:
            mask |= self._is_call
        for name, part in encoding.split(observation["observation"]).items():
            part *= name in _PARTS
        return mask & (not _is_over(game)), np.flatnonzero(observation["observation"])


def _is_over(game: DaHua) -> bool:
    return game.over or game.calling.over


def _shaken(game: DaHua) -> DaHua:
    for seat in range(game.players):
        count, sides = game.dice_to_roll(seat)
        game = game.apply(
            seat, Action.ROLL, _STRAIGHT if (count, sides) == (5, 6) else (1,) * count
        )
    return game


def _after(game: DaHua, seat: int, move: Move) -> DaHua:
    """The round after a move, without what would tell equal states apart."""
    calling = game.calling
    if move in SHAKES:
        game = game.apply(seat, move, _STRAIGHT)
        return replace(game, straights=()) if move is Action.KEEP else game
    if not isinstance(move, Call):
        return replace(game, calling=calling.apply(seat, move))
    calling = calling.after_call(seat, move, calling.reversals)
    calling = replace(calling, reversals=calling.reversals % 2)
    # An observation finds the starter from the first call.
    return replace(game, calling=calling, history=((game.starter, calling.last),))
