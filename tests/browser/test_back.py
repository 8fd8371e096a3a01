"""Back and reload keep the place."""

import pytest
from playwright.sync_api import expect

from shaizhong.coach import puzzle
from tests.browser.test_coach import COMPILING

pytestmark = pytest.mark.slow


@pytest.fixture
def party(ann, gather):
    """Ann has come to its table from the front page, and a round is in play."""
    party = gather()
    party.start()
    party.play("3x2", "3x3")
    party.show(ann).go("/").follow(f"/t/{party.code}").sees(".turn", "Your turn")
    return party


def is_one_step_from_home(visitor):
    expect(visitor("dialog")).to_have_count(0)
    expect(visitor(".table")).to_be_visible()
    visitor.back()
    expect(visitor(".home")).to_be_visible()


def test_back_closes_sheets_one_at_a_time(ann, party):
    ann.tap("Menu", "Leave my seat")
    expect(ann("dialog")).to_have_count(2)
    ann.back()
    expect(ann("dialog h2")).to_have_text(["Menu"])
    ann.back()
    is_one_step_from_home(ann)


def test_back_closes_a_sheet_that_replaced_another(ann, party):
    ann.tap("Menu", "Players", "Change my name")
    ann.back()
    is_one_step_from_home(ann)


def test_sheets_closed_in_other_ways_leave_nothing_to_go_back_through(ann, party):
    ann.tap("Menu", "Close", "Menu")
    ann.page.keyboard.press("Escape")
    ann.ask_to(".open-button")
    party.play("3x4")
    expect(ann("dialog")).to_have_count(0)
    ann.tap("Menu", "Leave my seat", "Leave my seat")
    is_one_step_from_home(ann)


def test_a_reload_with_sheets_open_leaves_nothing_to_go_back_through(ann, party):
    ann.tap("Menu", "Leave my seat")
    ann.page.reload()
    ann.sees(".turn", "Your turn")
    ann.tap("Menu")
    ann.back()
    is_one_step_from_home(ann)


def test_back_returns_from_a_link_in_a_sheet_to_the_table(ann, party):
    ann.tap("Menu")
    ann.touch("dialog a[href='./']")
    expect(ann(".home")).to_be_visible()
    ann.back()
    is_one_step_from_home(ann)


def test_links_keep_their_query_and_one_to_this_screen_adds_no_entry(ann):
    link = ann.go("/")("a[href=cup]")
    link.evaluate("link => Object.assign(link, { href: 'rules/dahua?from=home', id: 'rules' })")
    ann.touch("#rules")
    ann.touch(".tabs [aria-current=page]")
    ann.tap("Language and preferences")
    ann.close_sheet()
    expect(ann.page).to_have_url(f"{ann.origin}/rules/dahua?from=home")
    ann.back()
    expect(ann(".home")).to_be_visible()


def test_a_mistyped_code_is_kept_until_it_is_right(ann, gather):
    code = gather().code
    ann.go("/").field("Table code").fill(code[:-1])
    ann.tap("Join")
    expect(ann(".failed")).to_be_visible()
    ann.back()
    expect(ann.field("Table code")).to_have_value(code[:-1])
    ann.field("Table code").fill(code)
    ann.tap("Join", "Just watch")
    ann.back()
    expect(ann.field("Table code")).to_have_value("")


def test_the_lesson_keeps_its_step(ann):
    ann.go("/learn?step=nonsense").sees(".teacher", "1/7")
    ann.go("/learn?step=wild").call("4x5")
    ann.page.reload()
    ann.sees(".teacher", "5/7")
    ann.open()
    ann.tap("Next")
    ann.touch("a[href='rules/dahua']")
    expect(ann(".guide")).to_be_visible()
    for step in (7, 6, 5, 4):
        ann.back()
        ann.sees(".teacher", f"{step}/7")


def test_a_puzzle_stays_answered_and_scores_once(ann):
    first = puzzle(seed=1)
    wrong = next(move for move in first.choices if move != first.answer)
    expect(ann.go("/puzzles/dahua/1")(".puzzle")).to_be_visible(**COMPILING)
    ann.touch(f".puzzle [data-move='{wrong}']")
    ann.page.reload()
    ann.touch(f".puzzle [data-move='{first.answer}']")
    ann.sees("main", "0 of 1 right")
    ann.tap("Next puzzle")
    ann.sees(".puzzle h2", "Which is best?")
    ann.back()
    expect(ann.page).to_have_url(f"{ann.origin}/puzzles/dahua/1")
    ann.sees(f".option[data-move='{wrong}']", "your choice")
    ann.sees("main", "0 of 1 right")


def test_back_leaves_the_first_puzzle_for_the_front_page(ann):
    ann.go("/").tap("Get better")
    ann.tap_link("Puzzles")
    expect(ann(".puzzle")).to_be_visible(**COMPILING)
    ann.back()
    expect(ann(".home")).to_be_visible()


def test_the_drill_and_the_chosen_call_outlast_a_reload_and_back(ann):
    ann.go("/say").tap("One more")
    ann.touch(ann(".drill .pair button").first)
    ann.tap("Next")
    ann.touch(ann(".drill .pair button").first)
    ann.sees(".any-call", "四个四")
    answered = ann(".drill").text_content()
    ann.page.reload()
    expect(ann(".drill")).to_have_text(answered)
    ann.touch(".bar a")
    ann.back()
    expect(ann(".drill")).to_have_text(answered)
    ann.sees(".any-call", "四个四")
    ann.tap("Next")
    ann.sees(".drill", "Question 3 of 8")
