"""A person with a browser of their own, and the things that they do at a table."""

import json
import re
from contextlib import contextmanager
from functools import partial

from playwright.sync_api import expect

from tests.browser.chromium import HOST, SIZES
from tests.browser.finger import Finger
from tests.support.phone import Phone, in_step, make_table

FOLLOW = """async (path) => {
    const main = document.querySelector("[type=module]").src;
    (await import(new URL("lib/router.js", main))).go(`.${path}`);
}"""
_EMPTY_PAGE = "/healthz"
_LOST_CONNECTION = re.compile(r"Failed to load resource|WebSocket (connection|is closed)")


class Visitor:
    """``faults`` gathers script errors, missing messages and breaches of the security policy."""

    def __init__(self, browser, server, *, size="phone", host=HOST, origin=None, **options):
        self.origin = origin or f"http://{host}:{server.port}"
        defaults = {"locale": "en-GB", "reduced_motion": "reduce", "has_touch": True}
        self.context = browser.new_context(viewport=_viewport(size), **defaults | options)
        self.page = self.context.new_page()
        self.finger = Finger(self.page)
        self.faults = []
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", self._hear)

    def __call__(self, selector):
        return self.page.locator(selector)

    def _hear(self, message):
        if message.type == "error" and not _LOST_CONNECTION.search(message.text):
            self.faults.append(message.text)

    def go(self, path):
        self.page.goto(self.origin + path)
        return self

    def follow(self, path):
        """Go there as the page's own links do, which is cheaper than loading it."""
        self.page.evaluate(FOLLOW, path)
        return self

    def resize(self, size):
        self.page.set_viewport_size(_viewport(size))

    def switch_language(self, language):
        """What the language switch does, without leaving the screen to reach it."""
        self.page.evaluate(
            """async (language) => {
                const main = document.querySelector("[type=module]").src;
                const load = (name) => import(new URL(name, main));
                (await load("lib/store.js")).prefs.patch({ language });
                await (await load("lib/i18n.js")).loadWords();
            }""",
            language,
        )

    def resume(self, code, token):
        """Come back to a table with the token of a seat at it."""
        if not self.page.url.startswith(self.origin):
            self.go(_EMPTY_PAGE)
        item = [f"shaizhong.token.{code}", json.dumps(token)]
        self.page.evaluate("(item) => localStorage.setItem(...item)", item)
        self.go(f"/t/{code}")
        expect(self("[data-online=true]")).to_be_visible()
        return self

    def sit(self, code, name):
        self.go(f"/t/{code}")
        self.field("Your name").fill(name)
        self.tap("Sit down")
        expect(self(".join-screen")).to_be_hidden()
        return self

    def _topmost(self):
        return self("html, dialog[open]").last

    def button(self, name):
        return self._topmost().get_by_role("button", name=name, exact=True)

    def field(self, label):
        return self._topmost().get_by_label(label, exact=True)

    def tap(self, *names):
        for name in names:
            self.touch(self.button(name))

    def touch(self, control):
        """Tap a locator or a selector, once it is ready."""
        self.finger.tap(self(control) if isinstance(control, str) else control)

    def tap_link(self, name):
        self.touch(self._topmost().get_by_role("link", name=name))

    def choose_bot(self, bot, game="dahua"):
        """On the front page, whose sheet for this then stays open."""
        self.touch(".quick .change")
        self.field("Game").select_option(game)
        self.field("Opponent").select_option(bot)
        return self

    def switch(self, label, on=True):
        """Set a switch, or choose a radio button."""
        if self.field(label).is_checked() != on:
            self.touch(self.field(label))
        expect(self.field(label)).to_be_checked(checked=on)

    @contextmanager
    def holding(self, selector):
        self.finger.down(self.finger.aim(self(selector)))
        yield
        self.finger.up()

    def unfold(self, summary):
        self.touch(self("summary").filter(has_text=summary))

    def close_sheet(self):
        self.tap("Close")
        self.history_catches_up()

    def history_catches_up(self):
        """A closed sheet's entry goes a moment later, sooner than a person could press Back."""
        self.page.wait_for_function(
            "() => (history.state?.sheets ?? 0) === document.querySelectorAll('dialog').length"
        )

    def back(self):
        self.history_catches_up()
        self.page.evaluate("history.back()")

    def sees(self, selector, text):
        expect(self(selector)).to_contain_text(text)

    def is_told(self, text):
        expect(self(".toast").last).to_contain_text(text)

    def pick(self, call):
        if call.endswith("zhai") and "x1" not in call:
            self.touch(".picker-tools [value=zhai]")
        self.touch(f'.ladder [value="{call}"]')

    def call(self, call):
        self.pick(call)
        self.tap_call()

    def tap_call(self):
        self.touch(".call-button")

    def type_call(self, text):
        self.tap("Type a call")
        self("dialog input").fill(text)
        self.page.keyboard.press("Enter")

    def ask_to(self, button):
        """Tap a guarded button, which then asks."""
        self.touch(f"{button}:enabled")

    def open(self):
        self.ask_to(".open-button:not(.pi)")
        self.tap("Open")

    def dice(self):
        """Hold the cup up, and read what is under it."""
        with self.holding(".peek"):
            faces = self(".saucer .dice").get_attribute("aria-label")
        return faces.replace(", ", "")

    def standings(self):
        """The figures beside each name in the table that is in view."""
        rows = self._topmost().locator(".standings tbody tr")
        expect(rows.first).to_be_visible()
        cells = (row.locator("th, td").all_text_contents() for row in rows.all())
        return {name: figures for name, *figures in cells}

    def record(self):
        self.tap("Menu")
        with self.page.expect_download() as download:
            self.tap("Download the record")
        self.close_sheet()
        return download.value.path().read_text(encoding="utf-8")

    def tally(self):
        self.tap("Menu", "Tally")
        figures = self.standings()
        self.close_sheet()
        return figures


