"""The front page takes a returning player back to the bot that is learning them."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def play(ann, button="Play a bot now"):
    """The code of the table that it leads to, once there is a call to make."""
    ann.follow("/").tap(button)
    expect(ann(".call-button")).to_be_visible()
    return ann.page.url.rpartition("/")[2]


def test_shark_is_met_at_the_same_table_until_it_is_left_or_gone(ann):
    ann.go("/").choose_bot("shark").close_sheet()
    expect(ann(".resume")).to_be_hidden()
    first = play(ann)
    ann.tap("Menu", "End the evening", "End the evening")
    expect(ann(".summary-title")).to_be_visible()
    ann.go("/").sees(".resume", "Shark remembers")
    assert play(ann) == first

    second = play(ann, "Start afresh")
    assert play(ann) == second != first

    ann.follow("/").choose_bot("odds").close_sheet()
    expect(ann(".resume")).to_be_hidden()
    ann.choose_bot("shark").close_sheet()
    ann.page.evaluate("""localStorage.setItem("shaizhong.learner", '{"dahua": "K7M2QX"}')""")
    assert play(ann) not in (first, second, "K7M2QX")


def test_leaving_a_table_with_one_bot_is_no_dead_end(ann):
    ann.go("/").choose_bot("shark").close_sheet()
    first = play(ann)
    ann.tap("Menu", "Void round 1 Still in play", "Void round 1")
    ann.tap("Menu", "Leave my seat", "Leave my seat")
    expect(ann.button("Sit down")).to_be_visible()
    assert play(ann) != first
    ann.follow(f"/t/{first}").tap("Sit down", "Next round")
    expect(ann(".call-button")).to_be_visible()
