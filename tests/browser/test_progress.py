"""From a real evening to lessons, practice and progress that lasts."""

import re

import pytest
from numpy import base_repr
from playwright.sync_api import expect

from shaizhong.coach import puzzle
from tests.browser.test_coach import seed_of
from tests.browser.test_pasted_record import LABEL
from tests.browser.test_screens import serious_violations

pytestmark = pytest.mark.slow

FRIDAY = """Friday at the Red Lantern
players: me, Tom, Jess, Ming and Bo
I had 13356
Tom 6x3, Jess 7x3, Ming 8x3, Bo 9x3, I open
count 10
I had 22446
Ming said six 4s
Bo raises to seven 4s
I open
count 9
me 2 2 3 4 6
Jess 2x5, Ming 9x5, Bo 12x5, me 13x5, Tom opens
me loses
"""
SATURDAY = "players: me, B, C, D, E\n" + "me 22446\nE 15x5, me open\nE loses\n" * 10


def paste(visitor, text):
    visitor.field(LABEL).fill(text)
    visitor.tap("Review")


def solve(visitor):
    """Answers the puzzle on the screen rightly, and returns the rating that Python gives for it."""
    visitor.sees(".puzzle h2", "Which is best?")
    before, posed = int(visitor(".rating").inner_text()), puzzle(seed=seed_of(visitor), players=5)
    visitor.touch(f".puzzle [data-move='{posed.answer}']")
    visitor.sees(".puzzle h2", "Right")
    return round(posed.rating_after(before, posed.answer))


def saved_link(visitor):
    visitor.unfold("Your progress")
    return visitor(".progress .link").inner_text()


def test_paste_an_evening_read_its_lessons_practise_and_keep_the_rating(ann):
    paste(ann.go("/review"), FRIDAY)
    ann.sees("[role=alert].lesson", "Line 12")
    ann.sees(".record-box mark", "Jess 2x5")
    ann.touch(ann("button").filter(has_text="Use the rule"))

    lessons = ann(".evening-lesson")
    expect(lessons.locator("h3")).to_have_text(
        ["Opening too soon", "Raising when it was time to open"]
    )
    expect(lessons.first).to_contain_text("2 times")
    expect(lessons.first).to_contain_text(re.compile(r"was [89]\d% likely to be true"))
    expect(lessons.last).to_contain_text("Open: 12 fives needs 12 from the other 20 dice")
    ann.unfold("Everybody’s tells")
    expect(ann(".tells header b")).to_have_text(["me", "Tom", "Jess", "Ming", "Bo"], timeout=60_000)
    assert serious_violations(ann) == []

    ann.touch(lessons.last.locator("a[href*=explore]"))
    expect(ann("main")).to_contain_text("Open: 12 fives needs 12 from", timeout=60_000)
    ann.back()
    ann.touch(lessons.first.get_by_role("link", name="Practise this"))
    expect(ann(".puzzle")).to_contain_text("5 players", timeout=60_000)
    posed = puzzle("opening=any", seed=seed_of(ann), players=5, topic="opens-early")
    expect(ann.field("Practise")).to_have_value("opens-early")
    expect(ann(".difficulty")).to_have_text("?")
    for _ in range(2):
        ann.touch(f".puzzle [data-move='{posed.answer}']")
    rating = str(round(posed.rating_after(1500, posed.answer)))
    expect(ann(".rating")).to_have_text(rating)
    ann.page.reload()
    expect(ann(".rating")).to_have_text(rating, timeout=60_000)
    ann.sees(".puzzle h2", "Right")
    ann.sees(".difficulty", str(posed.difficulty))
    ann.sees("main", "1 of 1 right")


def test_the_tally_that_a_browser_had_before_ratings_goes_on(ann):
    ann.go("/").page.evaluate("""localStorage["shaizhong.puzzles"] = '{"right":7,"total":9}'""")
    solve(ann.follow("/puzzles?players=5"))
    ann.sees("main", "8 of 10 right")


def test_an_evening_counts_once_and_a_mended_habit_stays_in_view(ann):
    friday = FRIDAY.replace("Jess 2x5", "Jess 7x5")
    ann.go("/review").touch("form button")
    ann.tap("Review")
    expect(ann(".facts")).to_be_visible(timeout=60_000)
    expect(ann("main")).not_to_contain_text("Review another evening")
    paste(ann, friday)
    ann.sees("main", "Review another evening")
    paste(ann, friday.replace("13356", "6 5 3 3 1") + "me 22446\nBo 15x5, me open\nBo loses")
    expect(ann(".facts dd").nth(1)).to_have_text("4")
    expect(ann(".plot")).to_have_count(0)
    score = ann(".facts dd").first.inner_text()
    paste(ann, SATURDAY)
    expect(ann(".plot text")).to_have_text([score, "0.0"])
    expect(ann(".habit-trend")).to_have_text(re.compile(r"Opening too soon mended\s*50 → 0"))


def test_a_link_carries_progress_to_another_host_and_wipes_nothing(ann, visit):
    paste(ann.go("/review"), SATURDAY)
    ann.sees("main", "Review another evening")
    rating = solve(ann.follow("/puzzles?players=5"))
    link = saved_link(ann)
    ending = link[link.index("/puzzles#") :]

    other = visit(host="other.localhost").go(ending)
    expect(other(".rating")).to_have_text("1500")
    other.tap("Add it")
    expect(other(".rating")).to_have_text(str(rating))
    assert saved_link(other).endswith(ending)
    other.field("Players").select_option("5")
    other.sees(".puzzle", "5 players")
    solve(other)
    newer = other(".rating").inner_text()

    other.go(ending[:-9])
    other.sees("main [role=alert]", "damaged")
    other.go(ending)
    other.tap("Add it")
    expect(other(".rating")).to_have_text(newer)
    other.sees("main", "2 of 2 right")

    newer_link = saved_link(other)
    ann.field("A link that you saved").fill(newer_link.replace(".", ".1", 4))
    ann.tap("Restore")
    ann.sees(".progress [role=alert]", "damaged")
    ann.field("A link that you saved").fill(f" {newer_link}\n")
    ann.tap("Restore")
    expect(ann(".rating")).to_have_text(newer)


def test_a_link_with_figures_that_the_page_never_writes_is_refused(ann):
    def link(row):
        body, checksum = f"1/{row}/", 0x811C9DC5
        for letter in body:
            checksum = (checksum ^ ord(letter)) * 0x01000193 % 2**32
        return f"#progress={body}/{base_repr(checksum, 36).lower()}"

    ann.go("/puzzles?players=5").sees(".puzzle h2", "Which is best?")
    ann.unfold("Your progress")
    # A try is its time, id, difficulty and result, in base 36. 15o is 1500.
    for row, refusals in [("1.1.0.0", 1), ("1z141z3.1.15o.1", 1), ("1.1.15o.1", 0)]:
        ann.field("A link that you saved").fill(link(row))
        ann.tap("Restore")
        expect(ann(".progress [role=alert]")).to_have_count(refusals)
    expect(ann(".rating")).to_have_text("1520")
