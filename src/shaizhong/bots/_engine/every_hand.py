"""The estimate for every hand that the seat on turn might hold."""

from collections.abc import Sequence

import numpy as np
from msgspec import structs

from shaizhong.bots._engine.figures import Figures, estimate_by
from shaizhong.bots._engine.policy import PlayerModel
from shaizhong.bots._engine.positions import one_blas_thread
from shaizhong.bots._engine.search import Returns, Search, Tried
from shaizhong.dice import Dice
from shaizhong.games import DaHuaView


@one_blas_thread()
def estimates(
    view: DaHuaView, models: Sequence[PlayerModel], hands: Sequence[Dice]
) -> list[Figures]:
    """For each hand, what ``estimate`` gives if the view's seat holds it."""
    search, found = _SharedSearch(view, models), []
    for hand in hands:
        search.hold(hand)
        found.append(estimate_by(search, structs.replace(view, dice=hand)))
    return found


@one_blas_thread()
def likely_hands(view: DaHuaView, models: Sequence[PlayerModel], seat: int) -> dict[Dice, float]:
    """The chance of each hand in a seat's cup, to another player who has heard the calls."""
    return _SharedSearch(structs.replace(view, seat=(seat + 1) % view.players), models).cup(seat)


class _SharedSearch(Search):
    """Follows each shortlist of calls round the table once, however many hands have it."""

    def __init__(self, view: DaHuaView, models: Sequence[PlayerModel]) -> None:
        super().__init__(view, models)
        #: By the direction of play, and the calls' suits and quantities.
        self._followed: dict[tuple[int, ...], Returns | None] = {}

    def cup(self, seat: int) -> dict[Dice, float]:
        hands = zip(self._ruleset.hands.all, self._hands[seat].tolist(), strict=True)
        return {hand: chance for hand, chance in hands if len(hand) == self._ruleset.sizes[seat]}

    def _returns_of(self, tried: Tried) -> Returns | None:
        order = np.lexsort((tried.at.quantity, tried.at.suit))
        at = tried.at.take(order)
        if (key := (tried.direction, *at.suit, *at.quantity)) not in self._followed:
            in_order = tried._replace(at=at, opened=tried.opened[order])
            self._followed[key] = super()._returns_of(in_order)
        returns = self._followed[key]
        return returns and returns._replace(origins=order[returns.origins])
