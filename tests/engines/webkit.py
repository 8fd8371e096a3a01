"""WebKitGTK, which has Safari's engine, by WebDriver on a virtual screen."""

import base64
import shutil
import subprocess
from contextlib import contextmanager, suppress

import httpx

from tests.engines.programs import dead_end, running
from tests.support.needs import need
from tests.support.phone import PATIENCE
from tests.support.postgres import free_port
from tests.support.server import wait_until

# There is no graphics card or desktop bus to look for.
_VARIABLES = {
    "LANGUAGE": "en_GB",
    "GDK_BACKEND": "x11",
    "NO_AT_BRIDGE": "1",
    "DBUS_SESSION_BUS_ADDRESS": "disabled:",
    "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
}
# Left as it is, the toolbar keeps the window wider than a phone.
_NARROW_TOOLBAR = "* { min-width: 0; padding: 0; margin: 0 }"
# A screenshot waits for the next frame, and without compositing a still page never draws one.
_KEEP_DRAWING = """void (window.drawing = document.documentElement.animate(
    { opacity: [1, 0.999] }, { duration: 400, iterations: Infinity, easing: "steps(2)" }))"""


class WebKit:
    def __init__(self, driver, proxy):
        self._driver = driver
        proxies = {"httpProxy": proxy, "sslProxy": proxy, "noProxy": ["127.0.0.1"]}
        wanted = {"alwaysMatch": {"proxy": {"proxyType": "manual", **proxies}}}
        session = self._ask("POST", "/session", capabilities=wanted)["sessionId"]
        driver.base_url = driver.base_url.join(f"/session/{session}")

    def resize(self, width, height):
        across, down = self.evaluate("[outerWidth - innerWidth, outerHeight - innerHeight]")
        self._ask("POST", "/window/rect", width=width + across, height=height + down)

    def go(self, url):
        self._ask("POST", "/url", url=url)

    def evaluate(self, expression):
        return self._ask("POST", "/execute/sync", script=f"return {expression}", args=[])

    def perform(self, source):
        self._ask("POST", "/actions", actions=[source])

    def screenshot(self):
        self.evaluate(_KEEP_DRAWING)
        picture = self._ask("GET", "/screenshot")
        self.evaluate("drawing.cancel()")
        return base64.b64decode(picture)

    def _ask(self, method, path, **body):
        answer = self._driver.request(method, path, json=body or None)
        assert answer.is_success, answer.text
        return answer.json()["value"]


def _is_ready(driver):
    with suppress(httpx.ConnectError):
        return driver.get("/status").is_success


@contextmanager
def _virtual_screen(home):
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1024x24"]
    with running(command, home, stdout=subprocess.PIPE) as screen:
        yield f":{int(screen.stdout.readline())}"


@contextmanager
def running_webkit(home):
    need(shutil.which("WebKitWebDriver") and shutil.which("Xvfb"), "WebKitWebDriver, with Xvfb,")
    (home / "gtk-3.0").mkdir()
    (home / "gtk-3.0/gtk.css").write_text(_NARROW_TOOLBAR, encoding="utf-8")
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with (
        dead_end() as proxy,
        _virtual_screen(home) as display,
        running(["WebKitWebDriver", f"--port={port}"], home, DISPLAY=display, **_VARIABLES),
        httpx.Client(base_url=url, trust_env=False, timeout=4 * PATIENCE) as driver,
    ):
        wait_until(lambda: _is_ready(driver), "WebKitWebDriver", 120)
        yield WebKit(driver, f"127.0.0.1:{proxy}")
