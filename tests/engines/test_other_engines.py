"""The page in engines other than Chromium's. Each test leaves screenshots in its ``tmp_path``."""

from contextlib import closing

import pytest

from tests.browser.chromium import SIZES
from tests.browser.visitor import Party
from tests.engines.firefox import running_firefox
from tests.engines.guest import Guest
from tests.engines.webkit import running_webkit
from tests.support.server import running_server

pytestmark = pytest.mark.slow

ENGINES = {"firefox": running_firefox, "webkit": running_webkit}


@pytest.fixture(params=ENGINES)
def guest(request, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    with ENGINES[request.param](home) as browser:
        browser.resize(*SIZES["phone"])
        yield Guest(browser, tmp_path)


def join(guest, party):
    guest.sees(".quick .change:enabled")
    guest.until(f"innerWidth === {SIZES['phone'][0]}")
    guest.looks("home")
    guest.type(".join input", party.code.lower())
    guest.tap("button", "Join")
    guest.type(".join-screen input", "Bo")
    guest.tap("button", "Sit down")
    guest.sees(".players", "Bo")
    guest.looks("lobby")


def play_da_hua(guest, party):
    party.until(lambda table: len(table["players"]) == 2)
    party.start("23555", "13356")
    party.play("3x2")
    guest.sees(".turn", "Your turn")
    with guest.holding(".peek"):
        assert guest.label(".saucer .dice") == "1, 3, 3, 5, 6"
        guest.looks("calling")
    guest.tap('.ladder [value="4x3"]')
    guest.tap(".call-button")
    party.hears("4x3")
    party.play("6x5")
    guest.sees(".trail li:nth-child(3)")
    guest.tap(".open-button")
    guest.sees("dialog[open]")
    guest.looks("opening")
    guest.tap("dialog .button", "Open")
    guest.sees(".verdict", "阿强 loses 1 point")
    guest.sees(".verdict", "The count is 5, so the call was false")
    guest.sees(".start:enabled")
    guest.looks("reveal")


def play_chu_hong(guest, party):
    party.do(0, "configure", game="chuhong", rules="turns=1")
    party.start("2", "4", "4456", "4235")
    party.play("roll")
    guest.tap(".throw")
    guest.sees(".facts", "1/1")
    guest.tap(".throw")
    guest.sees(".throw-name", "节节高")
    party.until(lambda table: table["round"]["awaited"] == [1])
    guest.looks("bowl")
    party.play("roll")
    guest.sees(".bowl-over", "The game is over")
    guest.sees(".bowl-over", "Left in the pot: 17")
    guest.looks("bowl-over")


def work_offline(guest, url):
    guest.go(url)
    guest.sees(".banner", "No connection")
    guest.looks("offline-home")
    for path, sign, text in (
        ("cup", "button", "Shake again"),
        ("rules/dahua", ".guide", "zhai"),
        ("throws/chuhong", "main", "节节高"),
        ("say", ".any-call", "gè"),
    ):
        guest.follow(f"/{path}")
        guest.sees(sign, text)
        guest.looks(f"offline-{path.partition('/')[0]}")


def test_a_guest_plays_da_hua_and_chu_hong_then_loses_the_signal(guest, tmp_path):
    with running_server(tmp_path) as server, closing(Party(server, ["阿强"])) as party:
        guest.go(server.url)
        join(guest, party)
        play_da_hua(guest, party)
        play_chu_hong(guest, party)
        assert guest.faults == []
        guest.tap("[aria-label=Menu]")
        guest.tap("a[href='./']")
        guest.until("Boolean(navigator.serviceWorker.controller)")
    work_offline(guest, server.url)
    assert guest.faults == []
