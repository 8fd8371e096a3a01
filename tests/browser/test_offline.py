"""The page installed, and used with its server stopped."""

import threading
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from shaizhong import _messages
from shaizhong.games import GAMES
from tests.browser.chromium import SECURE_HOST, TUNNEL_HOST, Profile, find_chromium
from tests.browser.visitor import Party, Visitor
from tests.support.needs import need
from tests.support.server import running_server

pytestmark = pytest.mark.slow

_STORED = """async () => {
    const all = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
    return (await Promise.all(all.map((cache) => cache.keys()))).flat().map(({ url }) => url);
}"""


def stored(visitor):
    return visitor.page.evaluate(_STORED)


def has_worker(visitor):
    return visitor.page.evaluate("navigator.serviceWorker.getRegistration().then(Boolean)")


def wait_until_kept(visitor):
    visitor.page.wait_for_function("() => navigator.serviceWorker.controller", polling=100)


def words(key, language):
    parts = map(_messages.part, _messages.part_names())
    return next(part[key][language] for part in parts if key in part)


@contextmanager
def proxy_without_its_server(port, *, silent=False):
    """It answers 502, or takes each request and says nothing, as a weak signal does."""
    finished = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            finished.wait() if silent else self.send_error(502)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.05,)).start()
        try:
            yield
        finally:
            finished.set()
            proxy.shutdown()


def test_an_installed_page_starts_cold_with_no_server_in_each_language(browser, tmp_path):
    need(find_chromium(whole=True), "Chromium")
    phone = Profile(browser, tmp_path / "profile")
    with running_server(tmp_path) as server:
        ann = Visitor(phone, server, host=SECURE_HOST)
        with closing(ann.context):
            wait_until_kept(ann.go("/"))
            devtools = ann.context.new_cdp_session(ann.page)
            assert devtools.send("Page.getInstallabilityErrors") == {"installabilityErrors": []}
            devtools.send("Network.clearBrowserCache")
        assert ann.faults == []

    ann = Visitor(phone, server, host=SECURE_HOST)
    with closing(ann.context):
        ann.go("/").sees(".banner", "Tables and bots need it")
        ann.follow("/review").sees(".failed", "This needs the server")
        for language in reversed(_messages.LANGUAGES):
            ann.switch_language(language)
            for game in GAMES:
                ann.follow(f"/rules/{game}").sees(".lead", words(f"about.{game}", language))
            ann.follow("/say").sees("main", words("drill.title", language))
            ann.follow("/strategy").sees(".lead", words("strategy.lead", language))
            ann.sees(".the-card", words("card.open", language))
            for path in ("chuhong", "zuilu", "chuhong?reading=manual"):
                ann.follow(f"/throws/{path}").sees("main", words("named.credit", language))
        ann.follow("/learn?step=wild").sees(".saying", "gè")
        ann.follow("/cup").tap("Shake again")
        dice = ann.dice()
        ann.page.reload()
        assert ann.dice() == dice
        assert len(dice) == 5
    assert ann.faults == []


def test_a_table_leaves_nothing_stored_and_waits_for_its_server(browser, tmp_path):
    with running_server(tmp_path) as server, closing(Party(server)) as party:
        ann = Visitor(browser, server, host=SECURE_HOST)
        wait_until_kept(ann.go("/"))
        before = stored(ann)
        party.start("13356", "23555")
        assert "Ann" in party.show(ann).record()
        assert stored(ann) == before
        assert {urlsplit(url).path.split("/")[1] for url in before} == {"static"}

    with closing(ann.context):
        with proxy_without_its_server(server.port):
            ann.page.reload()
            ann.sees(".failed", "This needs the server")
        with proxy_without_its_server(server.port, silent=True):
            ann.go("/say").sees(".any-call", "gè")
        ann.follow("/").sees(".banner", "No connection")
        with running_server(tmp_path, port=server.port):
            ann.page.evaluate("dispatchEvent(new Event('online'))")
            ann.tap_link(f"Back to table {party.code}")
            assert ann.dice() == "13356"
    assert ann.faults == []


def stores_nothing(visitor):
    visitor.page.clock.run_for(10_000)
    visitor.page.wait_for_timeout(300)
    return (has_worker(visitor), stored(visitor)) == (False, [])


def test_a_guest_who_comes_straight_to_a_table_gets_the_copy_once_play_is_idle(visit, gather):
    party, guest = gather(), visit(host=SECURE_HOST)
    party.start()
    guest.page.clock.install()
    party.show(guest).sees(".turn", "Your turn")
    assert stores_nothing(guest)

    party.play("3x2", "open")
    expect(guest(".verdict")).to_be_visible()
    wait_until_kept(guest)


def test_a_quick_tunnels_guest_or_a_data_saver_gets_none_until_they_install(visit, gather):
    guest = visit(host=TUNNEL_HOST)
    guest.page.clock.install()
    expect(guest.go(f"/t/{gather().code}")(".join-screen")).to_be_visible()
    guest.page.wait_for_load_state("networkidle")
    assert stores_nothing(guest)
    guest.page.evaluate("Object.defineProperty(navigator.connection, 'saveData', { value: true })")
    expect(guest.follow("/")(".home")).to_be_visible()
    assert stores_nothing(guest)

    guest.page.evaluate("dispatchEvent(new Event('appinstalled'))")
    wait_until_kept(guest)
    assert has_worker(guest)
