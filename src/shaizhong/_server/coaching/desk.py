"""Where questions to the coach wait their turn, so that no table waits for them."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Final, NamedTuple

from shaizhong._server.coaching.solves import Solves
from shaizhong._server.throttle import PerAddress
from shaizhong._settings import Settings
from shaizhong._table.change import Refused
from shaizhong.games import DaHuaView

#: One question queues no more than this, so that a review leaves room for hints.
_SOLVES_AT_ONCE: Final = 3


class Answer(NamedTuple):
    body: dict[str, Any]
    #: The positions in it that a fresh solve would judge better, the most wanted first.
    unsolved: Sequence[DaHuaView] = ()


class Desk:
    def __init__(self, settings: Settings) -> None:
        self.solves = Solves(settings.solve_queue)
        self._settings = settings
        self._thinker = ThreadPoolExecutor(1, "coach")
        self._askers = PerAddress(settings.advice_per_minute)
        self._in_hand = 0

    @contextmanager
    def admitting(self, address: str) -> Iterator[None]:
        self._askers.forget_rested()
        if not self._askers.use(address):
            raise Refused("too_much_advice", limit=self._askers.limit)
        if self._in_hand >= self._settings.advice_queue:
            raise Refused("busy")
        self._in_hand += 1
        try:
            yield
        finally:
            self._in_hand -= 1

    async def answer(self, code: str, compose: Callable[[], Answer]) -> dict[str, Any]:
        """The best answer to be had soon. It is ``pending`` if asking again may better it."""
        answer = await self._think(compose)
        wanted = [(code, view) for view in answer.unsolved[:_SOLVES_AT_ONCE]]
        asked = (self.solves.ask(each) for each in wanted if each not in self.solves.found)
        queued = [future for future in asked if future]
        if queued and self.solves.worker.is_warm:
            await asyncio.wait(queued, timeout=self._settings.solve_wait_seconds)
        if any(question in self.solves.found for question in wanted):
            answer = await self._think(compose)
        return answer.body | {"pending": bool(answer.unsolved and self._settings.solve_queue)}

    def close(self) -> None:
        self._thinker.shutdown(wait=False, cancel_futures=True)
        self.solves.close()

    def _think(self, compose: Callable[[], Answer]) -> asyncio.Future[Answer]:
        return asyncio.get_running_loop().run_in_executor(self._thinker, compose)
