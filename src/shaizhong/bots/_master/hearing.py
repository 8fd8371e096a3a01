"""From one seat's view of one round to what has been told."""

from functools import lru_cache
from typing import Final

import numpy as np

from shaizhong.bots._base import calls_made
from shaizhong.bots._hands import Array, suit_of
from shaizhong.bots._master.habits import likelihoods
from shaizhong.bots._master.network import shipped_mind, sigmoid
from shaizhong.bots._master.table import reaching, table_for
from shaizhong.bots._master.talk import Talk
from shaizhong.games import Action, Call, Calling, DaHuaView

# At least this many of the latest calls are weighed, and fewer than twice as many. The bound
# keeps a move quick in a round of hundreds of calls; moving it in steps keeps the cache useful.
_RECALL: Final = 32


def hear_calls(view: DaHuaView) -> Talk:
    """A batch of one round, after its calls."""
    made = calls_made(view)
    if view.calling.spoken:
        return _hear_spoken(view, *made[0])
    calls = tuple(call for _, call in made)
    first = made[0][0] if made else view.calling.turn
    calling = Calling.start(view.players, view.rules, starter=first)
    forgotten = max(len(calls) // _RECALL - 1, 0) * _RECALL
    for call in calls[:forgotten]:
        calling = calling.apply(calling.turn, call)
    return _hear(calling, calls[forgotten:])[0]


def hear_pis(talk: Talk, view: DaHuaView) -> Talk:
    """After the round's pis too: a seat that raises the stake probably expects to win."""
    table = talk.table
    for seat, move in view.history:
        if move is Action.PI and seat != view.seat:
            needed = talk.quantity - table.hands.counts[talk.suit[0]]
            true = reaching(talk.read_without(seat), 0, talk.suit, needed)
            winning = true if seat == view.calling.caller else 1 - true
            talk = talk.knowing(seat, 0.15 + sigmoid(10 * (winning - 0.65)))
    return talk


@lru_cache(maxsize=1024)
def _hear(start: Calling, calls: tuple[Call, ...]) -> tuple[Talk, Calling]:
    if not calls:
        return Talk.start(table_for(start.rules, start.players), start), start
    talk, calling = _hear(start, calls[:-1])
    calling = calling.apply(calling.turn, calls[-1])
    suits, quantities = _as_batch(calls[-1])
    by = likelihoods(shipped_mind().habits, talk, suits, quantities)
    return talk.after([calling], suits, quantities, by), calling


def _hear_spoken(view: DaHuaView, seat: int, call: Call) -> Talk:
    """With the calls before it unknown, a call only hints that its caller holds some."""
    talk, _ = _hear(Calling.start(view.players, view.rules, starter=seat), ())
    suits, quantities = _as_batch(call)
    hint = np.exp(0.5 * talk.table.hands.counts[suits][:, None])
    return talk.after([view.calling], suits, quantities, hint)


def _as_batch(call: Call) -> tuple[Array, Array]:
    return np.array([suit_of(call)]), np.array([call.quantity])