class ReusableVisitor(Visitor):
    """A visitor whose window can serve the next test, which halves the cost of loading the page.

    A test that calls one of the methods below has changed the window for good, so it is closed.
    """

    def __init__(self, browser, server, locale):
        super().__init__(browser, server, locale=locale)
        self.locale = locale
        self.is_altered = False
        shared = ("add_init_script", "route", "route_web_socket", "on", "expose_function", "close")
        for owner, methods in (
            (self.page, (*shared, "emulate_media")),
            (self.context, (*shared, "set_offline", "new_page", "new_cdp_session")),
            (self.page.clock, ("install", "pause_at", "set_fixed_time", "set_system_time")),
        ):
            for method in methods:
                setattr(owner, method, partial(self._altering, getattr(owner, method)))

    def _altering(self, method, *args, **options):
        self.is_altered = True
        return method(*args, **options)

    def forget_everything(self):
        """All but the browser's cache of the page's files."""
        self.go(_EMPTY_PAGE).page.evaluate("localStorage.clear(); sessionStorage.clear()")
        self.context.clear_cookies()
        self.finger.devtools.send("Page.resetNavigationHistory")
        self.faults = []


class Party:
    """A table whose every seat is held by a client of the protocol. Any may be shown on a page."""

    def __init__(self, server, names=("Ann", "Bo"), **settings):
        self.server = server
        self.code, token = make_table(server.url, names[0], **settings)
        self.phones = [Phone(server.url, self.code, token)]
        for name in names[1:]:
            self.phones.append(Phone(server.url, self.code))
            self.phones[-1].do("join", name=name)
        self.host = self.phones[0]

    def show(self, visitor, seat=0):
        return visitor.resume(self.code, self.phones[seat].token)

    def do(self, seat, kind, **fields):
        in_step(self.phones)
        self.phones[seat].do(kind, **fields)

    def start(self, *rolls):
        self.server.dice.queue(*rolls)
        in_step(self.phones)
        self.do(0, "start", round=self.host.round["number"] + 1 if self.host.round else 1)
        in_step(self.phones)

    def play(self, *moves, first=0):
        """Moves by one seat after another."""
        for seat, move in enumerate(moves, first):
            self.do(seat % len(self.phones), "move", move=move)

    def until(self, condition):
        """Wait for the table to be so."""
        in_step(self.phones)
        self.host.until(lambda: condition(self.host.table))

    def hears(self, call):
        self.until(lambda table: table["round"] and table["round"]["last"] == call)

    def close(self):
        for phone in self.phones:
            phone.close()


def _viewport(size):
    return dict(zip(("width", "height"), SIZES[size], strict=True))
