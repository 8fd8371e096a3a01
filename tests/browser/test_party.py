"""Hosting a table, and the people who come and go."""

import pytest
from playwright.sync_api import expect

from shaizhong import _messages

pytestmark = pytest.mark.slow


def test_a_watcher_joins_between_rounds(ann, gather):
    party = gather(["Bo", "Cy"])
    party.start()
    party.play("3x2")
    ann.go(f"/t/{party.code}").tap("Just watch")
    expect(ann(".to-beat")).to_have_accessible_name("3 twos")
    expect(ann(".cup")).to_have_count(0)
    ann.tap("Sit down")
    ann.field("Your name").fill("Ann")
    ann.tap("Sit down")
    ann.sees(".action-bar", "You play from the next round")
    party.play("open", first=1)
    ann.tap("Next round")
    expect(ann(".seat-name")).to_have_text(["Bo", "Cy", "Ann"])
    assert len(ann.dice()) == 5


def test_the_host_reorders_removes_and_hands_a_seat_to_a_bot(visit, ann, gather):
    party = gather(["Ann", "Bo", "Cy", "Di"])
    party.show(ann).unfold("A phone cannot connect?")
    ann.sees(".invite [open]", "hotspot")
    ann.tap("Manage Di", "Remove", "Remove")
    ann.tap("Manage Cy", "Move Cy up")
    expect(ann(".who bdi")).to_have_text(["Ann", "Cy", "Bo"])
    ann.tap("Hand to a bot", "Hand to a bot", "Start Da Hua")
    ann.call("4x2")
    expect(ann(".trail li").nth(1)).to_contain_text("automatic")

    cy = party.show(visit(), 2)
    cy.tap("Take my seat back")
    expect(cy(".picker")).to_be_visible()
    expect(ann(".seat-badge")).to_have_count(0)


def test_house_rules_are_chosen_by_the_host_and_explained_to_all(visit, ann, gather):
    party = gather()
    party.show(ann).tap("Menu")
    expect(ann.button("Game and house rules")).to_be_visible()
    expect(ann.button("Download the record")).to_have_count(0)
    ann.tap("Game and house rules")
    ann.field("House rules").select_option("club")
    ann.sees("dialog", "Calling 1s ends wilds")
    ann.unfold("Change single options")
    ann.unfold("Special hands")
    ann.field("A straight").select_option("zero")
    ann.sees("dialog", "Nightclub, with 1 change")
    ann.field("Penalty").select_option("own")
    ann.field("The unit, in your words").fill("<i>song</i>")
    ann.page.keyboard.press("Enter")
    party.until(lambda table: table["settings"]["unit"] == "<i>song</i>")

    party.start("23456", "22334")
    bo = party.show(visit(), 1)
    bo.tap("House rules")
    bo.sees(".differences", "A straight gives nothing toward any call")
    listed = set(bo(".definitions dd").all_inner_texts())
    notes = {
        option: _messages.text(f"option.{option}.{value}.note")
        for option, value in party.host.round["options"].items()
        if option not in ("dice", "sides")
    }
    beside_the_point = {option for option, note in notes.items() if note not in listed}
    assert beside_the_point == {"say-fei", "exact", "palifico"}
    expect(bo.button("Change")).to_have_count(0)
    party.play("3x2", "open")
    bo.sees(".hand:first-child", "a straight counts nothing")
    bo.sees(".verdict", "Ann loses 1 × <i>song</i>")


