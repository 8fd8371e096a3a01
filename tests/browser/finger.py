"""Real touch events, which a mouse cannot stand in for: a touch's click goes to whatever is under
the finger when it lifts."""

import time

from tests.support.phone import PATIENCE

# It waits in the page, since each question from outside costs more than the tap itself. To be
# tapped, a control must also be enabled, uncovered, and where it was a frame ago.
_MIDDLE_ONCE_SETTLED = """async ([target, ...others], toTap) => {
    if (!target || others.length) return;
    const main = document.querySelector("[type=module]").src;
    const { isSettled } = await import(new URL("lib/stray-taps.js", main));
    const control = target.closest("a, button") ?? target;
    let before;
    for (let look = 0; look < 40 && target.isConnected; look++) {
        target.scrollIntoView({ block: look < 30 ? "nearest" : "center" });
        const { left, top, width, height } = target.getBoundingClientRect();
        const [x, y] = [left + width / 2, top + height / 2];
        const canBeTapped = () =>
            before === `${x} ${y}` &&
            !control.matches(":disabled, [aria-disabled=true]") &&
            control.contains(document.elementFromPoint(x, y));
        if (isSettled(target, { x, y, at: performance.now() }) && (!toTap || canBeTapped()))
            return { x, y };
        before = `${x} ${y}`;
        await scheduler.postTask(() => {}, { delay: 25 }); // A test may have paused setTimeout.
    }
}"""

# The page stops a stray tap at the document, so it is heard above that and not below.
_NOTE_IGNORED_TAPS = """
    for (const type of ["pointerdown", "click"]) {
        addEventListener(type, (event) => {
            if (!event.isTrusted) return;
            window.tapIgnored = true;
            const heard = () => (window.tapIgnored = false);
            document.documentElement.addEventListener(type, heard, { capture: true, once: true });
        }, true);
    }
"""


class Finger:
    def __init__(self, page):
        self.page = page
        page.add_init_script(_NOTE_IGNORED_TAPS)
        self.devtools = page.context.new_cdp_session(page)

    def aim(self, control, *, to_tap=False):
        """Wait, as a person does, until it is in view and has settled. Gives its middle."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            # This asks the browser half as many questions as ``evaluate``, but does not wait.
            if point := control.evaluate_all(_MIDDLE_ONCE_SETTLED, to_tap):
                return point
            control.wait_for(state="attached")  # which fails if there are several
        raise AssertionError(f"{control} is never ready")

    def tap(self, control):
        """If the table changes just as the finger lands, a person taps once more."""
        for _ in range(2):
            self.page.touchscreen.tap(**self.aim(control, to_tap=True))
            if not self.page.evaluate("window.tapIgnored"):
                return
        raise AssertionError(f"{control} ignores taps")

    def down(self, point, at=None):
        self._send("touchStart", [point], at)

    def swipe(self, start, end):
        """It rests before it lifts, or the browser would take the next tap to stop a fling."""
        self.down(start)
        self._send("touchMove", [end], None)
        self.page.wait_for_timeout(150)
        self.up()

    def up(self, at=None):
        self._send("touchEnd", [], at)

    def tap_at(self, point, at=None):
        """Tap whatever is there. The events bear the time ``at``, however busy the machine is."""
        at = at or time.time()
        self.page.wait_for_timeout(max(0, at - time.time()) * 1000)
        self.down(point, at)
        self.up(at + 0.001)
        return at

    def _send(self, kind, points, at):
        event = {"type": kind, "touchPoints": points, "timestamp": at or time.time()}
        self.devtools.send("Input.dispatchTouchEvent", event)
