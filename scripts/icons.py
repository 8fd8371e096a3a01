"""Draw the home-screen icons from icon.svg, in Chromium. It needs the test extra.

python -m scripts.icons
"""

from pathlib import Path

from tests.browser.chromium import running_chromium

WEB = Path(__file__).resolve().parent.parent / "src/shaizhong/web"
#: iOS takes the first, and Android the others.
SIDES = (180, 192, 512)
# iOS shows no transparency, and Android may crop to a circle 80% of the side across.
PAGE = """<body style="margin: 0; height: 100vh; display: grid; place-items: center;
    background: #17392d"><div style="display: grid; width: 62vw; rotate: -10deg">{die}</div>"""


def main():
    die = (WEB / "icon.svg").read_text(encoding="utf-8")
    with running_chromium() as browser:
        page = browser.new_page()
        page.set_content(PAGE.format(die=die))
        for side in SIDES:
            page.set_viewport_size({"width": side, "height": side})
            page.screenshot(path=WEB / "icons" / f"{side}.png")


if __name__ == "__main__":
    main()
