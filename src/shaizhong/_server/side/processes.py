"""The kinds of heavy work, and the process that does each."""

from typing import Final

from shaizhong._server.side.client import SideProcess
from shaizhong._settings import Settings

#: By ``side_processes``, who does the work of the bots, the coach, the solver and the archive.
_NAMES: Final = {
    0: ("work", "work", "work", "work"),
    1: ("work", "work", "work", "work"),
    2: ("quick", "quick", "slow", "slow"),
    3: ("bots", "coach", "slow", "slow"),
    4: ("bots", "coach", "solver", "archive"),
}


class SideProcesses:
    def __init__(self, settings: Settings) -> None:
        names, as_thread = _NAMES[settings.side_processes], not settings.side_processes
        self._all = {name: SideProcess(name, settings.db, as_thread=as_thread) for name in names}
        bots, coach, solver, archive = (self._all[name] for name in names)
        #: Thinks for the bots that need NumPy, and keeps their memories.
        self.bots = bots
        #: Hints and reviews, from books and estimates.
        self.coach = coach
        #: Fresh solves, one at a time.
        self.solver = solver
        #: Records, past rounds, tells, puzzles and the explorer.
        self.archive = archive

    def close(self) -> None:
        for each in self._all.values():
            each.close()
