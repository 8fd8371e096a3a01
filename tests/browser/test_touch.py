"""A double tap counts once, an aimed tap counts, and none lands on what was not there to aim at."""

import time

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

GAPS = pytest.mark.parametrize("gap", [0.22, 0.4])


def double_tap(visitor, control, gap, *, second_finds):
    """The second tap waits for what the first brings, but is timed ``gap`` seconds after it."""
    expect(control).to_be_enabled()
    point = visitor.finger.aim(control)
    first = visitor.finger.tap_at(point)
    expect(visitor(second_finds).first).to_be_visible()
    assert is_at(visitor, point, second_finds)
    visitor.finger.tap_at(point, first + gap)


def is_at(visitor, point, selector):
    return visitor.page.evaluate(
        "([{ x, y }, selector]) => Boolean(document.elementFromPoint(x, y).closest(selector))",
        [point, selector],
    )


def middle(control):
    box = control.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def tap_at_once(visitor, control):
    """Tap it as soon as it is there."""
    expect(control).to_be_enabled()
    control.scroll_into_view_if_needed()
    return visitor.finger.tap_at(middle(control))


def rung(visitor, call):
    return visitor(f'.ladder [value="{call}"]')


def moves_of(party, count):
    party.until(lambda table: len(table["round"]["moves"]) >= count)
    return [each["move"] for each in party.host.round["moves"]]


def first_call_is_still_to_make(visitor, party):
    visitor.finger.aim(visitor(".call-button"))
    visitor.sees(".turn", "Your turn")
    visitor.call("6x6")
    party.hears("6x6")
    assert len(party.host.round["moves"]) == 1


@pytest.fixture
def lost(ann, gather):
    """A party at which Ann has lost a round, and so starts the next."""
    party = gather()
    party.start("23456", "23456")
    party.play("9x2", "open")
    party.show(ann)
    return party


@GAPS
def test_a_double_tap_on_next_round_makes_no_call(ann, lost, gap):
    double_tap(ann, ann(".start:enabled"), gap, second_finds=".call-button")
    first_call_is_still_to_make(ann, lost)


def test_a_tap_just_after_a_friend_starts_the_round_makes_no_call(ann, lost):
    point = ann.finger.aim(ann(".start:enabled"))
    started = time.time()
    lost.do(1, "start", round=2)
    expect(ann(".call-button")).to_be_visible()
    assert is_at(ann, point, ".call-button")
    ann.finger.tap_at(point, started + 0.3)
    first_call_is_still_to_make(ann, lost)


@pytest.mark.parametrize("button", ["Start Da Hua", "Keep"])
def test_a_double_tap_on_start_or_keep_makes_no_call(ann, gather, button):
    party = gather(rules="straight=reshake" if button == "Keep" else "")
    if button == "Keep":
        party.start("22334", "22334")
        party.play("keep", first=1)
    double_tap(ann, party.show(ann).button(button), 0.22, second_finds=".call-button")
    first_call_is_still_to_make(ann, party)


def test_call_waits_after_a_friends_call_but_not_after_ones_own_choice(ann, gather):
    party = gather()
    party.start()
    party.play("3x2")
    point = ann.finger.aim(party.show(ann)(".call-button"))
    called = time.time()
    party.play("3x3", first=1)
    expect(ann(".call-button")).to_have_accessible_name("Call 3 fours")
    ann.finger.tap_at(point, called + 0.3)

    chosen = ann.finger.tap_at(ann.finger.aim(ann('.ladder [value="4x5"]')))
    ann.finger.tap_at(point, chosen + 0.1)
    party.until(lambda table: len(table["round"]["moves"]) > 2)
    assert party.host.round["last"] == "4x5"


@pytest.fixture
def called(ann, gather):
    """A party at which Ann has called, and waits for Bo."""
    party = gather()
    party.start()
    party.play("3x2")
    party.show(ann).finger.aim(ann(".call-button"))
    return party


