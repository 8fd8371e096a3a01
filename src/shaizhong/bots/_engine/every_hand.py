"""The estimate for every hand that the seat on turn might hold."""

from collections.abc import Sequence

import numpy as np
from msgspec import structs

from shaizhong.bots._engine.figures import Figures, estimate_by
from shaizhong.bots._engine.policy import PlayerModel
from shaizhong.bots._engine.positions import Positions, one_blas_thread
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
    """Follows each call round the table once, however many hands consider making it."""

    def __init__(self, view: DaHuaView, models: Sequence[PlayerModel]) -> None:
        super().__init__(view, models)
        #: By the call's suit and quantity, and the direction of play after it.
        self._followed: dict[tuple[int, int, int], Returns | None] = {}

    def cup(self, seat: int) -> dict[Dice, float]:
        hands = zip(self._ruleset.hands.all, self._hands[seat].tolist(), strict=True)
        return {hand: chance for hand, chance in hands if len(hand) == self._ruleset.sizes[seat]}

    def _returns_of(self, tried: Tried) -> Returns | None:
        parts = []
        for row, call in enumerate(zip(tried.at.suit, tried.at.quantity, strict=True)):
            if (key := (*call, tried.direction)) not in self._followed:
                only = np.array([row])
                alone = tried._replace(at=tried.at.take(only), opened=tried.opened[only])
                self._followed[key] = super()._returns_of(alone)
            if returns := self._followed[key]:
                parts.append(returns._replace(origins=returns.origins + row))
        return _joined(parts) if parts else None


def _joined(parts: Sequence[Returns]) -> Returns:
    lines, origins, reach = zip(*parts, strict=True)
    positions, _, hands, rest = zip(*lines, strict=True)
    rulesets, *columns = zip(*positions, strict=True)
    at = Positions(rulesets[0], *map(np.concatenate, columns))
    joined = lines[0]._replace(at=at, hands=np.concatenate(hands), rest=np.concatenate(rest))
    return Returns(joined, np.concatenate(origins), np.concatenate(reach))
