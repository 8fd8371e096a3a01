"""A person at the page in any engine. Controls are named by selector."""

import json
from contextlib import contextmanager

from tests.browser.tour import SPILLS
from tests.browser.visitor import FOLLOW
from tests.support.phone import PATIENCE

_NOTE_FAULTS = """() => {
    const faults = (window.faults = []);
    addEventListener("error", ({ message }) => faults.push(message));
    addEventListener("unhandledrejection", ({ reason }) => faults.push(String(reason)));
    addEventListener("securitypolicyviolation", (event) => faults.push(event.violatedDirective));
    console.error = (...said) => faults.push(said.join(" "));
}"""

_SHOWN = """(selector, text) => [...document.querySelectorAll(selector)].find(
    (found) => found.getClientRects().length && found.textContent.includes(text))"""

# A control that something covers, or that has slid off the screen, is never ready.
_MIDDLE_IF_READY = """async (target) => {
    const { isSettled } = await import(new URL("lib/stray-taps.js", document.scripts[0].src));
    if (!target || target.disabled) return;
    target.scrollIntoView({ block: "nearest" });
    const { left, top, width, height } = target.getBoundingClientRect();
    const [x, y] = [Math.round(left + width / 2), Math.round(top + height / 2)];
    const isOnTop = target.contains(document.elementFromPoint(x, y));
    return isOnTop && isSettled(target, { x, y, at: performance.now() }) && { x, y };
}"""

_FINISH_ANIMATIONS = """document.getAnimations()
    .filter(({ effect }) => effect.getComputedTiming().endTime < Infinity)
    .forEach((animation) => animation.finish())"""


class Guest:
    def __init__(self, browser, pictures):
        self._browser, self._pictures = browser, pictures

    def go(self, url):
        self._browser.go(url)
        self._browser.evaluate(f"({_NOTE_FAULTS})()")

    def follow(self, path):
        self._browser.evaluate(f"({FOLLOW})({json.dumps(path)})")

    @property
    def faults(self):
        """Since the page last loaded: script errors, missing messages and refused resources."""
        return self._browser.evaluate("window.faults")

    def until(self, expression):
        """Wait in the page for a true value, and give it."""
        found = self._browser.evaluate(
            f"""(async () => {{
                for (const end = Date.now() + {1000 * (PATIENCE - 5)}; Date.now() < end; ) {{
                    const found = await ({expression});
                    if (found) return found;
                    await new Promise((resume) => setTimeout(resume, 50));
                }}
            }})()"""
        )
        assert found, f"{expression}\n{self._browser.evaluate('document.body.innerText')}"
        return found

    def sees(self, selector, text=""):
        self.until(f"Boolean({_shown(selector, text)})")

    def label(self, selector):
        return self.until(f"{_shown(selector)}?.getAttribute('aria-label')")

    def tap(self, selector, text=""):
        self._point(self._aim(selector, text), _press("Down"), _press("Up"))

    @contextmanager
    def holding(self, selector):
        self._point(self._aim(selector), _press("Down"))
        yield
        self._point(_press("Up"))

    def type(self, selector, text):
        self.tap(selector)
        self.until(f"document.activeElement === {_shown(selector)}")
        keys = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        self._browser.perform({"type": "key", "id": "keyboard", "actions": keys})

    def looks(self, name):
        """Keep a picture of the screen, which must fit."""
        spills = self._browser.evaluate(f"({_FINISH_ANIMATIONS}, ({SPILLS})())")
        (self._pictures / f"{name}.png").write_bytes(self._browser.screenshot())
        assert spills == [], name

    def _aim(self, selector, text=""):
        middle = self.until(f"({_MIDDLE_IF_READY})({_shown(selector, text)})")
        return {"type": "pointerMove", **middle}

    def _point(self, *actions):
        # WebKit's driver has no touch, and Firefox's drops some on a busy machine.
        self._browser.perform({"type": "pointer", "id": "mouse", "actions": actions})


def _shown(selector, text=""):
    return f"({_SHOWN})(...{json.dumps([selector, text])})"


def _press(way):
    return {"type": f"pointer{way}", "button": 0}