def test_a_pick_just_after_ones_own_fei_is_the_call_that_is_made(ann, called):
    called.play("3x3 zhai", first=1)
    ann.finger.aim(rung(ann, "3x4 zhai"))
    ann.touch(".picker-tools [value=wild]")
    tap_at_once(ann, rung(ann, "6x6"))
    tap_at_once(ann, ann(".call-button"))
    assert moves_of(called, 3)[2] == "6x6"


def test_fei_counts_at_once_after_a_friends_call(ann, called):
    point, when = middle(ann(".picker-tools [value=wild]")), time.time()
    called.play("3x3 zhai", first=1)
    expect(rung(ann, "3x4 zhai")).to_be_checked()
    ann.finger.tap_at(point, when + 0.2)
    ann.touch(ann(".ladder").get_by_role("radio", name="6 sixes"))
    ann.tap_call()
    assert moves_of(called, 3)[2] == "6x6"


@pytest.mark.parametrize("just_tapped", [False, True])
def test_call_sends_nothing_after_a_pick_that_was_dropped(ann, called, just_tapped):
    if just_tapped:
        ann.touch(".cup-grip")
    when = time.time()
    called.play("3x3", first=1)
    expect(ann(".call-button")).to_be_enabled()
    ann.finger.tap_at(middle(rung(ann, "4x5")), when + 0.2)
    ann.finger.tap_at(ann.finger.aim(ann(".call-button")))
    expect(ann(".call-button")).to_have_accessible_name("Call")
    expect(ann(".ladder :checked")).to_have_count(0)
    ann.touch(".picker-tools [value=zhai]")
    expect(ann(".call-button")).to_be_disabled()
    ann.touch(".picker-tools [value=wild]")
    ann.call("3x4")
    assert moves_of(called, 3) == ["3x2", "3x3", "3x4"]


def test_a_double_tap_on_a_call_picks_it(ann, called):
    called.play("3x3", first=1)
    double_tap(ann, rung(ann, "4x5"), 0.22, second_finds=".rung")
    ann.tap_call()
    assert moves_of(called, 3)[2] == "4x5"


def test_a_double_tap_whose_first_touch_was_too_soon_makes_no_call(ann, called):
    point = middle(ann(".call-button"))
    called.play("3x3", first=1)
    expect(ann(".call-button")).to_be_enabled()
    settled = time.time() + 0.5
    ann.finger.down(point, settled - 2)
    ann.finger.up(settled - 0.1)
    ann.finger.tap_at(point, settled + 0.1)
    ann.call("6x6")
    assert moves_of(called, 3)[2] == "6x6"


def test_an_aimed_tap_counts_at_once_after_ones_own(ann, called):
    called.play("3x3", first=1)
    ann.finger.aim(rung(ann, "3x4"))
    ann.tap("Menu")
    tap_at_once(ann, ann.button("Tally"))
    expect(ann("dialog h2")).to_have_text(["Tally"])
    tap_at_once(ann, ann.button("Close"))
    tap_at_once(ann, ann(".open-button"))
    tap_at_once(ann, ann("dialog .danger"))
    expect(ann(".verdict")).to_be_visible()


def test_a_pick_counts_at_once_after_the_servers_answer_to_ones_own_tap(ann, lost):
    ann.touch(".start:enabled")
    tap_at_once(ann, rung(ann, "3x5"))
    ann.tap_call()
    lost.hears("3x5")


def test_a_hold_on_open_that_begins_just_after_a_friends_call_opens(ann, called):
    point, when = middle(ann(".open-button")), time.time()
    called.play("3x3", first=1)
    expect(ann(".call-button")).to_be_enabled()
    ann.finger.down(point, when + 0.2)
    expect(ann(".verdict")).to_be_visible()
    ann.finger.up()


def test_a_double_tap_on_lock_toggles_once(ann, gather):
    party = gather()
    party.show(ann).tap("Menu", "Game and house rules")
    ann.sees("dialog", "Change single options")  # these come late, and push the lock down
    lock = ann("label").filter(has_text="Lock the table")
    point = ann.finger.aim(lock)
    first = ann.finger.tap_at(point)
    party.until(lambda table: table["settings"]["locked"])
    ann.finger.tap_at(point | {"x": point["x"] + 12}, first + 0.22)
    ann.field("Turn clock").select_option("30")
    party.until(lambda table: table["settings"]["clock"] == 30)
    assert party.host.table["settings"]["locked"]


