"""What one seat believes of the other players and their cups."""

from typing import Final

import numpy as np

from shaizhong.bots._hands import Array
from shaizhong.bots._master.talk import KINDS, Talk

# Players at one table often play alike, so one seat's calls say something of the others' kinds.
# A row is one sort of company: first a mixed one, then those of a single kind.
_COMPANIES: Final = np.vstack([[0.1, 0.15, 0.3, 0.3, 0.15], 0.99 * np.eye(len(KINDS)) + 0.002])
# Until the calls say otherwise, it expects many tables to go by their own dice alone.
_COMPANY_PRIOR: Final = np.array([0.3, 0.4, 0.08, 0.1, 0.07, 0.05])


class Belief:
    """Bayes' rule over each other seat's kind and hand, given the calls."""

    def __init__(self, talk: Talk, seat: int, hands: Array) -> None:
        """``hands`` has the index of the seat's own hand in each round."""
        table = talk.table
        self.talk, self.seat = talk, seat
        #: The other seats, in playing order from this one.
        self.others = [(seat + step) % table.players for step in range(1, table.players)]
        cups = [talk.cups[other] for other in self.others]
        #: [suit]: what the seat's own hand gives.
        self.own: Array = table.hands.counts.T[hands]

        evidence = np.stack([cup.evidence for cup in cups], axis=1)
        fits = evidence @ _COMPANIES.T
        company = _COMPANY_PRIOR * fits.prod(axis=1)
        company /= company.sum(axis=1, keepdims=True)
        #: [other, kind]: the chance that the seat is of that kind.
        self.kinds: Array = evidence * ((company[:, None] / fits) @ _COMPANIES)

        shape = cups[0].read_counts.shape
        weights = self.kinds.astype(np.float32)
        #: For each other seat, [suit, count]: the chance that its cup gives that count.
        self.counts: list[Array] = [
            (weights[:, at, None] @ cup.counts.reshape(len(hands), len(KINDS), -1)).reshape(shape)
            for at, cup in enumerate(cups)
        ]
        spectra = [table.spectrum(counts) for counts in self.counts]
        #: [suit, n]: the chance that n or more come from the cups after the next seat's.
        self.beyond_next = table.at_least([np.ones_like(spectra[0]), *spectra[1:]])
        #: [suit, n]: the chance that n or more come from all the other cups.
        self.tails = table.at_least(spectra)
        #: [suit]: the table's expected total.
        self.means: Array = self.own + self.tails[:, :, 1:].sum(axis=2)

    def hands_of(self, other: int) -> Array:
        """[hand]: the chance that another seat holds it."""
        kinds = self.kinds[:, self.others.index(other), :, None]
        hands: Array = (kinds * self.talk.cups[other].hands).sum(axis=1)
        return hands
