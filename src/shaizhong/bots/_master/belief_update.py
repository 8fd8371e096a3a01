"""Builds the public belief of one round from a view, by Bayes' rule on each move."""

from dataclasses import replace
from functools import lru_cache
from typing import Final

import numpy as np

from shaizhong.bots._base import calls_made
from shaizhong.bots._hands import Array, suit_of
from shaizhong.bots._master.networks import shipped_networks, sigmoid
from shaizhong.bots._master.opponent_model import likelihoods
from shaizhong.bots._master.precomputed import precomputed_for, tail_chance
from shaizhong.bots._master.public_belief import PublicBelief
from shaizhong.games import Action, Call, Calling, DaHuaView

# At least this many of the latest calls are weighed, and fewer than twice as many. The bound
# keeps a move quick in a round of hundreds of calls; moving it in steps keeps the cache useful.
_HISTORY_WINDOW: Final = 32


def belief_after_calls(view: DaHuaView) -> PublicBelief:
    """A batch of one round, after its calls."""
    made = calls_made(view)
    if view.calling.spoken:
        return _after_spoken_calls(view, made)
    calls = tuple(call for _, call in made)
    first = made[0][0] if made else view.calling.turn
    calling = Calling.start(view.players, view.rules, starter=first)
    forgotten = max(len(calls) // _HISTORY_WINDOW - 1, 0) * _HISTORY_WINDOW
    for call in calls[:forgotten]:
        calling = calling.apply(calling.turn, call)
    return _after_calls(calling, calls[forgotten:])[0]


def belief_after_pis(public: PublicBelief, view: DaHuaView) -> PublicBelief:
    """After the round's pis too: a seat that raises the stake probably expects to win."""
    precomputed = public.precomputed
    for seat, move in view.history:
        if move is Action.PI and seat != view.seat:
            needed = public.quantity - precomputed.hands.counts[public.suit[0]]
            true = tail_chance(public.reader_tails_without(seat), 0, public.suit, needed)
            winning = true if seat == view.calling.caller else 1 - true
            public = public.conditioned(seat, 0.15 + sigmoid(10 * (winning - 0.65)))
    return public


@lru_cache(maxsize=1024)
def _after_calls(start: Calling, calls: tuple[Call, ...]) -> tuple[PublicBelief, Calling]:
    if not calls:
        return PublicBelief.start(precomputed_for(start.rules, start.players), start), start
    public, calling = _after_calls(start, calls[:-1])
    calling = calling.apply(calling.turn, calls[-1])
    suits, quantities = _as_batch(calls[-1])
    likelihood = likelihoods(shipped_networks().opponent_model, public, suits, quantities)
    return public.after([calling], suits, quantities, likelihood), calling


def _after_spoken_calls(view: DaHuaView, made: list[tuple[int, Call]]) -> PublicBelief:
    """With the calls before it unknown, a call only hints that its caller holds some."""
    public, _ = _after_calls(Calling.start(view.players, view.rules), ())
    for seat, call in made:
        suits, quantities = _as_batch(call)
        hint = np.exp(0.5 * public.precomputed.hands.counts[suits][:, None])
        public = replace(public, turn=seat).after([view.calling], suits, quantities, hint)
    return public


def _as_batch(call: Call) -> tuple[Array, Array]:
    return np.array([suit_of(call)]), np.array([call.quantity])
