"""How likely each kind of player is to make a call, with each hand."""

from typing import Final

import numpy as np

from shaizhong.bots._hands import SUITS, Array
from shaizhong.bots._master.networks import Network, clamp, stack
from shaizhong.bots._master.precomputed import tail_chance
from shaizhong.bots._master.public_belief import KINDS, BaselineChances, PublicBelief

#: The kinds from this one on are modelled by the network.
FIRST_LEARNED: Final = KINDS.index("master")
LEARNED_KINDS: Final = len(KINDS) - FIRST_LEARNED
# A jump is classed by how far its quantity lies above the expected total, in spreads. The last
# class has no upper end, so that an absurd call says no more than a rash one.
_JUMP_EDGES: Final = np.array([-0.7, -0.1, 0.5, 1.2])
#: The lowest raise, each class of jump, and last of all opening.
CHOICES: Final = len(_JUMP_EDGES) + 3
OPPONENT_FEATURES: Final = 22
# Any player may do anything, so no hand is ever ruled out.
_MIN_LIKELIHOOD: Final = 3e-4
_TIE_BREAK: Final = 1e-12


def likelihoods(
    opponent_model: Network, public: PublicBelief, suits: Array, quantities: Array
) -> Array:
    """[kind, hand]: the chance that the seat on turn makes the call, or a jump of its class."""
    precomputed, rounds = public.precomputed, public.rounds
    choices = choice_of(public, suits, quantities)
    chances = np.empty((len(rounds), len(KINDS), len(precomputed.hands.all)), np.float32)
    for kind, chances_seen in enumerate((public.by_odds, public.by_reader)):
        chances[:, kind] = _is_best_raise(public, chances_seen, suits) & (choices == 0)[:, None]

    # [kind, choice, round, suit, count]
    logits = opponent_model(opponent_features(public)).T.reshape(
        LEARNED_KINDS, CHOICES, len(rounds), SUITS, -1
    )
    weights = np.exp(logits.clip(-25, 25, out=logits), out=logits)
    by_cell = weights[:, :-1].sum(axis=1) * public.legal[:, :, None]
    if public.calls:
        by_cell[:, rounds, public.suit] += weights[:, -1, rounds, public.suit]
    totals = by_cell.reshape(LEARNED_KINDS * len(rounds), -1) @ precomputed.hands.gives.T
    made = weights[:, choices, rounds, suits].reshape(LEARNED_KINDS, -1)
    made = made.take(
        rounds[:, None] * precomputed.hands.depth + precomputed.hands.counts[suits], axis=1
    )
    chances[:, FIRST_LEARNED:] = (made / totals.reshape(made.shape)).swapaxes(0, 1)
    chances += _MIN_LIKELIHOOD
    return chances


def choice_of(public: PublicBelief, suits: Array, quantities: Array) -> Array:
    """Which of a suit's ``CHOICES`` each call is."""
    boldness = (quantities - public.reader_means[public.rounds, suits]) / public.precomputed.spread
    jumped = quantities > public.floors[public.rounds, suits]
    choices: Array = jumped * (1 + _JUMP_EDGES.searchsorted(boldness))
    return choices


def legal_choices(public: PublicBelief) -> Array:
    """[suit, choice]: whether it is open to the seat on turn. An open goes with the last suit."""
    allowed = np.zeros((len(public.floors), SUITS, CHOICES), bool)
    allowed[:, :, :-1] = public.legal[:, :, None]
    allowed[public.rounds, public.suit, -1] = public.calls > 0
    return allowed


def opponent_features(public: PublicBelief) -> Array:
    """A row for each round, suit and count of that suit in the cup of the seat on turn."""
    precomputed, own, suits = (
        public.precomputed,
        public.precomputed.amounts,
        np.arange(SUITS)[:, None],
    )
    floors, begun = public.floors[:, :, None], public.calls > 0
    is_last = (suits == public.suit[:, None, None]) & begun
    face_calls = public.face_calls[:, :, precomputed.faces]
    own_face_calls = face_calls[:, public.turn, :, None]
    one_more = tail_chance(
        public.reader_tails, public.rounds[:, None, None], suits, floors + 1 - own
    )
    columns: list[Array | float] = [
        own / 2 - 1,
        own == 0,
        own == 1,
        own >= 3,
        2 * public.by_odds.raises - 1,
        2 * public.by_reader.raises - 1,
        2 * one_more - 1,
        is_last * (2 * public.by_odds.last[:, None] - 1),
        is_last * (2 * public.by_reader.last[:, None] - 1),
        is_last,
        (precomputed.faces == precomputed.faces[public.suit, None])[:, :, None] & begun,
        clamp((public.reader_means[:, :, None] - floors) / precomputed.spread, 4) / 2,
        np.minimum(own_face_calls, 2),
        np.minimum(face_calls.sum(axis=1)[:, :, None] - own_face_calls, 3) / 2,
        precomputed.wild[:, None],
        precomputed.faces[:, None] == 1,
        precomputed.ranks[:, None] / 3 - 1,
        not begun,
        public.calls < precomputed.players,
        4 / precomputed.players - 1,
        precomputed.players == 2,
        precomputed.rules.fei == "never",
    ]
    return stack(columns, (len(floors), SUITS, len(own)))


def tie_breaks(public: PublicBelief) -> Array:
    """[suit]: a handicap too small to do anything but break ties, as the baselines break them."""
    precomputed = public.precomputed
    heights = SUITS * public.floors * precomputed.steps_per_die
    handicap: Array = (
        _TIE_BREAK * (heights + 2 * precomputed.ranks + precomputed.zhai) + ~public.legal
    )
    return handicap


def _is_best_raise(public: PublicBelief, chances_seen: BaselineChances, suits: Array) -> Array:
    """[hand]: whether a baseline that sees these chances would raise in the suit."""
    precomputed, rounds = public.precomputed, public.rounds
    scores = chances_seen.raises - tie_breaks(public)[:, :, None]
    called = scores[rounds, suits][:, :, None]
    # [count of the suit called, suit, count]: a holding that would lead to some other move.
    preferred = (scores.reshape(len(rounds), 1, -1) > called).reshape(*called.shape[:2], SUITS, -1)
    preferred[rounds, :, public.suit] |= 1 - chances_seen.last[:, None] > called + 1e-8
    gives = precomputed.hands.gives
    better_moves = preferred.reshape(-1, gives.shape[1]).astype(np.float32) @ gives.T
    with_count = rounds[:, None] * precomputed.hands.depth + precomputed.hands.counts[suits]
    is_best: Array = better_moves.take(with_count * len(gives) + np.arange(len(gives))) == 0
    return is_best
