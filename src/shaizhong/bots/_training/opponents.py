"""The scripted opponents: the two baselines, and styles drawn at random around them."""

from dataclasses import dataclass

import numpy as np

from shaizhong.bots._hands import SUITS, Array
from shaizhong.bots._master.opponent_model import tie_breaks
from shaizhong.bots._master.precomputed import tail_chance
from shaizhong.bots._master.public_belief import KINDS, PublicBelief

#: In place of a suit, for a move that opens.
OPEN = -1


@dataclass(frozen=True)
class Styles:
    """Each trait by [round, seat]. With all at 0 a seat plays as ``odds`` does."""

    #: How far it believes calls: 1 is as ``reader`` does.
    trust: Array
    #: The noise in its choice of suit, and in its choice to open.
    noise: Array
    #: Its liking for the last call's suit, for its own dice, and its dislike of zhai.
    same_suit_bias: Array
    own_dice_bias: Array
    zhai_aversion: Array
    #: How much sooner it opens, and how far it looks only at the last call to decide.
    open_bias: Array
    ignores_raises: Array
    #: How often it jumps, and the chance of being true down to which it does.
    jumps: Array
    jump_threshold: Array
    #: How often it calls as if it held other dice, in its first call and in later ones.
    first_bluffs: Array
    bluffs: Array
    #: How often it makes any call at all.
    wild: Array
    #: How often it makes an absurd one.
    absurd: Array
    #: It opens out of turn a call whose chance is below this.
    out_of_turn_below: Array

    @classmethod
    def draw(cls, kinds: Array, alike: Array, rng: np.random.Generator) -> "Styles":
        """Styles for seats of these kinds. In rounds that are ``alike``, seats share the draw."""
        tricky = kinds == KINDS.index("tricky")
        free = tricky | (kinds == KINDS.index("plain"))

        def trait(often: float, low: float, high: float, among: Array = free) -> Array:
            values = rng.uniform(low, high, kinds.shape) * (rng.random(kinds.shape) < often)
            drawn: Array = np.where(alike[:, None], values[:, :1], values) * among
            return drawn

        return cls(
            trust=np.minimum(trait(0.7, 0, 1.4), 1.15) + (kinds == KINDS.index("reader")),
            noise=trait(0.75, 0, 0.12),
            same_suit_bias=trait(0.35, 0, 0.35),
            own_dice_bias=trait(0.3, 0, 0.15, free & ~tricky) - trait(0.15, 0, 0.3, tricky),
            zhai_aversion=trait(0.5, 0, 0.5),
            open_bias=trait(0.7, -0.25, 0.25),
            ignores_raises=trait(0.5, 0.5, 1),
            jumps=trait(0.5, 0.1, 1),
            jump_threshold=trait(1, 0.35, 0.8),
            first_bluffs=trait(0.85, 0.3, 1, tricky),
            bluffs=trait(0.9, 0.1, 0.6, tricky),
            wild=trait(0.1, 0, 0.6, tricky),
            absurd=trait(0.5, 0, 0.04, free & ~tricky) + trait(0.6, 0, 0.15, tricky),
            out_of_turn_below=trait(0.3, 0.03, 0.3),
        )

    def of(self, rounds: Array, seat: int) -> "Styles":
        return Styles(*(trait[rounds, seat] for trait in vars(self).values()))


def styled_moves(
    public: PublicBelief, style: Styles, own: Array, decoy: Array, rng: np.random.Generator
) -> tuple[Array, Array]:
    """The suit and quantity that the seat on turn calls, holding ``own`` by [suit]."""
    precomputed, rounds, count = public.precomputed, public.rounds, len(own)
    trust = style.trust[:, None, None]
    tails = (1 - trust) * precomputed.odds[public.turn] + trust * public.reader_tails

    def raises(held: Array) -> Array:
        chances = tail_chance(tails, rounds[:, None], np.arange(SUITS), public.floors - held)
        lowered: Array = chances - tie_breaks(public)
        return lowered

    bluffs = style.first_bluffs if public.calls < precomputed.players else style.bluffs
    shown = np.where((rng.random(count) < bluffs)[:, None], decoy, own)
    scores = raises(shown) + style.noise[:, None] * rng.gumbel(size=own.shape)
    scores += style.own_dice_bias[:, None] * own - style.zhai_aversion[:, None] * precomputed.zhai
    scores[rounds, public.suit] += style.same_suit_bias * (public.calls > 0)
    absurd = rng.random(count) < style.absurd
    wild = absurd | (rng.random(count) < style.wild)
    scores[wild] = rng.random((wild.sum(), SUITS))
    suits = np.where(public.legal, scores, -np.inf).argmax(axis=1)

    floors = public.floors[rounds, suits]
    jump_to = shown[rounds, suits] + (
        tails[rounds, suits, 1:] >= style.jump_threshold[:, None]
    ).sum(axis=1)
    jump_to = np.where(rng.random(count) < style.jumps, jump_to, 0)
    jump_to = np.where(wild, floors + rng.geometric(0.5, count) - 1, jump_to)
    jump_to = np.where(
        absurd, floors + precomputed.spread * rng.uniform(1.5, 5, count), jump_to
    ).astype(int)
    quantities = np.maximum(floors, np.minimum(jump_to, precomputed.most))

    last_true = tail_chance(tails, rounds, public.suit, public.quantity - own[rounds, public.suit])
    best_raise = (1 - style.ignores_raises) * raises(own).max(axis=1) + style.ignores_raises * 0.6
    doubt = 1 - last_true + style.open_bias + style.noise * rng.normal(size=count)
    # Only a baseline, whose threshold is 0, opens a call that it all but knows to be true.
    doubtful = (last_true < 0.95) | (style.jump_threshold == 0)
    opens = (doubt > best_raise + 1e-8) & doubtful & (public.calls > 0)
    return np.where(opens | ~public.legal.any(axis=1), OPEN, suits), quantities
