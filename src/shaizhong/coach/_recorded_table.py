"""The table at which a record's next round is played."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeAlias

from shaizhong.coach._errors import CannotCoach
from shaizhong.coach._seating import Seating
from shaizhong.errors import ShaizhongError
from shaizhong.games import DaHuaRules, DaHuaView
from shaizhong.notation import Replay
from shaizhong.notation._internal import Lineup

#: The rules, and the names in seat order.
_Table: TypeAlias = tuple[DaHuaRules, tuple[str, ...]]


def next_tables(replayed: Replay) -> list[_Table]:
    """The rules and the players of the round of Da Hua that is in play, or comes next.

    A position is read with its first caller in seat 0. So where the cups differ, there is a table
    for each player who might have called first, beginning with the one who was due to.
    """
    lineup = None
    for round_, game in zip(replayed.record.rounds, replayed.games, strict=True):
        if isinstance(round_.rules, DaHuaRules):
            lineup = Lineup.leading_to(round_, lineup)
            lineup = lineup if round_.void else lineup.after(game)
    if lineup is None:
        if replayed.record.rounds:
            raise CannotCoach("no_choices_to_review")
        return [(DaHuaRules(), ())]
    due = lineup.round()
    rules, names = due.rules, due.players
    assert isinstance(rules, DaHuaRules)
    if not rules.fixed_players:
        return [(rules, names)]
    firsts = ((due.starter + step) % len(names) for step in range(len(names)))
    return [(_turned(rules, first), names[first:] + names[:first]) for first in firsts]


def best_fit(
    tables: Sequence[_Table],
    position_at: Callable[[DaHuaRules, tuple[str, ...]], tuple[DaHuaView, Seating]],
) -> tuple[DaHuaView, Seating]:
    """The position at the table whose seats the typed names fit, or else at the first."""
    for rules, names in tables if len(tables) > 1 else ():
        with suppress(ShaizhongError):
            view, seating = position_at(rules, names)
            if seating.names == names:
                return view, seating
    view, seating = position_at(*tables[0])
    # Its cups would be given to the wrong players.
    if len(tables) > 1 and view.rules == tables[0][0] and {*seating.names} == {*tables[0][1]}:
        raise CannotCoach("cups_do_not_fit", players=list(tables[0][1]))
    return view, seating


def _turned(rules: DaHuaRules, first: int) -> DaHuaRules:
    full, left = rules.dice, rules.dice_left
    full = full if isinstance(full, int) else full[first:] + full[:first]
    return replace(rules, dice=full, dice_left=left[first:] + left[:first])
