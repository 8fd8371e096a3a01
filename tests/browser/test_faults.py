"""Faults of play that other dice games have shipped, looked for on the page."""

import pytest
from playwright.sync_api import expect

from shaizhong.games import DaHua, DaHuaRules
from shaizhong.notation import read_move

pytestmark = pytest.mark.slow


def offered(visitor):
    """Every call in the picker, on both sides of its switch."""

    def in_view():
        return set(visitor(".ladder input").evaluate_all("all => all.map(({ value }) => value)"))

    calls = in_view()
    switch_sides(visitor)
    return calls | in_view()


def switch_sides(visitor):
    other_side = visitor(".picker-tools input:enabled:not(:checked)")
    if other_side.count():
        visitor.touch(other_side)


def test_typed_calls_are_refereed_with_reasons(ann, gather):
    party = gather()
    party.start()
    party.play("3x2", "3x5")
    party.show(ann).type_call("3个4")
    ann.is_told("3 fours does not beat 3 fives. Lowest legal calls: 3 sixes")
    for text, reason in (("11个3", "highest quantity at this table is 10"), ("<b>", "“<b>”")):
        ann("dialog input").fill(text)
        ann.tap("Call it")
        ann.is_told(reason)
    ann("dialog input").fill("4个2")
    ann.tap("Call it")
    party.hears("4x2")
    expect(ann("dialog")).to_be_hidden()

    party.do(0, "configure", rules="say-fei=yes")
    party.play("open", first=1)
    party.start()
    starter = party.host.round["starter"] - 1
    party.play(*("3x2 zhai", "3x5 zhai")[starter:], first=starter)
    expect(ann(".to-beat")).to_have_accessible_name("3 fives zhai")
    ann.type_call("3x4")
    ann.is_told("A wild call must say fei.")


def test_the_picker_offers_what_the_referee_accepts_under_every_preset(ann, gather):
    party = gather()
    party.show(ann)
    for number, preset in enumerate(DaHuaRules.PRESETS, 1):
        party.do(0, "configure", rules=preset)
        party.start("11223", "44556")
        game = DaHua.deal(("11223", "44556"), DaHuaRules.parse(preset))
        if party.host.round["phase"] == "shaking":
            party.play("keep", "keep")
        for calls in (("3x2", "3x5"), ("4x4", "5x1")):
            party.play(*calls)
            for call in calls:
                game = game.apply(game.turn, read_move(call, game.calling))
            expect(ann(".to-beat > b")).to_have_text(calls[-1][0])
            assert offered(ann) == set(map(str, game.calling.legal_calls)), (preset, calls)
        party.do(0, "void", round=number)


def test_ones_count_once_and_the_loser_starts(ann, gather):
    party = gather()
    party.start("11344", "12256")
    party.show(ann).call("4x1 zhai")
    party.hears("4x1 zhai")
    party.play("open", first=1)
    ann.sees(".sum", "2 + 1 = 3")
    expect(ann(".hands .lit[data-face='1']")).to_have_count(3)
    expect(ann(".hands .dim")).to_have_count(7)
    ann.sees(".verdict:not(.won)", "You lose 1 point")
    ann.sees(".verdict", "Bo opened 4 ones. The count is 3, so the call was false.")
    ann.tap("Next round")
    ann.sees(".turn", "Your turn")
    ann.tap("Last round: You lose 1 point")
    ann.sees("dialog .sum", "= 3")


def test_a_bot_keeps_to_the_options_and_opens_the_top_call(ann, gather):
    party = gather(["Ann"], bots=["odds"], rules="fei=double")
    party.start("44444", "11155")
    party.show(ann).call("3x4 zhai")
    expect(ann(".trail li")).to_have_count(2)
    answer = ann(".to-beat").get_attribute("aria-label")
    assert answer.endswith(("zhai", "ones")) or int(answer.split()[0]) >= 6
    ann.call("10x1 zhai")
    ann.sees(".verdict", "Odds opened 10 ones")


def test_calling_in_and_out_of_zhai_comes_to_an_end(ann, gather):
    party = gather(rules="opening=any to-zhai=half fei=double dice=2 sides=3")
    party.start()
    party.show(ann)
    ann.sees(".turn", "Your turn")
    for calls in range(0, 20, 2):
        expect(ann(".trail li")).to_have_count(calls)
        if not ann(".ladder input").count():
            break
        switch_sides(ann)
        ann.tap_call()
        bo = party.phones[1]
        bo.until(lambda bo=bo, calls=calls: len(bo.round["moves"]) > calls)
        if not bo.you["calls"]:
            party.play("open", first=1)
            break
        party.play(bo.you["calls"][0], first=1)
    expect(ann(".verdict").or_(ann.page.get_by_text("No higher call is left"))).to_be_visible()


def test_a_double_tap_on_open_costs_one_penalty(ann, gather):
    party = gather()
    party.start("23456", "23456")
    party.play("3x2", "9x2")
    party.show(ann).ask_to(".open-button")
    ann.button("Open").evaluate("button => { button.click(); button.click(); }")
    ann.sees(".verdict.won", "Bo loses 1 point")
    assert ann.tally() == {"Ann": ["0", "1", "1"], "Bo": ["1", "0", "1"]}
    expect(ann(".toast")).to_have_count(0)


def test_a_leaver_keeps_the_blame_and_may_come_back(visit, gather):
    party = gather(["Ann", "Bo", "Cy"])
    party.start("23456", "66123", "23455")
    party.play("4x2", "9x6")
    bo = party.show(visit(), 1)
    bo.tap("Menu", "Leave my seat", "Leave my seat")
    bo.sees(".action-bar", "You are watching")
    party.play("open", first=2)
    bo.sees(".sum", "1 + 3 + 0 = 4")
    bo.sees(".verdict", "You lose")
    party.start()
    bo.sees(".turn", "Cy’s turn")
    bo.tap("Sit down")
    bo.sees(".action-bar", "You play from the next round")
