"""The explorer and the lessons, by touch."""

import re

import pytest
from playwright.sync_api import expect

from shaizhong.coach import explore, puzzle
from shaizhong.games import Call
from tests.browser.test_screens import serious_violations
from tests.browser.tour import explored


def at(visitor, *calls):
    """Wait for the position after these calls."""
    expect(visitor(".next-calls")).to_have_attribute("data-meaning", ",".join(calls))
    expect(visitor(".line li")).to_have_count(len(calls) + 1)


def figures(visitor, move):
    cells = visitor(f'.hand-moves [data-move="{move}"] td')
    expect(cells.first).to_be_visible()
    return [int(text.strip("<>%")) for text in cells.all_text_contents()]


def test_a_line_is_tapped_through_and_back_and_reload_keep_the_place(ann):
    explored(ann.go("/explore"))
    point = ann.finger.aim(ann('.next-calls [data-move="3x6"]'))
    ann.finger.tap_at(point, ann.finger.tap_at(point) + 0.25)  # a double tap makes one call
    at(ann, "3x6")
    ann.tap("All calls")
    ann.touch('dialog [data-move="4x6"]')
    at(ann, "3x6", "4x6")
    ann.sees('[data-row="hands.held.0"] .sorts', "Open 100%")

    ann.unfold("Holds three")
    ann.touch(".hand-link >> nth=0")
    expect(ann(".hand-moves")).to_be_visible()
    ann.back()
    expect(ann(".hand-link").first).to_be_in_viewport()

    ann.tap_link("Your hand")
    ann.tap(*(f"Add a {face}" for face in "6534"), "Take a die back", "Add a 3", "Add a 1")
    hand = explore("3x6, 4x6").hand("13356")
    assert figures(ann, "5x6")[1] == round(100 * hand.win[Call(5, 6)])
    assert ann.page.url.endswith("/explore?rules=dahua&calls=3x6,4x6&view=hand&dice=13356")
    ann.page.reload()
    at(ann, "3x6", "4x6")
    expect(ann(".slots .dice")).to_have_attribute("aria-label", "1, 3, 3, 5, 6")

    ann.tap_link("Start")
    at(ann)
    assert figures(ann, "3x6")[0] == round(100 * explore().hand("13356").moves[Call(3, 6)])
    ann.back()
    at(ann, "3x6", "4x6")


def test_the_share_button_comes_into_view_when_it_is_unfolded(visit):
    ann = visit(size="small")
    explored(ann.go("/explore"))
    ann.unfold("Share this position")
    expect(ann("details .link + button")).to_be_in_viewport(ratio=1)


def test_a_call_off_the_book_is_solved_afresh_and_a_pi_can_be_answered(ann):
    explored(ann.go("/explore?rules=dice=2 opening=any max-stake=4&calls=两个三&dice=9"))
    ann.sees(".explored", "solve")
    ann.tap("All calls")
    ann.touch('dialog [data-move="pi"]')
    at(ann, "2x3", "pi")
    ann.tap_link("Who calls it")
    ann.sees(".other-cup .behind", "pi")
    ann.tap_link("Your hand")
    ann.tap("Add a 3", "Add a 3")
    ann.sees('.hand-moves [data-move="give up"]', "−1.00")


def test_each_lesson_leads_to_a_position_on_the_book_that_shows_it(ann):
    ann.go("/rules/dahua").tap_link("How to win")
    # The tour has axe look at the dark colours.
    expect(ann("[data-lesson]")).to_have_count(6)
    ann.tap("Language and preferences")
    ann.switch("Light colours")
    ann.close_sheet()
    assert serious_violations(ann) == []

    def see(lesson):
        ann.follow("/strategy").touch(f"[data-lesson={lesson}] a")
        explored(ann)
        expect(ann(".explored")).to_have_attribute("data-source", "book")
        assert serious_violations(ann) == []

    def commonest(row):
        return ann(f'[data-row="{row}"] .mix .call').first.get_attribute("aria-label")

    see("first")
    assert figures(ann, "4x3")[0] > 10
    see("bluff")
    ann.sees('[data-row="3x6"]', "% bluffs")
    see("zhai")
    assert figures(ann, "3x6 zhai")[0] > 50
    see("open")
    ann.sees('[data-row="hands.held.1"] .sorts', "Open")
    expect(ann('[data-row="hands.held.3"] .sorts')).not_to_contain_text("Open")
    see("kill")
    assert commonest("hands.ones.0,hands.run.3") == "1 one"
    see("ones")
    assert figures(ann, "4x1 zhai")[1] < figures(ann, "3x1 zhai")[1] < 40


def test_a_review_and_a_puzzle_lead_to_their_positions(ann, gather):
    # Here a wild call after a zhai one would be heard as zhai, but for the word fei.
    party = gather(rules="dice=3 opening=any say-fei=yes")
    party.start("226", "345")
    party.play("1x2 zhai", "3x4", "open")
    party.show(ann).touch(ann.page.get_by_role("button", name=re.compile("^(Why|Review)")))
    last = ann(".judged:last-child")
    expect(last).to_be_visible(timeout=600_000)
    if last.get_attribute("open") is None:
        ann.touch(last.locator("summary").first)
    ann.touch(last.get_by_role("link", name="Explore this position"))
    explored(ann)
    at(ann, "1x2 zhai", "3x4")
    expect(ann(".slots .dice")).to_have_attribute("aria-label", "2, 2, 6")
    ann.back()
    expect(ann(".verdict")).to_be_visible()

    ann.follow("/puzzles/dahua/7").touch(".puzzle button >> nth=0")
    ann.tap_link("Explore this position")
    posed = puzzle(seed=7)
    at(ann, *(str(move) for _, move in posed.advice.view.history))
    assert figures(ann, str(posed.answer))[1] == pytest.approx(
        100 * posed.advice.choice(posed.answer).win, abs=1
    )


def test_a_solve_that_does_not_settle_warns_first_and_shows_no_chances(ann, monkeypatch):
    monkeypatch.setattr("shaizhong.coach._explore.UNSETTLED", 0.05)  # No preset is rough enough.
    explored(ann.go("/explore?rules=shenzhen&calls=3x2,3x4&view=hand&dice=23555"))
    expect(ann(".explored + .lesson")).to_contain_text("very rough")
    expect(ann(".hand-moves thead th")).to_have_text(["Move", "Play"])
