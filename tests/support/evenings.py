"""Records of evenings among bots."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from shaizhong.bots import Bot
from shaizhong.bots._internal import play_out
from shaizhong.games import Action, DaHuaRules
from shaizhong.games._internal import UNSEEN
from shaizhong.notation import Entry, Round
from shaizhong.notation._internal import Lineup, game_after


def evening(bots: Sequence[Bot], rounds: int, seed: object, rules: str = "") -> list[Round]:
    """Rounds among A, B, C and so on, with all their dice. One match follows another."""
    rng, played = Random(str(seed)), []
    lineup = Lineup(DaHuaRules.parse(rules), tuple("ABCDEFGHIJKL"[: len(bots)]))
    for _ in range(rounds):
        playing = [bots[lineup.players.index(name)] for name in lineup.playing]
        steps = list(play_out(game_after(lineup.round()), playing, rng))
        entries = (Entry(*step[:3]) for step in steps if step[1] is not Action.KEEP)
        played.append(lineup.round(*entries))
        lineup = lineup.after(steps[-1][3])
    return played


def without_dice(round_: Round) -> Round:
    entries = (replace(entry, dice=UNSEEN) if entry.dice else entry for entry in round_.entries)
    return replace(round_, entries=tuple(entries))
