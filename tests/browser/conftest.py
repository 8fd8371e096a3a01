from contextlib import ExitStack, closing

import pytest

from tests.browser.chromium import find_chromium, running_chromium
from tests.browser.visitor import Party, Visitor
from tests.support.needs import need
from tests.support.server import running_server


# Not for the session: Playwright keeps an event loop running, which other tests would meet.
@pytest.fixture(scope="package")
def browser():
    need(find_chromium(), "Chromium (on the PATH, or named by SHAIZHONG_CHROMIUM)")
    with running_chromium() as browser:
        yield browser


@pytest.fixture
def server(request, tmp_path):
    """Parametrize it indirectly to choose settings."""
    chosen = {"away_grace_seconds": 0.1, "messages_per_second": 1000, "side_processes": 0}
    with running_server(tmp_path, **chosen | getattr(request, "param", {})) as server:
        yield server


@pytest.fixture
def visit(browser, server):
    """Makes visitors. The test fails if any of them meets a fault in the page."""
    visitors = []

    def visit(**options):
        visitors.append(Visitor(browser, server, **options))
        return visitors[-1]

    yield visit
    for visitor in visitors:
        visitor.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


@pytest.fixture
def ann(visit):
    return visit()


@pytest.fixture
def gather(server):
    with ExitStack() as stack:
        yield lambda *args, **house: stack.enter_context(closing(Party(server, *args, **house)))
