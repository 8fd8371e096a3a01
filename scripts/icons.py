"""Draw the home-screen icons from icon.svg, and the picture that chat apps show for a link.

It needs Chromium and the test extra.

python -m scripts.icons
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.browser.chromium import HOST, running_chromium
from tests.support.server import running_server

WEB = Path(__file__).resolve().parent.parent / "src/shaizhong/web"
#: iOS takes the first, and Android the others.
SIDES = (180, 192, 512)
# iOS shows no transparency, and Android may crop to a circle 80% of the side across.
PAGE = """<body style="margin: 0; height: 100vh; display: grid; place-items: center;
    background: #17392d"><div style="display: grid; width: 62vw; rotate: -10deg">{die}</div>"""
# The front page's own artwork, alone. Some apps crop the picture to the square in its middle.
PREVIEW = """() => {
    document.querySelectorAll(".home-corner, .home-actions, .hero p").forEach((e) => e.remove());
    document.body.style.background = document.documentElement.style.background = "#17392d";
    document.querySelector(".home").style.gridTemplateColumns = "auto";
    document.querySelector(".hero").style.fontSize = "31px";
}"""


def main():
    die = (WEB / "icon.svg").read_text(encoding="utf-8")
    with running_chromium() as browser:
        page = browser.new_page()
        page.set_content(PAGE.format(die=die))
        for side in SIDES:
            page.set_viewport_size({"width": side, "height": side})
            page.screenshot(path=WEB / "icons" / f"{side}.png")
        page = browser.new_page(viewport={"width": 1200, "height": 630}, reduced_motion="reduce")
        with TemporaryDirectory() as scratch, running_server(Path(scratch)) as server:
            page.goto(f"http://{HOST}:{server.port}")
            page.wait_for_selector(".hero")
            page.evaluate(PREVIEW)
            page.screenshot(path=WEB / "icons" / "preview.png")


if __name__ == "__main__":
    main()
