"""A table together with the referee's game for the round in play."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Self

from msgspec import Struct

from shaizhong._table.events import Event, Moved
from shaizhong._table.reducer import evolve
from shaizhong._table.state import RoundState, Table
from shaizhong.errors import ShaizhongError
from shaizhong.games import Game, start_game
from shaizhong.games._internal import game_type, written_move


def new_game(round_: RoundState) -> Game:
    players, starter = round_.players, round_.players.index(round_.start.starter)
    throw_for_order = not round_.start.in_order
    return start_game(round_.rules, len(players), starter=starter, throw_for_order=throw_for_order)


def game_after(game: Game, round_: RoundState, moved: Moved) -> Game:
    seat, move = round_.players.index(moved.player), written_move(moved.move)
    if moved.spoken:
        heard: Game = round_.kind.apply_spoken(game, seat, move, moved.reversals)
        return heard
    return game.apply(seat, move, moved.dice)


def phase_of(game: Game | None) -> str:
    return "over" if game is None else game_type(game.name).phase(game)


def next_starter(round_: RoundState) -> int:
    """The player whom a finished round makes the next one's starter."""
    with suppress(ShaizhongError):
        game = new_game(round_)
        for moved in round_.moves:
            game = game_after(game, round_, moved)
        if not round_.void and (seat := round_.kind.next_starter(game)) is not None:
            return round_.players[seat]
    return round_.start.starter


class Position(Struct, frozen=True):
    """What commands are judged against, and views are made from."""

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
