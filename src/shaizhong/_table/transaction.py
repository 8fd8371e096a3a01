"""A table with the referee's game, and the transaction in which one command adds events to it."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Annotated, Final, TypeAlias

from msgspec import Meta, Struct, json
from msgspec.structs import replace

from shaizhong._settings import Settings
from shaizhong._table import events
from shaizhong._table.events import Moved, Row, read_events
from shaizhong._table.games import part_for
from shaizhong._table.reducer import evolve
from shaizhong._table.state import Player, RoundState, Table, write_checkpoint
from shaizhong.dice import Dice
from shaizhong.errors import OutOfTurn, ShaizhongError
from shaizhong.games import Action, Game, Move, start_game
from shaizhong.games._internal import ORDER, written_move

#: A checkpoint is stored with each new round, and within a long one after this many rows.
_CHECKPOINT_EVERY: Final = 256


def game_of(round_: RoundState, game: Game | None = None, step: int = 0) -> Game:
    """The referee's game after the round's moves. ``game`` is the one at ``step``, if known."""
    if game is None:
        seats, starter, in_order = len(round_.players), round_.starter_seat, round_.start.in_order
        game = start_game(round_.rules, seats, starter=starter, throw_for_order=not in_order)
    for moved in round_.moves[step:]:
        game = _game_after(game, round_, moved)
    return game


def _game_after(game: Game, round_: RoundState, moved: Moved) -> Game:
    seat, move = round_.players.index(moved.player), written_move(moved.move)
    if moved.spoken:
        return game.heard(seat, move, reversals=moved.reversals)
    return game.apply(seat, move, moved.dice)


class Position(Struct, frozen=True):
    """What commands are judged against, and views are made from."""

    table: Table
    #: None between rounds, and for a stored round that this release's referee refuses.
    game: Game | None = None
    #: The sequence number of the log's last row.
    seq: int = 0

    def after(self, rows: Sequence[Row]) -> "Position":
        """The position after the log's next rows."""
        table, seq = self.table, self.seq + len(rows)
        for at, event in read_events(rows, self.seq):
            table = evolve(table, event, at)
        if (round_ := table.in_play) is None:
            return Position(table, None, seq)
        known = self.table.in_play
        try:
            if self.game and known and known.start == round_.start:
                game = game_of(round_, self.game, known.step)
            else:
                game = game_of(round_)
        except ShaizhongError:
            return Position(table, None, seq)
        return Position(table, None if game.over else game, seq)

    @property
    def awaited(self) -> list[int]:
        """The players that play is waiting for. In a spoken round the table cannot know."""
        round_ = self.table.round
        if self.game is None or round_ is None or round_.start.spoken:
            return []
        return [round_.players[seat] for seat in self.game.awaited]


#: Rolls so many dice with so many sides.
Roller: TypeAlias = Callable[[int, int], Dice]
CommandId: TypeAlias = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9_-]{1,40}\Z")]


class BaseCommand(Struct, frozen=True, tag_field="type"):
    id: CommandId


class Refused(ShaizhongError):
    """A command that the table does not accept now, or from this sender."""


class Transaction:
    """One command's view of a table: each event that it emits is applied at once, and kept."""

    def __init__(
        self, before: Position, now: int, settings: Settings, roll: Roller, rng: Random
    ) -> None:
        self.before = before
        self.table, self.game = before.table, before.game
        self.now = now
        self.settings = settings
        self.rng = rng
        self.events: list[events.Event] = []
        self._roll = roll

    @property
    def position(self) -> Position:
        return Position(self.table, self.game, self.before.seq + 1)

    def row(self, command: str | None = None) -> Row:
        """What has been emitted, as the log's next row."""
        table, seq = self.table, self.before.seq + 1
        is_due = table.round_number != self.before.table.round_number or not seq % _CHECKPOINT_EVERY
        checkpoint = write_checkpoint(table) if is_due else None
        emitted = json.encode(self.events).decode()
        return Row(table.code, seq, self.now, table.round_number, command, emitted, checkpoint)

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

    def begin(self, event: events.Started | events.StarterChanged) -> None:
        """Start a round, or the one in play again from another seat, and shake any empty cups."""
        self.emit(event)
        assert self.table.round is not None
        self.game = game_of(self.table.round)
        self._deal()

    def play(self, player: int, move: Move, *, auto: bool = False) -> None:
        """Make a move, deal any dice that it calls for, and end the evening if that is due."""
        self.make(Moved(player, str(move), auto=auto))
        self._deal()
        if limit := self.table.limit_reached(self.now):
            self.emit(events.NightEnded(limit))

    def _deal(self) -> None:
        if self.game is not None:
            round_, game = self.in_play()
            for seat in game.to_deal():
                self.make(Moved(round_.players[seat], str(Action.ROLL)))

    def make(self, moved: Moved) -> None:
        """Roll any dice that a move needs, put it to the referee, and emit what came of it.

        Every move is made here, whether it is a person's, a bot's or the clock's.
        """
        round_, before = self.in_play()
        if moved.player not in round_.players:
            raise Refused("not_dealt_in")
        seat = round_.players.index(moved.player)
        rolls = moved.move == str(Action.ROLL) and Action.ROLL in before.legal_moves(seat)
        dice = self._roll(*before.dice_to_roll(seat)) if rolls else None
        moved = replace(moved, dice=dice, for_order=before.phase() == ORDER)
        try:
            self.game = game = _game_after(before, round_, moved)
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
