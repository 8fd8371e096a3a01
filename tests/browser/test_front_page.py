"""The front page: few controls, and a way from them to everything else."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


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
