"""What the shared screens must do for each game that the server has."""

import pytest
from playwright.sync_api import expect

from shaizhong import _messages
from shaizhong.games import GAMES
from tests.browser.test_offline import words

pytestmark = pytest.mark.slow

_SPILLS = "(list) => list.scrollWidth > list.clientWidth"


def test_games_are_listed_in_the_servers_order_with_room_for_their_names(visit, gather):
    ann = visit(size="small")

    def check(picker):
        for language in reversed(_messages.LANGUAGES):
            ann.switch_language(language)
            names = [words(f"game.{game}", language) for game in (GAMES[0], "dudo", *GAMES[1:])]
            expect(ann(f"{picker} > *")).to_have_text(names)
            assert not ann(picker).evaluate(_SPILLS), language

    ann.go(f"/rules/{GAMES[-1]}")
    check(".tabs")
    gather().show(ann).tap("Menu", "Game and house rules")
    check("dialog .segments")


@pytest.mark.parametrize("game", GAMES)
def test_a_game_has_its_name_once_its_rules_and_its_screen(ann, gather, game):
    party = gather(game=game)
    party.show(ann).tap("House rules")
    heading = ann("dialog h3.display").inner_text().split(" · ")
    assert heading[0] == _messages.text(f"game.{game}")
    assert all(heading[1:])
    assert heading[0] not in heading[1:]
    ann.tap("How to play")
    expect(ann("dialog .guide section").first).to_be_visible()
    ann.close_sheet()
    party.start()
    expect(ann(".turn")).to_be_visible()
