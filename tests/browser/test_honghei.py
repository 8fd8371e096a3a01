"""Red and Black on the page."""

import pytest
from playwright.sync_api import expect

from tests.browser import tour
from tests.browser.test_chinese import latin
from tests.browser.test_screens import serious_violations

pytestmark = pytest.mark.slow


def test_a_round_from_the_first_pick_to_the_next_starter(visit, gather):
    party = gather(game="honghei")
    ann, tv = party.show(visit(size="small")), visit(size="wide").go(f"/t/{party.code}/tv")
    party.start("23356", "11446", "13355", "2")
    assert ann.dice() == "23356"
    ann.tap("red 1, 4")
    expect(tv(".hand-count")).to_have_text(["5", "1"])
    expect(ann(".seat-line")).to_have_text(["5 left", "1 left"])
    assert ann.dice() == "13355"
    expect(ann.button("odd 1, 3, 5")).to_be_disabled()
    ann.tap("You picked red")
    expect(ann("dialog .hand-count")).to_have_text(["5", "1"])
    ann.close_sheet()

    party.until(lambda table: table["round"]["lifts"])
    party.play("odd", first=1)
    ann.sees(".verdict", "You lose 1 point")
    assert ann.tally() == {"Bo": ["0", "1"], "Ann": ["1", "1"]}
    party.server.dice.queue("11111", "44444")
    ann.tap("Next round", "red 1, 4")
    tv.sees(".verdict", "Ann, Bo each lose 1 point")
    ann.tap("Menu", "Past rounds")
    ann.unfold("You lose 1 point")
    expect(ann("dialog .lift")).to_have_count(2)


def test_its_screens_fit_twelve_players_satisfy_axe_and_speak_chinese(visit, gather):
    party, ann = gather(tour.NAMES, game="honghei"), visit(size="small")

    def check(sign):
        expect(ann(sign)).to_be_visible()
        assert serious_violations(ann) == []
        for language in ("zh-Hans", "zh-Hant", "en"):
            ann.switch_language(language)
            assert ann.page.evaluate(tour.SPILLS) == []
            assert language == "en" or not latin(ann, ".notices", ".visually-hidden[aria-live]")

    party.start(*["12356"] * 12, *["1144"] * 12)
    party.play("red")
    party.show(ann)
    check(".last-lift")
    party.play("red", first=1)
    check(".verdict")
