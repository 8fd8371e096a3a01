"""A call's risk if the calls so far are read by one set of models, and answered by another."""

from collections.abc import Sequence

from shaizhong.bots._players.policy import PlayerModel
from shaizhong.bots._players.search import Search
from shaizhong.games import Call, DaHuaView


def risks_if_answered_by(
    view: DaHuaView,
    answering: Sequence[PlayerModel],
    read_as: Sequence[PlayerModel],
    calls: Sequence[Call],
) -> list[float]:
    """For each call, the chance of losing the round after it. There is a model for each seat."""
    search = Search(view, answering)
    search.root = Search(view, read_as).root
    risks, _ = search.risks(calls)
    return [float(risk) for risk in risks]
