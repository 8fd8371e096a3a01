"""The static site under a path on a plain file server, and then with no connection at all."""

import threading
from contextlib import closing, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from shaizhong import _messages
from tests.browser.chromium import SECURE_HOST, Profile, find_chromium
from tests.browser.test_offline import wait_until_kept
from tests.browser.visitor import Visitor
from tests.support.needs import need
from tests.support.terminal import printed

pytestmark = pytest.mark.slow

_LINKS = "all => all.map((link) => link.href.split('?')[0])"


@contextmanager
def static_host(tmp_path, *, adds_slashes=True):
    """It has the site at /games/dice/, and notes each address that it had no file for."""
    printed("site", tmp_path / "host/games/dice")
    missing = []

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            if not adds_slashes and (tmp_path / f"host{self.path}").is_dir():
                self.path += "/"
            super().do_GET()

        def send_error(self, *args):
            missing.append(self.path)
            super().send_error(*args)

        def log_message(self, *_):
            pass

    handler = partial(Handler, directory=tmp_path / "host")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        threading.Thread(target=host.serve_forever, args=(0.05,)).start()
        try:
            origin = f"http://{SECURE_HOST}:{host.server_port}/games/dice"
            yield SimpleNamespace(origin=origin, missing=missing)
        finally:
            host.shutdown()


def screens_linked_from_the_front_page(visitor):
    """Follows every link, and every link from there. Each screen must work."""
    seen, waiting = set(), {"/"}
    while waiting:
        seen.add(path := waiting.pop())
        visitor.follow(path).page.wait_for_function(
            "() => document.querySelector('h1') && !document.querySelector('.loading')"
        )
        assert visitor(".failed, .banner").count() == 0, path
        links = visitor("a").evaluate_all(_LINKS)
        waiting |= {link.removeprefix(visitor.origin) for link in links} - seen
    return seen


def test_the_site_installs_and_every_screen_works_offline(browser, tmp_path):
    need(find_chromium(whole=True), "Chromium")
    phone = Profile(browser, tmp_path / "profile")
    with static_host(tmp_path) as host:
        ann = Visitor(phone, None, origin=host.origin)
        with closing(ann.context):
            wait_until_kept(ann.go("/"))
            assert ann.finger.devtools.send("Page.getInstallabilityErrors") == {
                "installabilityErrors": []
            }
            manifest = ann.finger.devtools.send("Page.getAppManifest")["manifest"]
            assert manifest["startUrl"] == manifest["scope"] == f"{host.origin}/"
            ann.finger.devtools.send("Network.clearBrowserCache")
        assert (ann.faults, host.missing) == ([], [])

    ann = Visitor(phone, None, origin=host.origin)
    with closing(ann.context):
        ann.go("/rules/zuilu").sees(".guide", "Our rulings")
        written = (tmp_path / "host/games/dice").rglob("index.html")
        screens = {page.parent.as_posix().partition("games/dice")[2] or "/" for page in written}
        assert screens_linked_from_the_front_page(ann) == screens

        expect(ann.follow("/")(".home").locator("input, .quick")).to_have_count(0)
        ann.follow("/learn?step=done").tap_link("Just a cup")
        dice = ann.dice()
        ann.page.reload()
        assert ann.dice() == dice

        ann.follow("/puzzles").touch(".puzzle [data-move] >> nth=0")
        expect(ann(".puzzle .primary")).to_be_visible()
        rating = ann(".rating").inner_text()
        ann.page.reload()
        expect(ann(".rating")).to_have_text(rating)
        expect(ann(".puzzle .primary")).to_be_visible()
        assert set(ann("a").evaluate_all(_LINKS)) <= {host.origin + screen for screen in screens}

        cards = set()
        for language in _messages.LANGUAGES:
            ann.switch_language(language)
            cards.add(ann.follow("/strategy")(".the-card li").first.inner_text())
        assert len(cards) == 3
    assert ann.faults == []


@pytest.mark.parametrize("adds_slashes", [True, False])
def test_a_link_to_any_screen_works_on_a_first_visit(visit, tmp_path, adds_slashes):
    with static_host(tmp_path, adds_slashes=adds_slashes) as host:
        ann = visit(origin=host.origin, service_workers="block")
        for path, sign in (("/throws/zuilu", ".named"), ("", ".home"), ("/cup/index.html", ".cup")):
            expect(ann.go(path)(sign)).to_be_visible()
        ann.tap_link("Front page")
        expect(ann.page).to_have_url(f"{host.origin}/")
