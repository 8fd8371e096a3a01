"""Reviewing a pasted record in the page."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_screens import serious_violations
from tests.notation.test_records import sample

pytestmark = pytest.mark.slow

LABEL = "Type or paste a Da Hua record"
SELECTED = "(box) => box.value.slice(box.selectionStart, box.selectionEnd)"


def test_paste_an_evening_mend_a_line_and_choose_a_player(visit, gather):
    party = gather(("Ann", "Bo", "Cy"))
    party.start()
    party.play("4x2", "open")
    ann = party.show(visit())
    ann.tap("Menu", "Review the evening")
    ann.tap_link("Review a record")

    evening = sample("real-evening").replace("55???", "55234")
    mistaken = evening.replace("共5个", "共2个")
    ann.field(LABEL).fill(mistaken)
    ann.tap("Review")
    ann.sees(".lesson", "Line 8: The count cannot be 2: with the known dice it is from 3 to 13.")
    ann.page.reload()
    expect(ann.field(LABEL)).to_have_value(mistaken)
    ann.sees(".record-box mark", "共2个")
    expect(ann.field(LABEL)).to_have_attribute("autocorrect", "off")
    ann.touch(".refused-line")
    assert ann.field(LABEL).evaluate(SELECTED) == "共2个"

    ann.page.keyboard.insert_text("共5个")
    ann.tap("Review")
    expect(ann(".facts dd").nth(1)).to_have_text("4")
    ann.field("Whose moves").select_option("小王")
    expect(ann(".facts dd").nth(1)).to_have_text("2")
    expect(ann.button("I am 小王: keep this score")).to_be_visible()
    assert serious_violations(ann) == []

    ann.field(LABEL).fill("我" * 17_000)
    ann.tap("Review")
    ann.sees(".lesson", "larger than 50 KB")
