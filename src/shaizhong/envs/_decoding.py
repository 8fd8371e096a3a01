"""From an observation back to the view that it was made from."""

import dataclasses

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from shaizhong.dice import Dice
from shaizhong.games import Action, Call, DaHua, DaHuaRules, DaHuaView
from shaizhong.games._internal import reversal_of


def view_of(
    part: dict[str, NDArray[np.float32]], rules: DaHuaRules, calls: list[Call]
) -> DaHuaView:
    """For the seat that is asked. The round is replayed, with stand-ins for the other cups."""
    players, me = len(part["seat"]), int(part["seat"].argmax())

    def seat_at(one_hot: NDArray[np.float32]) -> int:
        return (me + int(one_hot.argmax())) % players

    if "cups" in part:
        left = tuple(np.roll(part["cups"].sum(axis=1), me).astype(int).tolist())
        is_palifico = "palifico" in part and bool(part["palifico"][0])
        rules = dataclasses.replace(rules, dice_left=left, palifico_round=is_palifico)
    cups = [(1,) * size for size in rules.dice_per_seat(players)]
    cups[me] = _faces(part["hand"])
    game = DaHua.deal(cups, rules, starter=seat_at(part["starter"]))
    shown = np.roll(part["straights"], me, axis=0)
    straights = tuple(
        (seat, _faces(faces)) for seat in range(players) for faces in shown[seat] if faces.any()
    )
    shaking = tuple(range(me, players)) if part["shaking"][0] else ()
    game = replace(game, straights=straights, shaking=shaking)

    for call in sorted(np.flatnonzero(part["order"]).tolist(), key=part["order"].__getitem__):
        reverses = "reversals" in part and part["reversals"][call]
        game = game.apply(game.turn, reversal_of(calls[call]) if reverses else calls[call])
    for pi in range(int(part["stake"].argmax())):
        game = game.apply(game.turn if pi else seat_at(part["challenger"]), Action.PI)
    return game.view(me)


def _faces(one_hot: NDArray[np.float32]) -> Dice:
    return tuple((one_hot.nonzero()[-1] + 1).tolist())
