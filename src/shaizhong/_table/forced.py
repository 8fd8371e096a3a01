"""Moves that are made for a player who did not ask for them.

A sensible move tells of the dice. So one that the host can force on somebody who is at the table
is made blind, unless that player has kept the table waiting.
"""

from typing import Final

from shaizhong._table.transaction import Transaction
from shaizhong.bots import get_bot
from shaizhong.bots._internal import blind_move

PATIENCE_MS: Final = 20_000


def has_stalled(tx: Transaction, player: int) -> bool:
    round_ = tx.table.in_play
    if round_ is None or player not in tx.position.awaited:
        return False
    return tx.now - round_.awaited_since(player) >= PATIENCE_MS


def play_for(tx: Transaction, players: list[int], *, agreed: bool = False) -> None:
    """Make one automatic move for each. ``agreed`` is for the clock that the round began with."""
    for player in players:
        if player not in tx.position.awaited:
            continue
        round_, game = tx.in_play()
        view = game.view(round_.players.index(player))
        is_online = tx.table.is_online(tx.player(player))
        if agreed or not is_online or has_stalled(tx, player):
            move = get_bot("odds").choose(view, tx.rng)
        else:
            move = blind_move(view)
        assert move is not None
        tx.play(player, move, auto=True)
