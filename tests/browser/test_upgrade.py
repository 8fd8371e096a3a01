"""Pages that stay open while their server is replaced by a later copy of the package."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

import shaizhong
from shaizhong._server.page.files import edition
from tests.browser.chromium import SECURE_HOST
from tests.browser.test_offline import stored, wait_until_kept
from tests.browser.visitor import Party, Visitor
from tests.support.process import ServerProcess
from tests.support.server import running_server, wait_until

pytestmark = pytest.mark.slow

_CHANGES = (
    ("web/js/lib/ui.js", "export const html", "window.upgraded = true;\nexport const html"),
    ("_messages/page.toml", "as China plays it", "as it is now played"),
)


def write_later_copy(folder):
    package = folder / "shaizhong"
    shutil.copytree(Path(shaizhong.__file__).parent, package)
    for name, old, new in _CHANGES:
        text = (package / name).read_text(encoding="utf-8")
        (package / name).write_text(text.replace(old, new), encoding="utf-8")


def runs_later_code(visitor):
    visitor.page.wait_for_function("() => window.upgraded", polling=100)


def has_dropped_old_copy(visitor):
    # A new worker takes over when the browser stops the old one, which it does in its own time.
    if visitor.page.evaluate("navigator.serviceWorker.ready.then(({ waiting }) => !!waiting)"):
        browser = visitor.context.new_cdp_session(visitor.page)
        browser.send("ServiceWorker.enable")
        browser.send("ServiceWorker.stopAllWorkers")
    return not any(edition() in url for url in stored(visitor))


def test_open_pages_and_the_offline_copy_all_follow_an_upgrade(browser, tmp_path, monkeypatch):
    write_later_copy(tmp_path / "later")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "later"))
    with running_server(tmp_path) as server, closing(Party(server)) as party:
        installed = Visitor(browser, server, host=SECURE_HOST).go("/")
        party.start("13356", "23555")
        seated = party.show(Visitor(browser, server))
        seated.sees(".turn", "Your turn")
        asleep = Visitor(browser, server)
        asleep.page.clock.install()
        expect(asleep.go("/")(".quick .change")).to_be_enabled()
        asleep.tap("Language and preferences")
        asleep.page.clock.pause_at(asleep.page.evaluate("Date.now() / 1000 + 1"))
        wait_until_kept(installed)

    with closing(installed.context), closing(seated.context), closing(asleep.context):
        installed.page.evaluate("dispatchEvent(new Event('offline'))")
        seated.sees(".banner", "No connection")
        seated.call("3x3")
        with ServerProcess(server.db, port=server.port):
            # The move that was waiting is sent before the page goes.
            runs_later_code(seated)
            expect(seated(".to-beat")).to_have_accessible_name("3 threes")
            assert seated.dice() == "13356"

            # Old code is refused the new words, and that is enough to tell it.
            with asleep.page.expect_response("**/words/core/zh-Hans.json") as answer:
                asleep.field("简体中文").dispatch_event("click")
            assert answer.value.status == 404
            asleep.page.clock.resume()
            runs_later_code(asleep)

            # Nobody touches this one.
            runs_later_code(installed)
            installed.sees(".hero", "as it is now played")
            wait_until(lambda: has_dropped_old_copy(installed))
        installed.context.new_cdp_session(installed.page).send("Network.clearBrowserCache")
        installed.page.reload()
        installed.sees(".banner", "No connection")
        installed.sees(".hero", "as it is now played")
        runs_later_code(installed)
    assert installed.faults + seated.faults + asleep.faults == []


def test_a_page_asks_on_waking_and_each_minute_but_lets_a_person_finish_typing(ann):
    ann.page.clock.install()
    field = ann.go("/").field("Table code")
    expect(field).to_be_visible()
    assert ann("[rel=manifest]").count() == 0, "plain http offers no installing"
    ann.page.wait_for_load_state("networkidle")
    ann.page.clock.pause_at(ann.page.evaluate("Date.now() / 1000 + 1"))
    with ann.page.expect_response("**/page/edition"):
        ann.page.clock.run_for(60_000)

    field.fill("K7M")
    ann.page.route("**/page/edition", lambda route: route.fulfill(json="later"))
    with ann.page.expect_response("**/page/edition"):
        ann.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    ann.page.wait_for_timeout(300)
    expect(field).to_have_value("K7M")
    with ann.page.expect_event("load"):
        ann.page.clock.run_for(10_000)
        ann.page.clock.resume()


def test_news_of_an_upgrade_counts_however_slowly_it_comes(ann):
    held = []
    ann.page.clock.install()
    ann.page.route("**/page/edition", lambda route: held.append(route))
    expect(ann.go("/")(".quick .change")).to_be_enabled()
    ann.page.clock.run_for(30_000)
    with ann.page.expect_event("load"):
        held[0].fulfill(json="later")
