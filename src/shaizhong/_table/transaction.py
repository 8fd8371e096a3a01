"""The events that one command makes, gathered until they are committed or thrown away."""

from collections.abc import Callable
from random import Random
from typing import TypeAlias

from msgspec.structs import replace

from shaizhong._settings import Settings
from shaizhong._table import events
from shaizhong._table.position import Position, game_after, new_game, phase_of
from shaizhong._table.reducer import evolve
from shaizhong._table.state import Player, RoundState
from shaizhong.dice import Dice
from shaizhong.errors import OutOfTurn, ShaizhongError
from shaizhong.games import Action, DaHua, Game, Move, Outcome
from shaizhong.games._internal import BowlGame

#: Rolls so many dice with so many sides.
Roller: TypeAlias = Callable[[int, int], Dice]


class Refused(ShaizhongError):
    """A command that the table does not accept now, or from this sender."""


class Transaction:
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

    def change_starter(self, player: int) -> None:
        self.emit(events.StarterChanged(player))
        self.game = Position(self.table).after([]).game

    def play(self, player: int, move: Move, *, auto: bool = False, spoken: bool = False) -> None:
        """The one path of every move, whether a person, a bot or the clock makes it."""
        round_, before = self.in_play()
        if player not in round_.players:
            raise Refused("not_dealt_in")
        seat = round_.players.index(player)
        rolls = move is Action.ROLL and move in before.legal_moves(seat)
        dice = self._roll(*before.dice_to_roll(seat)) if rolls else None
        moved = events.Moved(player, str(move), dice, auto, spoken, phase_of(before) == "order")
        try:
            self.game = game = game_after(before, round_, moved)
        except OutOfTurn as error:
            on_turn = self.table.players[round_.players[error.fields["turn"]]]
            raise OutOfTurn("not_your_turn", on_turn=on_turn.name) from None
        if isinstance(game, BowlGame) and game.last and not moved.for_order:
            moved = replace(moved, thrown=_thrown(game.last, round_))
        if len(before.awaited) > 1 and set(game.awaited) <= set(before.awaited):
            moved = replace(moved, same_wait=True)
        self.emit(moved)
        if game.over:
            self.finish()

    def finish(self) -> None:
        """End the round in play as it stands."""
        round_, game = self.table.round, self.game
        assert round_ is not None
        verdict = _verdict(game, round_) if isinstance(game, DaHua) else None
        self.emit(events.Ended(verdict, bowl_of(game, round_)))
        self.game = None


def bowl_of(game: Game | None, round_: RoundState) -> events.Bowl | None:
    if not isinstance(game, BowlGame):
        return None
    view = game.view(None)
    order = tuple(tuple(round_.players[seat] for seat in group) for group in view.order)
    return events.Bowl(order, view.lap, view.pot)


def _thrown(outcome: Outcome, round_: RoundState) -> events.Thrown:
    throw, mark = outcome.throw, outcome.mark
    met = (round_.players[mark.seat], mark.points) if mark else None
    return events.Thrown(
        throw.kind, throw.points, outcome.won, outcome.lost, outcome.again, met, outcome.owner_lost
    )


def _verdict(game: DaHua, round_: RoundState) -> events.Verdict | None:
    if (result := game.result) is None:
        return None
    players, rules, call = round_.players, game.rules, game.calling.last
    cups = None
    if (lifted := game.view(None).cups) and call:
        cups = tuple(
            events.LiftedCup(player, dice, rules.matches(dice, call), rules.count(dice, call))
            for player, dice in zip(players, lifted, strict=True)
        )
    winner, challenger = (
        None if seat is None else players[seat] for seat in (result.winner, game.calling.challenger)
    )
    return events.Verdict(
        players[result.loser], winner, challenger, result.stake, result.count, result.ending, cups
    )
