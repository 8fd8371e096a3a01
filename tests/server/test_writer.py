import asyncio
from types import SimpleNamespace

import pytest

from shaizhong._store import writer
from shaizhong._store.logs import Row


@pytest.mark.parametrize(("rows_a_second", "gathers"), [(100, False), (1000, True)])
def test_rows_are_kept_waiting_for_company_only_on_a_busy_server(
    monkeypatch, rows_a_second, gathers
):
    now, pauses = [0.0], []
    clock = SimpleNamespace(monotonic=lambda: now[0], sleep=pauses.append)
    monkeypatch.setattr(writer, "time", clock)

    async def scenario():
        thread = writer.Writer(SimpleNamespace(append=lambda *_: True), None)
        for _ in range(50):
            now[0] += 20 / rows_a_second
            with thread._changed:  # so that they come together
                stored = [thread.append(Row("A", n, 0, 0, None, "", None)) for n in range(20)]
            assert all(await asyncio.gather(*stored))
        thread.close(30)

    asyncio.run(scenario())
    assert bool(pauses) == gathers
