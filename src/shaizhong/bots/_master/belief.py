"""What one seat believes of the other players and their cups."""

from typing import Final

import numpy as np

from shaizhong.bots._hands import Array
from shaizhong.bots._master.public_belief import KINDS, PublicBelief

# Players at one table often play alike, so one seat's calls say something of the others' kinds.
# A row is the share of each kind in one line-up: first a mixed one, then those of a single kind.
_LINEUPS: Final = np.vstack([[0.1, 0.15, 0.3, 0.3, 0.15], 0.99 * np.eye(len(KINDS)) + 0.002])
# Until the calls say otherwise, it expects many tables to go by their own dice alone.
_LINEUP_PRIOR: Final = np.array([0.3, 0.4, 0.08, 0.1, 0.07, 0.05])


class Belief:
    """One seat's posterior over each other seat's kind and hand, given the public belief."""

    def __init__(self, public: PublicBelief, seat: int, hands: Array) -> None:
        """``hands`` has the index of the seat's own hand in each round."""
        precomputed = public.precomputed
        self.public, self.seat = public, seat
        #: The other seats, in playing order from this one.
        self.others = [
            (seat + step * public.direction) % precomputed.players
            for step in range(1, precomputed.players)
        ]
        ranges = [public.ranges[other] for other in self.others]
        #: [suit]: what the seat's own hand gives.
        self.own: Array = precomputed.hands.counts.T[hands]

        evidence = np.stack([each.evidence for each in ranges], axis=1)
        fits = evidence @ _LINEUPS.T
        lineup = _LINEUP_PRIOR * fits.prod(axis=1)
        lineup /= lineup.sum(axis=1, keepdims=True)
        #: [other, kind]: the chance that the seat is of that kind.
        self.kinds: Array = evidence * ((lineup[:, None] / fits) @ _LINEUPS)

        shape = ranges[0].reader_counts.shape
        weights = self.kinds.astype(np.float32)
        #: For each other seat, [suit, count]: the chance that its cup gives that count.
        self.counts: list[Array] = [
            (weights[:, at, None] @ each.counts.reshape(len(hands), len(KINDS), -1)).reshape(shape)
            for at, each in enumerate(ranges)
        ]
        spectra = [precomputed.spectrum(counts) for counts in self.counts]
        #: [suit, n]: the chance that n or more come from the cups after the next seat's.
        self.beyond_next = precomputed.at_least([np.ones_like(spectra[0]), *spectra[1:]])
        #: [suit, n]: the chance that n or more come from all the other cups.
        self.tails = precomputed.at_least(spectra)
        #: [suit]: the table's expected total.
        self.means: Array = self.own + self.tails[:, :, 1:].sum(axis=2)

    def hands_of(self, other: int) -> Array:
        """[hand]: the chance that another seat holds it."""
        kinds = self.kinds[:, self.others.index(other), :, None]
        hands: Array = (kinds * self.public.ranges[other].hands).sum(axis=1)
        return hands
