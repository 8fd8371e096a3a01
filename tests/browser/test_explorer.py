"""The card, the lessons, the explorer and an evening tapped into it, by touch."""

import re

import pytest
from playwright.sync_api import expect

from shaizhong.bots._internal import card_for
from shaizhong.coach import advise, explore, puzzle, read_position
from shaizhong.games import Call
from shaizhong.notation import replay
from tests.browser.test_screens import serious_violations
from tests.browser.tour import explored

pytestmark = pytest.mark.slow


def at(visitor, *calls):
    """Wait for the position after these calls."""
    expect(visitor(".next-calls")).to_have_attribute("data-meaning", ",".join(calls))
    expect(visitor(".line li")).to_have_count(len(calls) + 1)


def option(visitor, move):
    """A move among the advice's figures, which are unfolded if need be."""
    expect(visitor(".figures")).to_be_visible(timeout=600_000)
    if visitor(".figures").get_attribute("open") is None:
        visitor.touch(".figures summary")
    return visitor(f'.option[data-move="{move}"]')


def win(visitor, move):
    return int(re.search(r"\d+", option(visitor, move).locator(".option-win").text_content())[0])


def tap_dice(visitor, dice):
    visitor.tap(*(f"Add a {face}" for face in dice))


def tap_calls(visitor, *calls):
    """Each from the keys if it is among them, and otherwise from the sheet."""
    made = list(filter(None, visitor(".next-calls").get_attribute("data-meaning").split(",")))
    for call in calls:
        key = f'[data-move="{call}"]'
        if visitor(f".next-calls {key}").count():
            visitor.touch(f".next-calls {key}")
        else:
            visitor.tap("All calls")
            if visitor("dialog .segments").count():
                visitor.switch("Zhai" if "zhai" in call else "1s are wild")
            visitor.touch(f"dialog {key}")
        made.append(call)
        at(visitor, *made)


def end_round(visitor, opener, outcome):
    visitor.tap("End the round")
    visitor.switch(opener)
    visitor.tap(outcome)


def the_record(visitor):
    if not visitor(".record-text").is_visible():
        visitor.unfold("The record")
    return visitor(".record-text")


def test_the_card_follows_its_pickers_and_fits_a_small_phone_in_each_language(visit):
    ann = visit(size="small").go("/strategy")
    expect(ann(".the-card li")).to_have_text(card_for(4).advice())
    ann.field("Players").select_option("8")
    ann(".the-card select").last.select_option("dudo")
    ann.page.reload()
    for language in ("zh-Hans", "zh-Hant", "en"):
        ann.switch_language(language)
        for players, rules in ((8, "dudo"), (4, "guangdong")):
            ann.follow(f"/strategy?players={players}&rules={rules}")
            expect(ann(".the-card li")).to_have_text(card_for(players, rules).advice(language))
            expect(ann(".the-card")).to_be_in_viewport(ratio=1)
    ann.follow("/strategy?players=3&rules=club dice=5 fei=double")
    ann.sees(".the-card", "the nearest preset")
    ann.go("/strategy").tap_link("What should I have done?")
    at(ann)
    assert ann.page.url.endswith("/explore?rules=dudo&players=8&view=hand")


def test_a_position_at_a_table_of_five_is_tapped_in_and_sent_to_a_friend(visit):
    ann, calls = visit(size="small"), ["6x2", "7x2", "7x6", "8x6", "9x6", "10x6"]
    at(ann.go("/explore?view=hand"))
    ann.field("Players").select_option("5")
    expect(ann('.next-calls [data-move="6x2"]')).to_be_visible()
    tap_dice(ann, "15242")
    tap_calls(ann, *calls, "14x3")
    ann.touch(".line a >> nth=-2")
    at(ann, *calls)
    ann.sees(".asked-move", "more rounds in 100")
    assert serious_violations(ann) == []

    bo = visit().go(ann.page.url.removeprefix(ann.origin))
    best = advise(read_position("15242", calls, players=5)).moves[0]
    assert win(bo, str(best.move)) == round(100 * best.win)
    expect(bo(".headline")).to_have_text(ann(".headline").text_content())
    bo.tap_link("Each hand")
    explored(bo)
    bo.sees(".explored", "5 players")
    expect(bo(".explored")).to_have_attribute("data-source", "estimate")