def test_spoken_mode_counts_keeps_the_tally_and_can_be_voided(ann, gather):
    party = gather(["Ann", "Bo", "Cy"], spoken=True, unit="sips", rules="straight=reshake")
    party.start("23456", "23555", "12246", "13356")
    party.show(ann).sees(".turn", "Call aloud. You start")
    ann.tap("Show a straight and shake again")
    ann.sees(".trail", "straight")
    assert ann.dice() == "13356"
    ann.touch(".open-button")
    ann.field("Called by").select_option(label="Bo")
    ann.pick("6x3")
    ann.tap("Lift the cups 6 threes")
    ann.sees(".sum", "3 + 1 + 1 = 5")
    ann.sees(".verdict", "Bo loses 1 sip")
    assert ann.tally()["Bo"] == ["1", "0", "1"]

    party.do(0, "configure", rules="max-stake=4")
    party.start()
    ann.touch(".open-button")
    ann.pick("4x2")
    ann.switch("Stake ×4")
    ann.switch("I gave up")
    ann.tap("Record 4 twos")
    ann.sees(".verdict", "You lose 2 sips")

    ann.tap("Menu", "Void round 2 You lose 2 sips", "Void round 2")
    ann.sees(".reveal", "Round 2 is void")
    expect(ann("dialog, .toast")).to_have_count(0)
    ann.tap("Menu")
    ann.touch(ann.page.get_by_role("button", name="Void round 1"))
    ann.tap("Void round 1")
    ann.is_told("Round 1 is void")
    expect(ann("dialog")).to_have_count(0)
    ann.tap("Menu", "Tally")
    ann.sees("dialog", "No round has finished yet")


def test_the_night_ends_with_a_summary_and_its_past_rounds(ann, gather):
    party = gather()
    for _ in range(21):
        party.start("23456", "23456")
        party.play("9x2", "open")
    party.show(ann).tap("Menu", "End the evening", "End the evening")
    expect(ann(".awards b")).to_have_text(["Bo", "Bo", "Ann"])
    ann.sees(".awards", "Lost 21 of their own calls")
    expect(ann("dialog")).to_have_count(0)
    assert ann.standings() == {"Bo": ["0", "21", "21"], "Ann": ["21", "0", "21"]}
    ann.tap("Past rounds", "Earlier rounds")
    expect(ann(".past")).to_have_count(21)
    ann.touch(ann(".past summary").last)
    ann.sees(".past .sum", "1 + 1 = 2")
    ann.close_sheet()
    ann.tap("Play on")
    ann.sees("h1", "Round 22")


def test_the_big_screen_shows_no_dice_even_in_a_players_browser(ann, gather):
    party = gather()
    party.start("13356", "23555")
    party.show(ann).go(f"/t/{party.code}/tv")
    party.play("3x3")
    expect(ann(".to-beat")).to_have_accessible_name("3 threes")
    expect(ann(".qr")).to_be_visible()
    expect(ann(".cup, .dice, .action-bar")).to_have_count(0)
    party.play("open", first=1)
    ann.sees(".verdict", "Bo loses 1 point")
    assert ann.standings()["Bo"] == ["1", "0", "1"]


def test_one_phone_is_passed_round_for_an_old_game(ann, gather, server):
    party = gather(["Ann"], game="chuhong", rules="turns=2")
    party.show(ann).field("A friend who shares this phone").fill("Gran")
    ann.tap("Add", "Start Chu Hong")
    server.dice.queue("2", "4", "4235", "1111")
    ann.tap("Throw", "Throw for Gran")
    ann.sees(".latest", "Gran goes first")
    ann.tap("Throw for Gran")
    ann.sees(".mark", "10Gran")
    ann.tap("Throw")
    expect(ann(".bowl")).to_have_accessible_name("1, 1, 1, 1")
    for words in ("满盆星", "mǎn pén xīng", "A bowl full of stars", "wins 5 stakes"):
        ann.sees(".latest", words)
    ann.sees(".pot", "15")
    ann.page.emulate_media(reduced_motion="no-preference")
    expect(ann(".tumbling").first).to_have_css("animation-name", "tumble")
    ann.tap("Named throws")
    ann.sees("dialog .named", "满盆星")
    ann.close_sheet()
    ann.tap("Recent throws")
    ann.sees("dialog .throw-log", "A bowl full of stars")
