"""Firefox, by WebDriver BiDi, which it speaks itself. Debian has no geckodriver."""

import base64
import json
import shutil
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests.engines.programs import dead_end, running
from tests.support.needs import need
from tests.support.phone import PATIENCE
from tests.support.server import wait_until

_PREFERENCES = {
    "intl.accept_languages": "en-GB",
    "network.dns.disabled": True,
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.allow_bypass": False,
    "network.proxy.failover_direct": False,
    "network.trr.mode": 5,
    # These only make it start sooner.
    "browser.newtab.preload": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "fission.autostart": False,
}


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids = socket, count()
        self._ask("session.new", capabilities={})
        self._tab = self._ask("browsingContext.getTree")["contexts"][0]["context"]

    def resize(self, width, height):
        viewport = {"width": width, "height": height}
        self._ask("browsingContext.setViewport", context=self._tab, viewport=viewport)

    def go(self, url):
        self._ask("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, expression):
        outcome = self._ask(
            "script.evaluate",
            expression=f"(async () => JSON.stringify((await ({expression})) ?? null))()",
            target={"context": self._tab},
            awaitPromise=True,
        )
        assert outcome["type"] == "success", outcome
        return json.loads(outcome["result"]["value"])

    def perform(self, source):
        self._ask("input.performActions", context=self._tab, actions=[source])

    def screenshot(self):
        picture = self._ask("browsingContext.captureScreenshot", context=self._tab)
        return base64.b64decode(picture["data"])

    def _ask(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        answer = json.loads(self._socket.recv(4 * PATIENCE))
        assert answer["type"] == "success", answer
        return answer["result"]


@contextmanager
def running_firefox(home):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    need(program, "Firefox")
    command = [program, "--headless", "--profile", home, "--remote-debugging-port", "0"]
    with dead_end() as proxy:
        chosen = _PREFERENCES | {f"network.proxy.{kind}_port": proxy for kind in ("http", "ssl")}
        lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in chosen.items())
        (home / "user.js").write_text("".join(lines), encoding="utf-8")
        with running([*command, "about:blank"], home, MOZ_CRASHREPORTER_DISABLE="1"):
            note = home / "WebDriverBiDiServer.json"
            address = wait_until(lambda: note.exists() and note.read_bytes(), "Firefox", 120)
            url = "ws://{ws_host}:{ws_port}/session".format(**json.loads(address))
            with connect(url, proxy=None, max_size=None, open_timeout=PATIENCE) as socket:
                yield Firefox(socket)