def test_letting_go_of_open_presses_nothing_at_a_table(ann, gather):
    party = gather()
    party.start()
    party.play("3x2", "3x3")
    point = party.show(ann).finger.aim(ann(".open-button"))
    point["x"] = ann(".open-button").bounding_box()["x"] + 25
    ann.finger.down(point)
    ann.finger.aim(ann.button("Tally"))
    assert is_at(ann, point, "[aria-label=Tally]")
    ann.finger.up()
    ann.tap("Menu")
    expect(ann("dialog h2")).to_have_text(["Menu"])


def test_letting_go_of_open_does_not_skip_the_lessons_count(ann):
    point = ann.go("/learn?step=open").finger.aim(ann(".open-button"))
    ann.finger.down(point)
    ann.finger.aim(ann.button("Next"))
    assert is_at(ann, point, ".action-bar button")
    ann.finger.up()
    ann.tap("Language and preferences")
    ann.sees(".teacher", "6/7")


@GAPS
def test_a_double_tap_on_next_does_not_skip_the_lessons_last_page(ann, gap):
    ann.go("/learn?step=count")
    double_tap(ann, ann.button("Next"), gap, second_finds="button:enabled.big")
    ann.tap("Language and preferences")
    ann.sees(".teacher", "7/7")


def test_a_double_tap_neither_shuts_a_new_sheet_nor_goes_through_a_closed_one(ann, gather):
    party = gather()
    party.start()
    double_tap(ann, party.show(ann).button("Menu"), 0.22, second_finds="dialog")
    ann.finger.aim(ann.button("Close"))
    expect(ann("dialog")).to_have_count(1)

    point = middle(ann(".call-button"))
    closed = time.time()
    ann.page.keyboard.press("Escape")
    expect(ann("dialog")).to_have_count(0)
    ann.finger.tap_at(point, closed + 0.22)
    first_call_is_still_to_make(ann, party)


def test_a_control_that_slides_under_the_finger_waits(ann):
    point = ann.go("/say").finger.aim(ann.button("One more"))
    slid = time.time()
    ann(".any-call").evaluate("panel => panel.style.marginTop = '60px'")
    ann.finger.tap_at(point | {"y": point["y"] + 60}, slid + 0.22)
    ann.tap("One fewer")
    ann.sees(".any-call", "两个四")


def test_a_stepper_takes_every_quick_tap(ann):
    point = ann.go("/say").finger.aim(ann.button("One more"))
    start = time.time()
    for tap in range(9):
        ann.finger.tap_at(point, start + 0.15 * tap)
    ann.sees(".any-call", "十二个四")


def test_the_dice_keys_take_every_quick_tap(ann):
    ann.go("/explore?view=hand")
    ann.finger.aim(ann.button("Add a 6"))
    for key in (*["Add a 6"] * 4, "Take a die back", "Take a die back", *["Add a 2"] * 3):
        tap_at_once(ann, ann.button(key))
    expect(ann(".slots .dice")).to_have_accessible_name("2, 2, 2, 6, 6")


def test_peeking_keys_and_screen_readers_never_wait(ann, gather):
    party = gather()
    ann.page.clock.install()
    party.show(ann).page.clock.pause_at(ann.page.evaluate("Date.now() / 1000 + 1"))
    party.start("13356", "23555")
    ann.finger.down(middle(ann(".peek")))
    expect(ann(".saucer .dice")).to_have_accessible_name("1, 3, 3, 5, 6")
    ann.finger.up()
    ann(".call-button").press("Enter")
    party.hears("3x2")
    party.play("3x3", first=1)
    expect(ann(".call-button")).to_have_accessible_name("Call 3 fours")
    ann(".call-button").evaluate("""button => {
        const imitated = { bubbles: true, width: 0, height: 0, detail: 1 };
        for (const type of ["pointerdown", "pointerup", "click"]) {
            button.dispatchEvent(new PointerEvent(type, imitated));
        }
    }""")
    party.hears("3x4")
