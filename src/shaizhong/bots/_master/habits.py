"""How likely each kind of player is to make a call, with each hand."""

from typing import Final

import numpy as np

from shaizhong.bots._hands import SUITS, Array
from shaizhong.bots._master.network import Network, clamp, stack
from shaizhong.bots._master.table import reaching
from shaizhong.bots._master.talk import KINDS, Prospects, Talk

#: The kinds from this one on have learned habits.
FIRST_LEARNED: Final = KINDS.index("master")
LEARNED_KINDS: Final = len(KINDS) - FIRST_LEARNED
# A jump is classed by how far its quantity lies above the expected total, in spreads. The last
# class has no upper end, so that an absurd call says no more than a rash one.
_JUMP_EDGES: Final = np.array([-0.7, -0.1, 0.5, 1.2])
#: The lowest raise, each class of jump, and last of all opening.
CHOICES: Final = len(_JUMP_EDGES) + 3
HABIT_FEATURES: Final = 22
# Any player may do anything, so no hand is ever ruled out.
_SLIP: Final = 3e-4
_TIE: Final = 1e-12


def likelihoods(habits: Network, talk: Talk, suits: Array, quantities: Array) -> Array:
    """[kind, hand]: the chance that the seat on turn makes the call, or a jump of its class."""
    table, rounds = talk.table, talk.rounds
    choices = choice_of(talk, suits, quantities)
    chances = np.empty((len(rounds), len(KINDS), len(table.hands.all)), np.float32)
    for kind, prospects in enumerate((talk.by_odds, talk.by_reader)):
        chances[:, kind] = _is_best_raise(talk, prospects, suits) & (choices == 0)[:, None]

    # [kind, choice, round, suit, count]
    logits = habits(habit_features(talk)).T.reshape(LEARNED_KINDS, CHOICES, len(rounds), SUITS, -1)
    urges = np.exp(logits.clip(-25, 25, out=logits), out=logits)
    by_cell = urges[:, :-1].sum(axis=1) * talk.legal[:, :, None]
    if talk.calls:
        by_cell[:, rounds, talk.suit] += urges[:, -1, rounds, talk.suit]
    totals = by_cell.reshape(LEARNED_KINDS * len(rounds), -1) @ table.hands.gives.T
    made = urges[:, choices, rounds, suits].reshape(LEARNED_KINDS, -1)
    made = made.take(rounds[:, None] * table.hands.depth + table.hands.counts[suits], axis=1)
    chances[:, FIRST_LEARNED:] = (made / totals.reshape(made.shape)).swapaxes(0, 1)
    chances += _SLIP
    return chances


def choice_of(talk: Talk, suits: Array, quantities: Array) -> Array:
    """Which of a suit's ``CHOICES`` each call is."""
    boldness = (quantities - talk.read_means[talk.rounds, suits]) / talk.table.spread
    jumped = quantities > talk.floors[talk.rounds, suits]
    choices: Array = jumped * (1 + _JUMP_EDGES.searchsorted(boldness))
    return choices


def open_choices(talk: Talk) -> Array:
    """[suit, choice]: whether it is open to the seat on turn. An open goes with the last suit."""
    allowed = np.zeros((len(talk.floors), SUITS, CHOICES), bool)
    allowed[:, :, :-1] = talk.legal[:, :, None]
    allowed[talk.rounds, talk.suit, -1] = talk.calls > 0
    return allowed


def habit_features(talk: Talk) -> Array:
    """A row for each round, suit and count of that suit in the cup of the seat on turn."""
    table, own, suits = talk.table, talk.table.amounts, np.arange(SUITS)[:, None]
    floors, begun = talk.floors[:, :, None], talk.calls > 0
    is_last = (suits == talk.suit[:, None, None]) & begun
    said = talk.said[:, :, table.faces]
    said_here = said[:, talk.turn, :, None]
    one_more = reaching(talk.read_tails, talk.rounds[:, None, None], suits, floors + 1 - own)
    columns: list[Array | float] = [
        own / 2 - 1,
        own == 0,
        own == 1,
        own >= 3,
        2 * talk.by_odds.raises - 1,
        2 * talk.by_reader.raises - 1,
        2 * one_more - 1,
        is_last * (2 * talk.by_odds.last[:, None] - 1),
        is_last * (2 * talk.by_reader.last[:, None] - 1),
        is_last,
        (table.faces == table.faces[talk.suit, None])[:, :, None] & begun,
        clamp((talk.read_means[:, :, None] - floors) / table.spread, 4) / 2,
        np.minimum(said_here, 2),
        np.minimum(said.sum(axis=1)[:, :, None] - said_here, 3) / 2,
        table.wild[:, None],
        table.faces[:, None] == 1,
        table.ranks[:, None] / 3 - 1,
        not begun,
        talk.calls < table.players,
        4 / table.players - 1,
        table.players == 2,
        table.rules.fei == "never",
    ]
    return stack(columns, (len(floors), SUITS, len(own)))


def lowest_first(talk: Talk) -> Array:
    """[suit]: a handicap too small to do anything but break ties, as the yardsticks break them."""
    table = talk.table
    handicap: Array = _TIE * (SUITS * talk.floors + 2 * table.ranks + table.zhai) + ~talk.legal
    return handicap


def _is_best_raise(talk: Talk, prospects: Prospects, suits: Array) -> Array:
    """[hand]: whether a yardstick with these prospects would raise in the suit."""
    table, rounds = talk.table, talk.rounds
    scores = prospects.raises - lowest_first(talk)[:, :, None]
    called = scores[rounds, suits][:, :, None]
    # [count of the suit called, suit, count]: a holding that would lead to some other move.
    tempting = (scores.reshape(len(rounds), 1, -1) > called).reshape(*called.shape[:2], SUITS, -1)
    tempting[rounds, :, talk.suit] |= 1 - prospects.last[:, None] > called + 1e-8
    gives = table.hands.gives
    temptations = tempting.reshape(-1, gives.shape[1]).astype(np.float32) @ gives.T
    with_count = rounds[:, None] * table.hands.depth + table.hands.counts[suits]
    is_best: Array = temptations.take(with_count * len(gives) + np.arange(len(gives))) == 0
    return is_best
