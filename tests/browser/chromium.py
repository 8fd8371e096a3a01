"""The system's Chromium, able to reach loopback and nothing else."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.phone import PATIENCE

#: Browsers count localhost as secure. Like a laptop on a bar's Wi-Fi, this name is not.
HOST = "table.test"
#: Stands for https: the browser gives it all that it gives a secure page.
SECURE_HOST = "table.localhost"
#: As secure, and named like a quick tunnel. It too leads only to loopback.
TUNNEL_HOST = "table.trycloudflare.com.localhost"
SIZES = {"small": (360, 640), "phone": (390, 844), "wide": (1920, 1080)}

_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
#: The same engine with no browser around it, which is cheaper, but cannot install a page.
_SHELL = "chromium-headless-shell"
# Each new window would draw a toolbar that costs as much as the page under test. This list
# replaces Playwright's own, so it repeats what matters of that.
_FEATURES_OFF = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton,"
    "PreloadTopChromeWebUI,SpareRendererForSitePerProcess,DestroyProfileOnBrowserClose,Translate,"
    "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,PaintHolding,OptimizationHints,MediaRouter,"
    # Each load would get a new frame to draw in, and sound a process of its own.
    "RenderDocument,ProactivelySwapBrowsingInstance,AudioServiceOutOfProcess,"
    # Chromium would check its own use of memory, and keep giving memory back to the system.
    "PartitionAllocBackupRefPtr,PartitionAllocDanglingPtr,PartitionAllocWithAdvancedChecks,"
    "PartitionAllocSchedulerLoopQuarantine,PartitionAllocMemoryReclaimer,"
    "GwpAsanMalloc,GwpAsanPartitionAlloc"
)
_FLAGS = [
    f"--disable-features={_FEATURES_OFF}",
    f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    # There are fewer processes to pass messages among, and sound wakes the CPU less often.
    "--disable-site-isolation-trials",
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2,CDPScreenshotNewSurface",  # and Playwright's own
    "--disable-audio-output",
    "--audio-buffer-size=2048",
    # No page lives long enough to repay optimising its code, or collecting its garbage early.
    "--js-flags=--no-opt --no-maglev --single-threaded-gc --min-semi-space-size=32",
]


def find_chromium(*, whole=False):
    chosen = os.environ.get("SHAIZHONG_CHROMIUM")
    programs = [chosen] if chosen else _PROGRAMS if whole else (_SHELL, *_PROGRAMS)
    return next(filter(None, map(shutil.which, programs)), None)


class Profile:
    """In place of a browser: each visitor starts Chromium afresh, on what the last one left."""

    def __init__(self, browser, folder):
        self._chromium, self._folder = browser.browser_type, folder

    def new_context(self, **options):
        return self._chromium.launch_persistent_context(
            self._folder, executable_path=find_chromium(whole=True), args=_FLAGS, **options
        )


@contextmanager
def running_chromium():
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=_FLAGS)
        yield browser
        browser.close()