def test_house_rules_and_the_dice_left_in_a_match_are_picked(ann):
    at(ann.go("/explore?rules=dudo&players=3&view=hand"))
    ann.touch(".table-picker button")
    ann.field("You").select_option("2")
    ann.touch("dialog summary >> nth=1")
    ann("dialog details[open] select").last.select_option("yes")
    ann.tap("Use these rules")
    expect(ann(".slots i")).to_have_count(2)
    assert "rules=" in ann.page.url
    tap_dice(ann, "13")
    expect(ann(".headline")).to_be_visible()
    tap_calls(ann, "2x3")
    ann.tap("All calls")
    ann.touch("dialog [role=switch]")
    ann.touch('dialog [data-move="4x5 reverse"]')
    at(ann, "2x3", "4x5 reverse")
    expect(ann(".slots .dice")).to_have_accessible_name("1, 3")


def test_an_evening_is_tapped_in_kept_corrected_and_reviewed(ann):
    at(ann.go("/explore?rules=dahua&players=4&view=hand"))
    tap_dice(ann, "33311")
    tap_calls(ann, "5x3")
    ann.tap_link("Evening")
    expect(ann.field("P4")).to_be_checked()  # the hand was that of the next to speak
    ann.unfold("Names")
    ann(".fold input").fill("Ann, Bo Li, 阿明")
    ann.page.keyboard.press("Enter")
    ann.switch("阿明")
    ann.tap_link("Each hand")
    ann.tap_link("Evening")
    expect(ann.field("阿明")).to_be_checked()
    end_round(ann, "Ann", "阿明 lost")  # Her own five 3s rule that out.
    ann.sees("dialog .lesson", "cannot have lost")
    ann.tap("I lost")
    ann.is_told("Round 1 is in the record")

    ann.page.reload()
    at(ann)
    expect(ann.field("Ann")).to_be_checked()
    tap_dice(ann, "22456")
    tap_calls(ann, "5x2 zhai", "7x4", "7x6", "8x6", "12x6")
    ann.tap("End the round")
    point = ann.finger.aim(ann.button("I lost"))
    ann.finger.tap_at(point, ann.finger.tap_at(point) + 0.25)  # a double tap adds one round
    expect(ann.button("Review these 2 rounds")).to_be_enabled()
    text = the_record(ann).input_value()
    played = replay(text)
    assert played.record.rounds[0].players == ("Ann", "Bo Li", "阿明", "P4")
    assert [game.result.loser for game in played.games] == [0, 0]
    assert [seat for seat, _ in played.games[1].history] == [0, 1, 2, 3, 0, 1]
    assert serious_violations(ann) == []

    the_record(ann).fill(text.replace("12x6", "2x6"))
    the_record(ann).blur()
    ann.sees("[role=alert].lesson", "Line 13 of the record")
    the_record(ann).fill(text.replace("12x6", "13x6"))
    the_record(ann).blur()
    ann.tap("Copy the record")
    ann.is_told("copied")
    ann.tap("Review these 2 rounds")
    expect(ann(".record-review")).to_contain_text("13")
    ann.back()
    ann.unfold("The record")
    ann.tap("Take back a round", "Take back a round")
    expect(ann.button("Review this round")).to_be_enabled()
    ann.tap("New evening", "New evening")
    expect(ann(".record-text")).to_have_count(0)


