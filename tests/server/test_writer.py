import asyncio
import time
from types import SimpleNamespace

import pytest

from shaizhong._store import store
from shaizhong._table import Row


@pytest.mark.parametrize(("rows_a_second", "gathers"), [(100, False), (1000, True)])
def test_rows_are_kept_waiting_for_company_only_on_a_busy_server(
    monkeypatch, rows_a_second, gathers
):
    now, pauses = [0.0], []
    clock = SimpleNamespace(monotonic=lambda: now[0], sleep=pauses.append)
    monkeypatch.setattr(store, "time", clock)

    async def scenario():
        thread = store.Writer(SimpleNamespace(append=lambda *_: True), None)
        for _ in range(50):
            now[0] += 20 / rows_a_second
            stored = [thread.append(Row("A", n, 0, 0, None, "", None)) for n in range(20)]
            assert all(await asyncio.gather(*stored))
        thread.close(30)

    asyncio.run(scenario())
    assert bool(pauses) == gathers


def test_rows_from_one_turn_of_the_loop_share_a_commit():
    batches = []

    def append(rows, _):
        batches.append(len(rows))
        return True

    async def scenario():
        thread, stored = store.Writer(SimpleNamespace(append=append), None), []
        for seq in range(3):
            stored.append(thread.append(Row("A", seq, 0, 0, None, "", None)))
            time.sleep(0.01)  # noqa: ASYNC251
        await asyncio.gather(*stored)
        thread.close(30)

    asyncio.run(scenario())
    assert batches == [3]
