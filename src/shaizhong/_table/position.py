"""A table together with the referee's game for the round in play."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Self

from msgspec import Struct

from shaizhong._table.events import Event, Moved
from shaizhong._table.reducer import evolve
from shaizhong._table.state import RoundState, Table
from shaizhong.errors import ShaizhongError, Unreadable
from shaizhong.games import Action, Call, DaHua, Game, Move, start_game
from shaizhong.games._internal import BowlGame

_CALL = re.compile(r"([1-9][0-9]{0,3})x([1-6])( zhai)?")
_ACTIONS = {action.value: action for action in Action}


@lru_cache(maxsize=2048)
def written_move(text: str) -> Move:
    """The move with exactly this written form."""
    if call := _CALL.fullmatch(text):
        return Call(int(call[1]), int(call[2]), bool(call[3]))
    if text not in _ACTIONS:
        raise Unreadable("unreadable_move", text=text)
    return _ACTIONS[text]


def new_game(round_: RoundState) -> Game:
    players, starter = round_.players, round_.players.index(round_.start.starter)
    throw_for_order = not round_.start.in_order
    return start_game(round_.rules, len(players), starter=starter, throw_for_order=throw_for_order)


def game_after(game: Game, round_: RoundState, moved: Moved) -> Game:
    seat, move = round_.players.index(moved.player), written_move(moved.move)
    if moved.spoken and isinstance(game, DaHua) and isinstance(move, Call):
        return game.heard(seat, move)
    return game.apply(seat, move, moved.dice)


def phase_of(game: Game | None) -> str:
    if isinstance(game, DaHua):
        return "shaking" if game._shaking else "pi" if game.calling.stake > 1 else "calling"
    if isinstance(game, BowlGame):
        return "order" if game.ordering else "throwing"
    return "over"


class Position(Struct, frozen=True):
    table: Table
    #: None between rounds, and for a round that a later release's referee refuses.
    game: Game | None = None

    def after(self, events: Iterable[tuple[int, Event]]) -> Self:
        """The position after stored events, each with its time."""
        table = self.table
        for at, event in events:
            table = evolve(table, event, at)
        if (round_ := table.in_play) is None:
            return type(self)(table)
        known, game = self.table.in_play, self.game
        try:
            if game is None or known is None or known.start != round_.start:
                known, game = None, new_game(round_)
            for moved in round_.moves[known.step if known else 0 :]:
                game = game_after(game, round_, moved)
        except ShaizhongError:
            return type(self)(table)
        return type(self)(table, None if game.over else game)

    @property
    def awaited(self) -> list[int]:
        """The players that play is waiting for. In a spoken round the table cannot know."""
        round_ = self.table.round
        if self.game is None or round_ is None or round_.start.spoken:
            return []
        return [round_.players[seat] for seat in self.game.awaited]
