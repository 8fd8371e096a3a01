"""Phones that lock, drop out, vanish and come back, and what is sent to them."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import Visitor
from tests.support.server import running_server

pytestmark = pytest.mark.slow


@pytest.fixture
def newcomer(visit):
    """With nothing cached, so that a file which is out of reach is missed."""
    return visit(new=True)


def test_reloading_keeps_one_seat_and_the_same_dice(ann, gather):
    party = gather(["Host"])
    ann.sit(party.code, "Ann")
    party.until(lambda table: len(table["players"]) == 2)
    party.start("22222", "13356")
    for _ in range(3):
        ann.page.reload()
        assert ann.dice() == "13356"
    expect(ann(".seat-name")).to_have_text(["Host", "Ann"])
    ann.go("/").tap_link(f"Back to table {party.code}")
    assert ann.dice() == "13356"


def test_a_host_who_goes_offline_mid_round_comes_back_to_it(newcomer, gather):
    ann, party = newcomer, gather()
    party.start("13356", "23555")
    party.show(ann).sees(".turn", "Your turn")
    party.host.close()
    bo = party.phones[1]

    ann.context.set_offline(True)
    ann.sees(".banner", "No connection")
    bo.until(lambda: not bo.table["players"][0]["online"])
    ann.call("3x3")
    ann.sees(".banner", "Your move will be sent then.")
    ann.context.set_offline(False)

    bo.until(lambda: bo.round["last"] == "3x3")
    bo.do("move", move="3x5")
    expect(ann(".trail .call")).to_have_count(2)
    expect(ann(".banner")).to_have_count(0)
    assert (ann.dice(), bo.table["host"]) == ("13356", 1)


def test_a_call_made_offline_never_answers_a_newer_call(newcomer, gather):
    ann, party = newcomer, gather()
    party.start()
    party.show(ann).context.set_offline(True)
    ann.sees(".banner", "No connection")
    ann.call("4x6")
    party.play("3x2", "3x3")
    ann.context.set_offline(False)
    ann.is_told("Play had already moved on")
    expect(ann(".to-beat")).to_have_accessible_name("3 threes")


@pytest.mark.parametrize("awakening", ["missed heartbeat", "screen unlocked"])
def test_a_socket_that_dies_in_silence_is_replaced(ann, gather, awakening):
    ann.page.clock.install()
    ann.page.add_init_script("""
        window.WebSocket = class extends WebSocket {
            constructor(url) { super(url); window.socket = this; }
        }""")
    party = gather()
    party.start()
    party.show(ann).page.evaluate("socket.onmessage = socket.onclose = null")
    party.play("3x2", "3x3")
    if awakening == "screen unlocked":
        ann.page.clock.pause_at(ann.page.evaluate("Date.now() / 1000 + 1"))
        ann.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    else:
        ann.page.clock.run_for(17_000)
    expect(ann(".to-beat")).to_have_accessible_name("3 threes")


@pytest.mark.parametrize("code", ["storage_down", "too_slow"])
def test_a_socket_that_the_server_gave_up_on_is_replaced(ann, gather, code):
    ann.page.add_init_script("""
        window.WebSocket = class extends WebSocket {
            constructor(url) { super(url); window.socket = this; }
        }""")
    party = gather()
    party.start()
    fault = json.dumps({"type": "error", "code": code, "fields": {}, "fatal": True})
    party.show(ann).page.evaluate("data => socket.onmessage({ data })", fault)
    party.play("3x2", "3x3")
    expect(ann(".to-beat")).to_have_accessible_name("3 threes")
    expect(ann(".banner")).to_have_count(0)


@pytest.mark.parametrize(("status", "is_retried"), [(404, False), (429, True), (503, True)])
def test_only_a_failure_that_may_pass_is_asked_about_again(newcomer, status, is_retried):
    ann, asked = newcomer, []
    ann.page.clock.install()
    ann.page.route(
        "**/data/lesson.json", lambda route: (asked.append(1), route.fulfill(status=status))
    )
    with ann.page.expect_response("**/data/lesson.json"):
        ann.go("/learn")
    if not is_retried:
        ann.is_told("The server has no such page")
    for _ in range(5):
        ann.page.clock.run_for(3000)
        ann.page.wait_for_timeout(100)
    assert (len(asked) > 1) == is_retried


def test_a_long_absence_suggests_that_the_address_changed(newcomer, gather):
    ann, party = newcomer, gather()
    ann.page.clock.install()
    party.show(ann).context.set_offline(True)
    ann.sees(".banner", "No connection")
    ann.page.clock.run_for(25_000)
    ann.sees(".banner", f"enter the code {party.code}")


def test_a_restart_gives_back_the_seat_and_its_dice(browser, tmp_path):
    with running_server(tmp_path) as server:
        server.dice.queue("13356")
        ann = Visitor(browser, server).go("/")
        ann.tap("Play a bot now")
        ann.sees(".turn", "Your turn")
    ann.sees(".banner", "No connection")
    with running_server(tmp_path, port=server.port):
        expect(ann(".banner")).to_have_count(0)
        assert ann.dice() == "13356"
        ann.call("10x1 zhai")
        ann.sees(".verdict", "You lose")
        ann.context.close()
    assert ann.faults == []


def test_the_host_moves_play_on_once_for_a_closed_tab(visit, ann, gather):
    party = gather()
    party.start("13356", "23555")
    party.play("3x2")
    bo = party.show(visit(), 1)
    party.phones.pop().close()
    bo.page.close()
    party.show(ann).tap("Move play on")
    ann.sees("dialog", "Make an automatic move for Bo?")
    ann.button("Move play on").evaluate("button => { button.click(); button.click(); }")
    ann.sees(".turn", "Your turn")
    expect(ann(".trail li")).to_have_count(2)
    expect(ann(".trail .auto")).to_have_text(["automatic"])


def test_the_clock_plays_for_whoever_is_late(ann, gather):
    party = gather()
    party.show(ann).tap("Menu", "Game and house rules")
    ann.field("Turn clock").select_option("5")
    ann.close_sheet()
    party.until(lambda table: table["settings"]["clock"] == 5)
    party.start()
    expect(ann.page.get_by_role("timer")).to_contain_text(" s")
    expect(ann(".trail li").first).to_contain_text("automatic")


@pytest.mark.parametrize("server", [{"host_away_seconds": 0.2}], indirect=True)
def test_an_absent_host_is_replaced(visit, gather):
    party = gather()
    bo = party.show(visit(), 1)
    party.host.close()
    bo.is_told("You are now the host")
    expect(bo.button("Start Da Hua")).to_be_visible()


def test_nothing_that_others_see_depends_on_a_hidden_cup(visit, gather):
    screens = {"ann": visit(), "tv": visit()}
    frames = {name: [] for name in screens}
    for name, screen in screens.items():
        keep = frames[name].append
        screen.page.on(
            "websocket", lambda socket, keep=keep: socket.on("framereceived", lambda f: keep(f))
        )

    def seen_with(hidden):
        party = gather()
        party.show(screens["ann"])
        screens["tv"].go(f"/t/{party.code}/tv").sees(".tv-lobby", "Waiting for Ann")
        party.start("13356", hidden)
        party.play("3x3", "3x5")
        seen = [screens["ann"].record()]
        for name, screen in screens.items():
            screen.sees(".saying", "sān gè wǔ")
            assert not any(",".join(hidden) in frame for frame in frames[name])
            state = json.loads(next(f for f in reversed(frames[name]) if '"state"' in f))
            seen += [json.dumps([state["table"], state["you"]]), screen(".play-area").inner_html()]
        return [text.replace(party.code, "CODE") for text in seen]

    assert seen_with("23555") == seen_with("11246")
    assert any("1,3,3,5,6" in frame for frame in frames["ann"])
    assert not any("1,3,3,5,6" in frame for frame in frames["tv"])
