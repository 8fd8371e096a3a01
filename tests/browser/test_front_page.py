"""The front page: few controls, and a way from them to everything else."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

_LINES_OF_TEXT = """(element) => {
    const text = document.createRange();
    text.selectNodeContents(element);
    return text.getClientRects().length;
}"""


def test_friends_come_first_and_every_other_screen_is_two_taps_away(ann):
    controls = ann.go("/")(".home-actions").locator("a, button, input, select")
    expect(controls).to_contain_text(["Play with friends", "Join", "Play a bot now"])
    assert controls.count() <= 8
    expect(ann(".primary")).to_have_text(["Play with friends"])
    for group, link, sign in (
        ("Get better", "How to win", ".strategy"),
        ("Get better", "What should I have done?", ".explorer"),
        ("Get better", "Review an evening", "textarea"),
        ("Learn to play", "How to play", ".guide"),
        ("Learn to play", "Named throws", ".named"),
    ):
        ann.tap(group)
        ann.tap_link(link)
        expect(ann(sign)).to_be_visible()
        ann.back()


def test_perudo_is_a_game_in_each_list(ann):
    ann.go("/").choose_bot("novice", "dudo").tap("Play a bot now")
    expect(ann(".dice-left")).to_have_count(2)
    ann.follow("/").sees(".quick .change", "Perudo")

    ann.tap_link("Play with friends")
    ann.field("Your name").fill("Ann")
    ann.touch(".cards [value=dudo]")
    ann.tap("Create the table")
    ann.sees("h1", "Perudo")
    ann.tap("Menu", "Game and house rules")
    expect(ann.field("Perudo")).to_be_checked()
    ann.switch("Da Hua")
    ann.sees(".differences", "The usual game")
    expect(ann.field("House rules")).not_to_contain_text("Perudo")


def test_a_table_of_perudo_has_its_name_on_the_tally_and_its_own_rule_page(ann, gather):
    party = gather(rules="dudo")
    party.start()
    party.play("9x6", "open")
    party.show(ann).tap("Menu", "Tally")
    ann.sees("dialog caption", "Perudo")
    ann.close_sheet()
    ann.tap("House rules", "How to play")
    ann.sees("dialog .lead", "also called Dudo")


def test_a_small_phone_shows_every_choice_of_a_new_table_without_scrolling(visit):
    ann = visit(size="small").go("/new")
    for language in ("en", "zh-Hans", "zh-Hant"):
        ann.switch_language(language)
        expect(ann("html")).to_have_attribute("lang", language)
        aloud, button = (ann(each).bounding_box() for each in (".cards + *", "form .primary"))
        assert aloud["y"] + aloud["height"] <= button["y"] < 640 - button["height"], language
    tab = ann.follow("/rules/dudo")(".tabs [aria-current=page]")
    assert tab.evaluate(_LINES_OF_TEXT) == 1
