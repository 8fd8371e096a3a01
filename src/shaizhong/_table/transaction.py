"""The events that one command makes, gathered until they are committed or thrown away."""

from collections.abc import Callable
from random import Random
from typing import TypeAlias

from msgspec.structs import replace

from shaizhong._settings import Settings
from shaizhong._table import events, night
from shaizhong._table.games import part_for
from shaizhong._table.position import Position, game_after, new_game, phase_of
from shaizhong._table.reducer import evolve
from shaizhong._table.state import Player, RoundState
from shaizhong.dice import Dice
from shaizhong.errors import OutOfTurn, ShaizhongError
from shaizhong.games import Action, Game, Move
from shaizhong.games._internal import ORDER

#: Rolls so many dice with so many sides.
Roller: TypeAlias = Callable[[int, int], Dice]


class Refused(ShaizhongError):
    """A command that the table does not accept now, or from this sender."""


class Transaction:
    """One command's view of a table: each event that it emits is applied at once, and kept."""

    def __init__(
        self, position: Position, now: int, settings: Settings, roll: Roller, rng: Random
    ) -> None:
        self.table, self.game = position.table, position.game
        self.now = now
        self.settings = settings
        self.rng = rng
        self.events: list[events.Event] = []
        self._roll = roll

    @property
    def position(self) -> Position:
        return Position(self.table, self.game)

    def emit(self, event: events.Event) -> None:
        self.table = evolve(self.table, event, self.now)
        self.events.append(event)

    def player(self, player: int) -> Player:
        if player not in self.table.players:
            raise Refused("no_such_player")
        return self.table.players[player]

    def in_play(self) -> tuple[RoundState, Game]:
        if self.table.round is None or self.game is None:
            raise Refused("no_round")
        return self.table.round, self.game

    def begin(self, start: events.Started) -> None:
        self.emit(start)
        assert self.table.round is not None
        self.game = new_game(self.table.round)
        self._deal()

    def change_starter(self, player: int) -> None:
        self.emit(events.StarterChanged(player))
        self.game = Position(self.table).after([]).game

    def play(
        self,
        player: int,
        move: Move,
        *,
        auto: bool = False,
        spoken: bool = False,
        reversals: int = 0,
    ) -> None:
        """The one path of every move, whether a person, a bot or the clock makes it."""
        self._play(player, move, auto=auto, spoken=spoken, reversals=reversals)
        self._deal()
        if limit := night.limit_reached(self.table, self.now):
            self.emit(events.NightEnded(limit))

    def _deal(self) -> None:
        if self.game is not None:
            round_, game = self.in_play()
            for seat in round_.kind.to_deal(game):
                self._play(round_.players[seat], Action.ROLL)

    def _play(
        self,
        player: int,
        move: Move,
        *,
        auto: bool = False,
        spoken: bool = False,
        reversals: int = 0,
    ) -> None:
        round_, before = self.in_play()
        if player not in round_.players:
            raise Refused("not_dealt_in")
        seat = round_.players.index(player)
        rolls = move is Action.ROLL and move in before.legal_moves(seat)
        dice = self._roll(*before.dice_to_roll(seat)) if rolls else None
        for_order = phase_of(before) == ORDER
        moved = events.Moved(player, str(move), dice, auto, spoken, for_order, reversals=reversals)
        try:
            self.game = game = game_after(before, round_, moved)
        except OutOfTurn as error:
            on_turn = self.table.players[round_.players[error.fields["turn"]]]
            raise OutOfTurn("not_your_turn", on_turn=on_turn.name) from None
        moved = part_for(game.name).with_outcome(moved, game, round_)
        if len(before.awaited) > 1 and set(game.awaited) <= set(before.awaited):
            moved = replace(moved, same_wait=True)
        self.emit(moved)
        if game.over:
            self.finish()

    def finish(self) -> None:
        """End the round in play as it stands."""
        round_, game = self.table.round, self.game
        assert round_ is not None
        self.emit(part_for(game.name).ending(game, round_) if game else events.Ended())
        self.game = None
