"""The sparring partners: the two yardsticks, and styles drawn at random around them."""

from dataclasses import dataclass

import numpy as np

from shaizhong.bots._hands import SUITS, Array
from shaizhong.bots._master.habits import lowest_first
from shaizhong.bots._master.table import reaching
from shaizhong.bots._master.talk import KINDS, Talk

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
    follows: Array
    candour: Array
    shuns_zhai: Array
    #: How much sooner it opens, and how far it looks only at the last call to decide.
    suspicion: Array
    stubborn: Array
    #: How often it jumps, and the chance of being true down to which it does.
    jumps: Array
    nerve: Array
    #: How often it calls as if it held other dice, in its first call and in later ones.
    first_bluffs: Array
    bluffs: Array
    #: How often it makes any call at all.
    wild: Array
    #: How often it makes an absurd one.
    absurd: Array
    #: It opens out of turn a call whose chance is below this.
    pounces: Array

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
            follows=trait(0.35, 0, 0.35),
            candour=trait(0.3, 0, 0.15, free & ~tricky) - trait(0.15, 0, 0.3, tricky),
            shuns_zhai=trait(0.5, 0, 0.5),
            suspicion=trait(0.7, -0.25, 0.25),
            stubborn=trait(0.5, 0.5, 1),
            jumps=trait(0.5, 0.1, 1),
            nerve=trait(1, 0.35, 0.8),
            first_bluffs=trait(0.85, 0.3, 1, tricky),
            bluffs=trait(0.9, 0.1, 0.6, tricky),
            wild=trait(0.1, 0, 0.6, tricky),
            absurd=trait(0.5, 0, 0.04, free & ~tricky) + trait(0.6, 0, 0.15, tricky),
            pounces=trait(0.3, 0.03, 0.3),
        )

    def of(self, rounds: Array, seat: int) -> "Styles":
        return Styles(*(trait[rounds, seat] for trait in vars(self).values()))


def styled_moves(
    talk: Talk, style: Styles, own: Array, decoy: Array, rng: np.random.Generator
) -> tuple[Array, Array]:
    """The suit and quantity that the seat on turn calls, holding ``own`` by [suit]."""
    table, rounds, count = talk.table, talk.rounds, len(own)
    trust = style.trust[:, None, None]
    tails = (1 - trust) * table.odds[talk.turn] + trust * talk.read_tails

    def raises(held: Array) -> Array:
        chances = reaching(tails, rounds[:, None], np.arange(SUITS), talk.floors - held)
        lowered: Array = chances - lowest_first(talk)
        return lowered

    bluffs = style.first_bluffs if talk.calls < table.players else style.bluffs
    shown = np.where((rng.random(count) < bluffs)[:, None], decoy, own)
    urges = raises(shown) + style.noise[:, None] * rng.gumbel(size=own.shape)
    urges += style.candour[:, None] * own - style.shuns_zhai[:, None] * table.zhai
    urges[rounds, talk.suit] += style.follows * (talk.calls > 0)
    absurd = rng.random(count) < style.absurd
    wild = absurd | (rng.random(count) < style.wild)
    urges[wild] = rng.random((wild.sum(), SUITS))
    suits = np.where(talk.legal, urges, -np.inf).argmax(axis=1)

    floors = talk.floors[rounds, suits]
    dared = shown[rounds, suits] + (tails[rounds, suits, 1:] >= style.nerve[:, None]).sum(axis=1)
    dared = np.where(rng.random(count) < style.jumps, dared, 0)
    dared = np.where(wild, floors + rng.geometric(0.5, count) - 1, dared)
    dared = np.where(absurd, floors + table.spread * rng.uniform(1.5, 5, count), dared).astype(int)
    quantities = np.maximum(floors, np.minimum(dared, table.most))

    last_true = reaching(tails, rounds, talk.suit, talk.quantity - own[rounds, talk.suit])
    escape = (1 - style.stubborn) * raises(own).max(axis=1) + style.stubborn * 0.6
    doubt = 1 - last_true + style.suspicion + style.noise * rng.normal(size=count)
    # Only a yardstick, which has no nerve, opens a call that it all but knows to be true.
    doubtful = (last_true < 0.95) | (style.nerve == 0)
    opens = (doubt > escape + 1e-8) & doubtful & (talk.calls > 0)
    return np.where(opens | ~talk.legal.any(axis=1), OPEN, suits), quantities
