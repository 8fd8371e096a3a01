"""What all the environments agree on: how a round begins, who is asked, and what it pays."""

import dataclasses
import operator
from typing import Any

from shaizhong.games import DaHua, DaHuaRules, Result


def unshaken_round(rules: DaHuaRules, players: int, options: dict[str, Any] | None) -> DaHua:
    """The round that ``reset`` asks for with these options."""
    options = options or {}
    if "dice_left" in options:
        left = tuple(map(operator.index, options["dice_left"]))
        rules = dataclasses.replace(rules, dice_left=left)
    if "palifico_round" in options:
        rules = dataclasses.replace(rules, palifico_round=bool(options["palifico_round"]))
    return DaHua.start(players, rules, starter=operator.index(options.get("starter", 0)))


def seats_to_ask(game: DaHua) -> list[int]:
    """Those who may move out of turn, each of whom may pass, and then the one who must move."""
    awaited = game.awaited
    return [*(seat for seat in game.actors if seat not in awaited), awaited[0]]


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