def test_an_evening_of_perudo_keeps_count_of_the_dice(ann):
    at(ann.go("/explore?rules=dudo&players=3&view=evening"))
    tap_dice(ann, "23456")
    tap_calls(ann, "2x3")
    end_round(ann, "P2", "I lost")
    expect(ann(".slots i")).to_have_count(4)
    ann.switch("P3")
    expect(ann.page).to_have_url(re.compile("dice-left%3D5,4,5"))
    tap_dice(ann, "1346")
    tap_calls(ann, "3x4")
    ann.tap("End the round")
    ann.touch("dialog .choice >> nth=1")
    ann.tap("It was exact")
    expect(ann(".slots i")).to_have_count(5)
    assert replay(the_record(ann).input_value()).games[1].result.ending == "exact"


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
    expect(ann(".headline")).to_be_visible()
    ann.back()
    expect(ann(".hand-link").first).to_be_in_viewport()

    ann.tap_link("Your hand")
    tap_dice(ann, "6534")
    ann.tap("Take a die back", "Add a 3", "Add a 1")
    hand = explore("3x6, 4x6").hand("13356")
    assert win(ann, "5x6") == round(100 * hand.win[Call(5, 6)])
    ann.tap("All calls")
    ann.sees('dialog [data-move="6x2"]', f"{hand.win[Call(6, 2)]:.0%}")
    ann.close_sheet()
    assert ann.page.url.endswith("/explore?rules=dahua&calls=3x6,4x6&view=hand&dice=13356")
    ann.page.reload()
    at(ann, "3x6", "4x6")
    expect(ann(".slots .dice")).to_have_attribute("aria-label", "1, 3, 3, 5, 6")

    ann.tap_link("Start")
    at(ann)
    expect(option(ann, "3x6")).to_contain_text(f"{explore().hand('13356').moves[Call(3, 6)]:.0%}")
    ann.back()
    at(ann, "3x6", "4x6")


def test_a_wrong_address_is_shown_as_text_and_refused_with_its_reason(ann):
    ann.go("/explore?players=five&calls=7x3").sees("main", "number of players")
    ann.tap_link("Back to the start")
    at(ann)
    for query, reason in (
        ("players=2.5", "number of players"),
        ("players=99", "2 to 12 players, not 99"),
        ("rules=<img src=x>", "no preset “<img”"),
        ("players=5&calls=<b>x", "Cannot read “<b”"),
        ("players=5&calls=7x3,6x3", "does not beat"),
        ("players=5&view=hand&dice=<i>99", "“<i>99” does not fit this cup of 5"),
    ):
        ann.follow(f"/explore?{query}").sees("main", reason)
    tap_dice(ann, "13356")
    expect(ann(".figures")).to_be_visible(timeout=60_000)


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
    expect(option(ann, "open")).to_be_visible()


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
        expect(ann("[data-source]")).to_have_attribute("data-source", "book", timeout=600_000)

    def commonest(row):
        return ann(f'[data-row="{row}"] .mix .call').first.get_attribute("aria-label")

    see("first")
    expect(option(ann, "4x3")).to_have_class(re.compile("sound"))
    see("bluff")
    ann.sees('[data-row="3x6"]', "% bluffs")
    assert serious_violations(ann) == []
    see("zhai")
    ann.sees(".headline", "3 sixes zhai")
    see("open")
    ann.sees('[data-row="hands.held.1"] .sorts', "Open")
    expect(ann('[data-row="hands.held.3"] .sorts')).not_to_contain_text("Open")
    assert serious_violations(ann) == []
    see("kill")
    assert commonest("hands.ones.0,hands.run.3") == "1 one"
    see("ones")
    assert win(ann, "4x1 zhai") < win(ann, "3x1 zhai") < 40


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
    at(ann, "1x2 zhai", "3x4")
    expect(ann(".slots .dice")).to_have_attribute("aria-label", "2, 2, 6")
    ann.back()
    expect(ann(".verdict")).to_be_visible()

    ann.follow("/puzzles/dahua/7").touch(".puzzle button >> nth=0")
    ann.tap_link("Explore this position")
    posed = puzzle(seed=7)
    at(ann, *(str(move) for _, move in posed.advice.view.history))
    assert win(ann, str(posed.answer)) == pytest.approx(
        100 * posed.advice.choice(posed.answer).win, abs=1
    )
