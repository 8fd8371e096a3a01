from collections import defaultdict
from contextlib import ExitStack, closing

import pytest

from tests.browser.chromium import find_chromium, running_chromium
from tests.browser.visitor import Party, ReusableVisitor, Visitor
from tests.support.needs import need
from tests.support.server import running_server

_SETTINGS = {
    "away_grace_seconds": 0.1,
    "messages_per_second": 1000,
    "tables_per_minute": 1000,
    "advice_per_minute": 10_000,
}


# Not for the session: Playwright keeps an event loop running, which other tests would meet.
@pytest.fixture(scope="package")
def browser():
    need(find_chromium(), "Chromium (on the PATH, or named by SHAIZHONG_CHROMIUM)")
    with running_chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def shared_server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("server"), **_SETTINGS) as server:
        yield server


@pytest.fixture
def server(request, tmp_path):
    """Parametrize it indirectly with settings, to get a server that no other test shares."""
    if hasattr(request, "param"):
        with running_server(tmp_path, **_SETTINGS | request.param) as server:
            yield server
    else:
        server = request.getfixturevalue("shared_server")
        server.dice.clear()
        yield server


@pytest.fixture(scope="package")
def spare_visitors(browser):
    """By locale."""
    return defaultdict(list)


@pytest.fixture
def visit(request, browser, server, spare_visitors):
    """Makes visitors. The test fails if any of them meets a fault in the page.

    One who is ``new``, or has any option but a size and a locale, has no files cached.
    """
    visitors = []

    def visit(*, size="phone", locale="en-GB", new=False, **options):
        if new or options or server is not request.getfixturevalue("shared_server"):
            visitor = Visitor(browser, server, size=size, locale=locale, **options)
        else:
            spare = spare_visitors[locale]
            visitor = spare.pop() if spare else ReusableVisitor(browser, server, locale)
            visitor.resize(size)
        visitors.append(visitor)
        return visitor

    yield visit
    faults = [fault for visitor in visitors for fault in visitor.faults]
    for visitor in visitors:
        if isinstance(visitor, ReusableVisitor) and not visitor.is_altered:
            visitor.forget_everything()
            spare_visitors[visitor.locale].append(visitor)
        else:
            visitor.context.close()
    assert faults == []


@pytest.fixture
def ann(visit):
    return visit()


@pytest.fixture
def gather(server):
    with ExitStack() as stack:
        yield lambda *args, **house: stack.enter_context(closing(Party(server, *args, **house)))
