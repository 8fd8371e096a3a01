"""Moves that are made for a player who did not ask for them.

A sensible move tells of the dice. So one that the host can force on somebody who is at the table
is made blind, unless that player has kept the table waiting.
"""

from typing import Final

from shaizhong._table.games import part_for
from shaizhong._table.state import Player, Table
from shaizhong._table.transaction import Transaction
from shaizhong.bots._internal import default_move, good_move

PATIENCE_MS: Final = 20_000
#: How long a page holds a round's result, even if the next round has begun.
_REVEAL_MS: Final = 4500
_FURTHER_DUEL_MS: Final = 1500


def able_to_move_since(table: Table, player: int) -> int:
    """When an awaited player's time starts: once their page has finished showing any reveal."""
    round_ = table.round
    assert round_ is not None
    since = round_.awaited_since(player) + part_for(round_.kind.name).reveal_ms(round_)
    if (previous := table.previous) and not previous.void:
        further_duels = len(previous.verdict.earlier) if previous.verdict else 0
        return max(since, previous.since + _REVEAL_MS + further_duels * _FURTHER_DUEL_MS)
    return since


def needs_blind_stand_in(table: Table, player: Player) -> bool:
    """Whether a bot that the host has put in this seat must make its next move blind."""
    is_imposed = (player.stand_in or player.removed) and player.id != table.host
    if not is_imposed or not table.is_online(player) or table.round is None:
        return False
    return player.handed_over_at - able_to_move_since(table, player.id) < PATIENCE_MS


def play_for(tx: Transaction, players: list[int], *, agreed: bool = False) -> None:
    """Make one automatic move for each. ``agreed`` is for a clock that was not shortened."""
    for player in players:
        if player not in tx.position.awaited:
            continue
        round_, game = tx.in_play()
        view = game.view(round_.players.index(player))
        is_online = tx.table.is_online(tx.player(player))
        has_stalled = tx.now - able_to_move_since(tx.table, player) >= PATIENCE_MS
        move = good_move(view) if agreed or not is_online or has_stalled else default_move(view)
        assert move is not None
        tx.play(player, move, auto=True)
