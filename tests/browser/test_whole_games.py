"""Three phones and a bot play all three games, using nothing but the page."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from shaizhong.notation import replay
from tests.support.phone import Phone

pytestmark = pytest.mark.slow

NAMES = ("<img src=x onerror=f()>", "🎲 Bo: #1, 好", "Cy")
BOT = 4


def play_out(watcher, number, move):
    """Have ``move(player)`` made for each person that play waits for, until the round ends."""
    watcher.until(lambda: watcher.round and watcher.round["number"] == number)
    while True:
        watcher.until(lambda: BOT not in watcher.round["awaited"])
        if watcher.round["phase"] == "over":
            return
        step = watcher.round["step"]
        move(watcher.round["awaited"][0])
        watcher.until(lambda step=step: watcher.round["step"] > step)


def test_an_evening_of_all_three_games(visit, server):
    host = visit().go("/")
    host.tap_link("Play with friends")
    host.field("Your name").fill(NAMES[0])
    host.tap("Create the table")
    code = host(".code").inner_text()
    expect(host(".qr")).to_have_js_property("complete", True)
    assert host(".qr").evaluate("image => image.naturalWidth") > 0

    by_code = visit().go("/")
    by_code.field("Table code").fill(f"{code[:3]}-{code[3:]}".lower())
    by_code.tap("Join")
    by_code.field("Your name").fill(NAMES[1])
    by_code.tap("Sit down")
    by_code.sees(".players", NAMES[1])
    people = {1: host, 2: by_code, 3: visit().sit(code, NAMES[2])}
    host.unfold("Add a bot")
    host.touch(host.page.get_by_role("button", name="Always makes the likeliest call"))
    expect(host(".who bdi")).to_have_text([*NAMES, "Odds"])

    with closing(Phone(server.url, code)) as watcher:

        def call_or_open(player):
            calls = len(watcher.round["moves"])
            expect(people[player](".trail li")).to_have_count(calls)
            people[player].open() if calls > 3 else people[player].tap_call()

        server.dice.queue("13356", "23555", "22446", "14566")
        host.tap("Start Da Hua")
        assert [person.dice() for person in people.values()] == ["13356", "23555", "22446"]
        play_out(watcher, 1, call_or_open)
        for person in people.values():
            expect(person(".hand-name bdi")).to_have_text([*NAMES, "Odds"])
            person.sees(".verdict", "1 point")

        for number, game, order in ((2, "Zui Lü", "1236" + "16"), (3, "Chu Hong", "4422" + "4242")):
            host.tap("Menu", "Game and house rules")
            host.touch(host.field(game))
            expect(host.field("Turns each")).to_have_value("10")
            expect(host.field(game)).to_be_checked()
            host.field("Turns each").fill("1")
            host.page.keyboard.press("Enter")
            host.sees("dialog", "ends after turn 1.")
            host.close_sheet()
            server.dice.queue(*order)
            host.tap(f"Start {game}")
            play_out(watcher, number, lambda player: people[player].tap("Throw"))
            for person in people.values():
                person.sees(".bowl-over", "The game is over")
            scores = {row["player"]: row for row in watcher.round["scores"]}
            for player, name in enumerate(NAMES, 1):
                won_and_lost = [str(scores[player]["won"]), str(scores[player]["lost"])]
                figures = by_code.standings()[name]
                assert (figures[1:3] if game == "Chu Hong" else figures) == won_and_lost

    assert host("img").count() == 0
    replayed = replay(by_code.record())
    assert tuple(replayed.totals) == (*NAMES, "Odds")
    assert len(replayed.record.rounds) == 3
