"""The cup, the picker and the big buttons."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

SPY_ON_CUES = """
    window.cues = new Set();
    navigator.vibrate = () => cues.add("vibration");
    OscillatorNode.prototype.start = () => cues.add("sound");
    OscillatorNode.prototype.stop = () => {};
"""


def stop_time(visitor):
    """So that a tap is short, however busy the machine is. The clock must be installed."""
    visitor.page.clock.pause_at(visitor.page.evaluate("Date.now() / 1000 + 1"))


def test_the_cup_shows_its_dice_only_while_held_unless_left_lifted(ann, gather):
    party = gather()
    party.start("14356")
    party.show(ann)
    dice = ann(".saucer .die")
    grip = ann.finger.aim(ann(".cup-grip"))
    expect(dice).to_have_count(0)
    ann.finger.down(grip)
    expect(dice).to_have_count(5)
    assert dice.evaluate_all("all => all.map((die) => !!die.querySelector('.red'))") == [
        *(True, False, True, False, False)
    ]
    assert (
        dice.evaluate_all("all => all.map((die) => die.tagName + die.textContent)") == ["svg"] * 5
    )
    ann.finger.up()
    expect(dice).to_have_count(0)
    expect(ann("html")).to_have_css("color-scheme", "dark")

    ann.tap("Menu", "Preferences")
    ann.switch("Leave my cup lifted")
    ann.page.reload()
    expect(dice).to_have_count(5)


def test_a_lone_cup_rattles_to_a_tap_a_swipe_or_a_shake(visit):
    ann = visit(reduced_motion="no-preference")
    ann.page.clock.install()
    ann.page.add_init_script(SPY_ON_CUES)
    grip = ann.go("/cup")(".cup-grip")
    middle = ann.finger.aim(grip)
    stop_time(ann)

    def swipe():
        ann.finger.swipe(middle, {"x": 20, "y": 300})

    def shake():
        ann.page.evaluate("""dispatchEvent(
            Object.assign(new Event("devicemotion"), { acceleration: { x: 30 } }))""")

    ann.page.clock.run_for(500)
    for gesture in (grip.tap, swipe, shake):
        ann(".cup-body").evaluate("cup => cup.className = 'cup-body'")
        gesture()
        expect(ann(".cup-body")).to_have_css("animation-name", "rattle")
    assert set(ann.page.evaluate("[...cues]")) == {"sound", "vibration"}

    ann.page.clock.resume()
    ann.tap("Language and preferences")
    ann.switch("Sound", on=False)
    ann.switch("Vibration", on=False)
    ann.close_sheet()
    ann.page.evaluate("cues.clear()")
    ann.page.emulate_media(reduced_motion="reduce")
    ann.finger.aim(grip)
    stop_time(ann)
    grip.tap()
    expect(ann(".cup-body")).to_have_css("animation-name", "none")
    assert ann.page.evaluate("cues.size") == 0


def test_a_lone_cups_dice_stay_once_seen(ann):
    ann.go("/cup").field("Dice").select_option("6")
    seen = ann.dice()
    assert len(seen) == 6
    ann.tap("Rattle the cup")
    ann.tap("Lift")
    expect(ann(".saucer .dice")).to_have_accessible_name(", ".join(seen))
    ann.tap("Shake again")
    ann.sees(".action-bar", "Shake 3.")
    expect(ann(".saucer .die")).to_have_count(0)


def test_a_lone_cups_dice_count_as_seen_once_it_was_left_lifted(ann):
    ann.go("/cup").tap("Language and preferences")
    ann.switch("Leave my cup lifted")
    seen = ann(".saucer .dice").get_attribute("aria-label")
    ann.switch("Leave my cup lifted", on=False)
    ann.close_sheet()
    for _ in range(2):
        ann.button("Rattle the cup").press("Enter")
    assert ann.dice() == seen.replace(", ", "")


def test_dice_that_were_read_out_go_with_their_cup(ann):
    ann.go("/learn").button("Hold to peek").press("Enter")
    ann.sees(".commentary", "Your dice: 2, 3, 5, 5, 5")
    ann.follow("/cup").sees("h1", "cup")
    expect(ann(".commentary")).to_have_text("")
    ann.button("Hold to peek").press("Enter")
    ann.sees(".commentary", "Your dice")
    ann.tap("Shake again")
    expect(ann(".commentary")).to_have_text("")


def test_the_picker_starts_lowest_stays_put_and_takes_three_taps(ann, gather):
    party = gather()
    party.start()
    party.show(ann).sees(".turn", "Your turn")

    def places():
        return [ann(part).bounding_box() for part in (".ladder", ".open-button", ".call-button")]

    at_first = places()
    expect(ann(".call-button")).to_have_accessible_name("Call 3 twos")
    ann.sees(".board", "among all 10 dice")
    ann.sees(".wild-chip", "1s are wild")
    for part in (".picker-tools [value=zhai]", '.ladder [value="4x5 zhai"]', ".call-button"):
        ann.touch(part)
    ann.sees(".turn", "Bo’s turn")
    ann.sees(".wild-chip", "1s are not wild")
    ann.sees(".saying", "四个五斋 sì gè wǔ zhāi")
    assert places() == at_first

    party.hears("4x5 zhai")
    party.play("4x6 zhai", first=1)
    expect(ann(".call-button")).to_have_accessible_name("Call 4 ones")
    expect(ann(".seat[aria-current=true]")).to_contain_text("Ann")
    expect(ann(".trail bdi")).to_have_text(["Ann", "Bo"])
    assert places() == at_first
    ann.touch(ann.page.get_by_role("radio", name="Fei 飞 1s are wild again"))
    ann.call("6x2")
    ann.sees(".saying", "fēi")


def test_open_needs_a_hold_or_a_second_tap_and_never_hits_a_newer_call(ann, gather):
    party = gather(["Ann", "Bo", "Cy"])
    party.start()
    party.play("4x2", "4x3")
    ann.page.clock.install()
    ann.finger.aim(party.show(ann)(".open-button"))
    stop_time(ann)
    ann(".open-button").tap()
    ann.sees("dialog", "Open Bo’s 4 threes?")
    party.play("4x4", first=2)
    expect(ann("dialog")).to_have_count(0)

    ann.page.clock.run_for(500)
    with ann.holding(".open-button"):
        ann.page.clock.run_for(700)
    ann.sees(".verdict", "You opened 4 fours")


def test_reshake_pi_and_the_five_bonus(ann, gather):
    party = gather(rules="guangdong")
    party.start("23456", "22356", "11444")
    expect(party.show(ann)(".peek")).to_be_visible()
    expect(ann(".cup-note")).to_have_count(0)
    with ann.holding(".peek"):
        ann.sees(".cup-note", "A straight!")
    ann.tap("Shake again")
    expect(ann(".trail .dice")).to_have_accessible_name("2, 3, 4, 5, 6")
    assert ann.dice() == "11444"
    ann.tap("Keep")
    party.play("keep", first=1)
    ann.call("6x4")
    party.hears("6x4")
    party.play("pi", first=1)
    ann.sees(".ladder", "Open for 2 points, or give up for 1 point")
    ann.ask_to(".pi")
    ann.tap("Pi back")
    party.until(lambda table: table["round"]["stake"] == 4)
    party.play("open", first=1)
    ann.sees(".hand:first-child", "five bonus +1")
    ann.sees(".verdict", "Bo loses 4 points")


def test_a_round_can_be_played_by_keyboard_and_followed_by_ear(ann, gather):
    party = gather()
    party.start("13356", "23555")
    party.show(ann).sees(".turn", "Your turn")
    keys = ann.page.keyboard

    def tab_to(selector):
        for _ in range(20):
            keys.press("Tab")
            if ann(f"{selector}:focus").count():
                return
        raise AssertionError(f"Tab never reaches {selector}")

    tab_to(".peek")
    keys.press("Enter")
    ann.sees(".commentary", "Your dice: 1, 3, 3, 5, 6")
    tab_to(".ladder input")
    keys.press("ArrowRight")
    keys.press("ArrowDown")
    tab_to(".call-button")
    keys.press("Enter")
    party.hears("4x3")
    party.play("5x5", first=1)
    ann.sees(".commentary", "Bo: 5 fives. Your turn")
    tab_to(".open-button")
    keys.press("Enter")
    tab_to(".danger")
    keys.press("Enter")
    ann.sees(".commentary", "The count is 5, so the call was true. You lose 1 point")
