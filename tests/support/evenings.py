"""Records of evenings among bots."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from shaizhong.bots import Bot
from shaizhong.bots._internal import play_out
from shaizhong.games import UNSEEN, Action, DaHua
from shaizhong.notation import Entry, Round


def evening(bots: Sequence[Bot], rounds: int, seed: object, rules: str = "") -> list[Round]:
    """Rounds among A, B, C and so on, with all their dice."""
    rng, game, played = Random(str(seed)), DaHua.start(len(bots), rules), []
    names = tuple("ABCDEFGHIJKL"[: len(bots)])
    for _ in range(rounds):
        steps = list(play_out(game, bots, rng))
        entries = tuple(Entry(*step[:3]) for step in steps if step[1] is not Action.KEEP)
        played.append(Round(game.rules, names, entries, game.turn))
        game = steps[-1][3].next_round()
    return played


def without_dice(round_: Round) -> Round:
    entries = (replace(entry, dice=UNSEEN) if entry.dice else entry for entry in round_.entries)
    return replace(round_, entries=tuple(entries))
