"""How a round of Da Hua ended."""

from typing import Literal

from msgspec import Struct


class Duel(Struct, frozen=True):
    """What one call, or one third straight, settled. Under ``lose=die`` the stake is in dice.

    An exact call has no winner, and if it was right no loser either.
    """

    loser: int | None
    winner: int | None
    stake: int
    count: int | None


class Result(Struct, frozen=True, repr_omit_defaults=True):
    """How a round ended. ``count`` is None unless the cups lifted and their count is known.

    ``loser``, ``winner``, ``stake`` and ``count`` are those of the duel over the last call.
    """

    loser: int | None
    winner: int | None
    stake: int
    count: int | None
    ending: Literal["open", "give up", "straight", "exact"]
    #: The duels over the other calls that were opened, the latest first.
    earlier: tuple[Duel, ...] = ()

    @property
    def duels(self) -> tuple[Duel, ...]:
        """Every duel, in the order of paying: the last call's first."""
        return (Duel(self.loser, self.winner, self.stake, self.count), *self.earlier)
