"""Moves that no player sends: those of bots, of the clock, and those that the host forces.

What is due follows from the log alone. A sensible move tells of the dice, so one that the host
can force on somebody who is online ignores their dice, unless they have kept the table waiting.
"""

from collections.abc import Callable, Iterable
from random import Random
from typing import Final, TypeAlias

from msgspec import Struct

from shaizhong._table import events
from shaizhong._table.games import part_for
from shaizhong._table.state import Player, Table
from shaizhong._table.transaction import Position, Transaction
from shaizhong.bots._internal import asking_order, default_move, good_move
from shaizhong.games import Move, View

#: How long a bot waits, at least, when a person could open out of turn.
_TIME_TO_OPEN_MS: Final = 3000
#: A player who keeps the table waiting this long may have a sensible move made for them.
PATIENCE_MS: Final = 20_000
#: How long a page holds a round's result, even if the next round has begun.
_REVEAL_MS: Final = 4500
_FURTHER_DUEL_MS: Final = 1500

#: Takes a player, a bot's name and the seat's view, and gives that bot's move.
Chooser: TypeAlias = Callable[[int, str, View], Move | None]


class BotTurn(Struct, frozen=True):
    """The bots that may move at one step of a round."""

    round: int
    step: int
    due: int
    #: Each player and its bot, in the order of asking: those who are out of turn come first.
    #: None stands for a seat whose move must ignore its dice.
    seats: tuple[tuple[int, str | None], ...]


def bot_turn(position: Position, pace: float) -> BotTurn | None:
    table, round_, game = position.table, position.table.round, position.game
    if game is None or round_ is None or round_.start.spoken:
        return None
    bots = [_bot_of(table.players[player]) for player in round_.players]
    if not any(bots):
        return None
    actors = asking_order(game)
    players = (table.players[round_.players[seat]] for seat in actors if bots[seat])
    seats = tuple((p.id, None if _needs_blind_stand_in(table, p) else _bot_of(p)) for p in players)
    if not seats:
        return None
    # Drawn from what everybody knows, so that a pause tells nothing of the dice.
    since = min(round_.awaited_since(player) for player, _ in seats)
    pause = Random(since).randint(*part_for(game.name).pauses_ms[game.phase()])
    if len(game.awaited) < len(actors) and len(seats) < len(actors):
        pause = _TIME_TO_OPEN_MS + pause // 4
    return BotTurn(round_.number, round_.step, since + round(pace * pause), seats)


def think(position: Position, turn: BotTurn, choose: Chooser) -> list[tuple[int, Move]]:
    """The moves of a bots' turn: none if all pass. It may take a while, and changes nothing."""
    round_, game = position.table.round, position.game
    assert round_ is not None
    assert game is not None
    moves = []
    for player, bot in turn.seats:
        view = game.view(round_.players.index(player))
        if move := choose(player, bot, view) if bot else default_move(view):
            moves.append((player, move))
            if len(game.awaited) == 1:
                break
    return moves


def play_bots(tx: Transaction, turn: BotTurn, moves: Iterable[tuple[int, Move]]) -> None:
    if bot_turn(tx.position, tx.settings.pace) != turn:
        return
    for player, move in moves:
        if tx.game is not None:
            tx.play(player, move, auto=tx.table.players[player].bot is None)


def deadline(position: Position) -> int | None:
    """When the clock next moves for somebody."""
    return min(_deadlines(position).values(), default=None)


def alarm(position: Position) -> int | None:
    """When ``play_clock`` next has something to do."""
    return deadline(position) or position.table.ends_at


def play_clock(tx: Transaction) -> None:
    table, clock = tx.table, tx.table.house.clock
    if table.ends_at is not None and table.ends_at <= tx.now:
        tx.emit(events.NightEnded("minutes"))
    elif table.round and clock:
        late = [player for player, due in _deadlines(tx.position).items() if due <= tx.now]
        play_for(tx, late, agreed=0 < table.round.clock <= clock)


def _deadlines(position: Position) -> dict[int, int]:
    """When the clock moves for each person who is awaited."""
    table = position.table
    if not (clock_ms := 1000 * table.house.clock):
        return {}
    people = (player for player in position.awaited if not _bot_of(table.players[player]))
    return {player: _able_to_move_since(table, player) + clock_ms for player in people}


def _bot_of(player: Player) -> str | None:
    return player.bot or player.stand_in or (None if player.seated else "odds")


def _able_to_move_since(table: Table, player: int) -> int:
    """When an awaited player's time starts: once their page has finished showing any reveal."""
    round_ = table.round
    assert round_ is not None
    since = round_.awaited_since(player) + part_for(round_.kind.name).reveal_ms(round_)
    if (previous := table.previous) and not previous.void:
        further_duels = len(previous.verdict.earlier) if previous.verdict else 0
        return max(since, previous.since + _REVEAL_MS + further_duels * _FURTHER_DUEL_MS)
    return since


def _needs_blind_stand_in(table: Table, player: Player) -> bool:
    """Whether a bot that the host has put in this seat must ignore the dice in its next move."""
    is_imposed = (player.stand_in or player.removed) and player.id != table.host
    if not is_imposed or not table.is_online(player) or table.round is None:
        return False
    return player.handed_over_at - _able_to_move_since(table, player.id) < PATIENCE_MS


def play_for(tx: Transaction, players: list[int], *, agreed: bool = False) -> None:
    """Make one automatic move for each. With ``agreed``, a clock that they knew of ran out."""
    for player in players:
        if player not in tx.position.awaited:
            continue
        round_, game = tx.in_play()
        view = game.view(round_.players.index(player))
        is_online = tx.table.is_online(tx.player(player))
        has_stalled = tx.now - _able_to_move_since(tx.table, player) >= PATIENCE_MS
        move = good_move(view) if agreed or not is_online or has_stalled else default_move(view)
        assert move is not None
        tx.play(player, move, auto=True)
