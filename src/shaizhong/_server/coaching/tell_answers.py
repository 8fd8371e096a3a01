"""Works out a table's tells, on the coach's thread. Each round is worked out only once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import astuple
from functools import lru_cache
from typing import TYPE_CHECKING

from shaizhong._server.coaching.tell_responses import (
    EvidenceView,
    HabitsView,
    HabitUseView,
    TellView,
)
from shaizhong._table import Table
from shaizhong.coach import Tell
from shaizhong.coach._internal import PlayedRound, Spot, habits_of, spots_in
from shaizhong.notation import Round

if TYPE_CHECKING:
    from shaizhong._server.coaching.tells import SeenRound


def prepare(code: str, rounds: Sequence["SeenRound"], asker: int | None) -> None:
    """Do these rounds' share of the work of ``players``."""
    for _, round_ in rounds:
        for spot in _spots(code, round_).get(asker, ()):
            _ = spot.cost


def players(table: Table, rounds: Sequence["SeenRound"], asker: int | None) -> list[HabitsView]:
    """The asker, then those who are still seated."""
    played = defaultdict(list)
    for evening, round_ in rounds:
        for player, spots in _spots(table.code, round_).items():
            played[player].append(PlayedRound(evening, spots))
    wanted = dict.fromkeys([asker, *(player.id for player in table.seated)])
    views = []
    for player in (each for each in wanted if each is not None and each in played):
        own = player == asker
        habits = habits_of(played[player], rounds[-1].evening + 1, own=own)
        uses = _uses(table, rounds, player) if own and habits.tells and table.ended else {}
        tells = [_tell_view(tell, uses, own=own) for tell in habits.tells]
        views.append(
            HabitsView(player, habits.rounds, tells, habits.too_few_moves, habits.too_few_dice)
        )
    return views


def _tell_view(tell: Tell, uses: dict[int, dict[str, int]], *, own: bool) -> TellView:
    evenings = [EvidenceView(*astuple(each)) for each in tell.evenings] if own else []
    used = [HabitUseView(bot, n) for bot, moves in uses.items() if (n := moves.get(tell.habit))]
    return TellView(tell.habit, EvidenceView(*astuple(tell.evidence)), evenings, tell.cost, used)


def _uses(table: Table, rounds: Sequence["SeenRound"], player: int) -> dict[int, dict[str, int]]:
    past = tuple(round_ for _, round_ in rounds)
    sharks = (each.id for each in table.players.values() if each.bot == "shark")
    return {shark: _habits_used(table.code, past, shark, player) for shark in sharks}


# The code is part of each key, so that no table can tell what another has asked.
@lru_cache(maxsize=3000)
def _spots(code: str, round_: Round) -> dict[int | None, tuple[Spot, ...]]:
    return {int(player): spots_in(round_, seat) for seat, player in enumerate(round_.players)}


@lru_cache(maxsize=64)
def _habits_used(code: str, rounds: tuple[Round, ...], shark: int, player: int) -> dict[str, int]:
    from shaizhong.bots._estimation import habits_used

    return habits_used(rounds, str(shark), str(player))
