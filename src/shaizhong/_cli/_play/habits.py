"""After a game against ``shark``: each person's habits, and which of them it used."""

from collections.abc import Sequence

from shaizhong._cli import _reviewing, _tells
from shaizhong._cli._screen import Screen
from shaizhong.bots._estimation import habits_used
from shaizhong.coach._internal import tells_in
from shaizhong.games import DaHua
from shaizhong.notation import Replay


def show_habits_used(
    screen: Screen, replayed: Replay, sharks: Sequence[str], people: Sequence[str]
) -> None:
    played = zip(replayed.record.rounds, replayed.games, strict=True)
    rounds = [round_ for round_, game in played if isinstance(game, DaHua) and game.over]
    for person in people if rounds else ():
        with _reviewing.progress_bar() as track:
            report = tells_in([replayed], person, track)
        if report[person].tells:
            uses = {shark: habits_used(rounds, shark, person) for shark in sharks}
            screen.line()
            _tells.show_players(screen, report, own=True, uses=uses)
