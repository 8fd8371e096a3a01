"""An evening against shark, and the bad habit that its summary names."""

import re
from contextlib import closing
from random import Random

import pytest
from playwright.sync_api import expect

from shaizhong.dice import roll
from tests.browser.visitor import Visitor
from tests.support.phone import Phone, make_table
from tests.support.server import running_server

pytestmark = pytest.mark.slow

QUICK = {"pace": 0.001, "messages_per_second": 1000}


def bluffing_move(phone):
    """Calls the face that it holds least of, until the quantity is too high to believe."""
    dice, last = phone.you["dice"], phone.round["last"]
    if last and int(last.split("x")[0]) >= 5:
        return "open"
    wild = [call for call in phone.you["calls"] if "zhai" not in call]
    return min(wild, key=lambda call: dice.count(int(call.split("x")[1])))


def play_rounds(phone, count):
    def waits_for_me():
        return phone.round["result"] or phone.you["player"] in phone.round["awaited"]

    for _ in range(count):
        number = phone.round["number"] + 1 if phone.round else 1
        phone.do("start", round=number)
        phone.until(lambda number=number: phone.round and phone.round["number"] == number)
        while phone.until(waits_for_me) or not phone.round["result"]:
            step = phone.round["step"]
            phone.do("move", move=bluffing_move(phone))
            phone.until(lambda step=step: phone.round["step"] > step)


def test_the_summary_names_a_habit_and_its_cost_across_a_restart(browser, tmp_path):
    rng = Random(1)
    chosen = QUICK | {"dice": lambda count, sides: roll(count, rng, sides)}
    with running_server(tmp_path, **chosen) as server:
        code, token = make_table(server.url, "Ann")
        with closing(Phone(server.url, code, token)) as phone:
            phone.do("add_bot", bot="shark")
            play_rounds(phone, 18)
        ann = Visitor(browser, server).resume(code, token)
    ann.sees(".banner", "No connection")
    with running_server(tmp_path, port=server.port, **chosen) as server:
        expect(ann(".banner")).to_have_count(0)
        with closing(Phone(server.url, code, token)) as phone:
            play_rounds(phone, 18)
        ann.tap("Menu", "Tells")
        expect(ann("dialog .tells")).to_contain_text("Bluffs often", timeout=60_000)
        ann.close_sheet()
        ann.tap("Menu", "End the evening", "End the evening")
        own = ann(".scroll .tells section").first
        expect(own).to_contain_text("You 36 rounds", timeout=60_000)
        habit = own.locator(".tell", has_text="Bluffs often")
        expect(habit.locator("em")).to_have_text(re.compile(r"\d\.\d rounds"))
        ann.context.close()
    assert ann.faults == []


def test_only_ones_own_habits_are_shown_evening_by_evening(ann, gather):
    party = gather(("Ann", "Bo", "Cy"))
    for number in range(12):
        if number == 6:
            party.do(0, "end")
        party.start("22233", "44455", "23345")
        first = [each.you["player"] for each in party.phones].index(party.host.round["awaited"][0])
        party.play("7x6", "10x6", "13x6", "open", first=first)
    party.show(ann).tap("Menu", "Tells")
    own, other = (ann("dialog .tells section").nth(place) for place in (0, 1))
    expect(own).to_contain_text("Evening 2", timeout=60_000)
    expect(other.locator(".tell").first).to_be_visible()
    expect(other).not_to_contain_text("Evening 2")
