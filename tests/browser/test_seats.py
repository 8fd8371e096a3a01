"""Names, and seats that move to another browser."""

import shlex
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.phone import Phone
from tests.support.terminal import printed

pytestmark = pytest.mark.slow


def ask_for_seat(visitor, party, name):
    visitor.go(f"/t/{party.code}").field("Your name").fill(name)
    visitor.tap("Sit down")
    visitor.is_told(f"already called {name}")
    visitor.tap(f"I am {name}")


def test_a_name_wins_no_seat_until_the_host_gives_it_back(visit, ann, gather):
    party = gather()
    party.start("13356", "23555")
    party.show(ann)
    bo = visit()
    ask_for_seat(bo, party, "Bo")
    ann.tap("Somebody asks for Bo’s seat", "Refuse")
    bo.is_told("did not give you that seat")
    expect(bo(".cup")).to_have_count(0)

    bo.tap("I am Bo")
    number = "".join(filter(str.isdigit, bo(".banner p").inner_text()))
    ann.tap("Somebody asks for Bo’s seat")
    ann.sees("dialog", f"the number {number}.")
    for screen in (ann, bo):
        screen.sees(".banners", "Bo is still connected")
    expect(ann.button("Give the seat")).to_be_disabled()
    party.phones.pop().close()
    ann.sees("dialog", "giving it now voids the round")
    ann.tap("Give the seat")
    bo.sees(".void-notice", "Round 1 is void")
    party.start("13356", "22446")
    assert bo.dice() == "22446"
    expect(ann(".seat")).to_have_count(2)


def test_a_guest_moves_to_a_phone_of_their_own(ann, gather):
    party = gather(["Bo"])
    party.do(0, "add_guest", name="Ann")
    ask_for_seat(ann, party, "Ann")
    ann.tap("Menu", "Players")
    ann.sees(".players", "on Bo’s phone · needs their own phone for Da Hua")
    ann.close_sheet()
    party.host.until(lambda: party.host.you["claims"])
    party.do(0, "answer_claim", claim=party.host.you["claims"][0]["claim"], grant=True)
    party.start("13356", "23555")
    assert ann.dice() == "23555"


def test_the_join_screen_tells_of_a_full_table_and_of_too_many_claims(ann, gather, server):
    party = gather(["Bo"], bots=["odds"] * 11)
    with closing(Phone(server.url, party.code)) as other:
        while other.ask("claim", player=1) == "ack":
            pass
    ann.go(f"/t/{party.code}").sees(".join-screen", "Every seat is taken")
    ann.unfold("I already have a seat here")
    ann.tap("I am Bo")
    ann.is_told("requests for seats a minute")
    expect(ann(".banners")).to_be_empty()
    party.do(0, "remove", player=2)
    expect(ann.button("Sit down")).to_be_visible()


def test_a_one_tap_player_takes_a_name_and_keeps_it(ann):
    ann.go("/").tap("Play a bot now")
    expect(ann(".seat-name")).to_have_text(["Player", "Novice"])
    ann.touch(".code-chip")
    ann.tap("Change my name Others see you as Player")
    ann.field("Your name").fill("novice")
    ann.tap("Save")
    ann.is_told("already called Novice")
    ann.field("Your name").fill("阿强")
    ann.tap("Save")
    expect(ann(".seat-name")).to_have_text(["阿强", "Novice"])

    ann.follow("/").tap("Play a bot now")
    expect(ann(".seat-name")).to_have_text(["阿强", "Novice"])
    ann.switch_language("zh-Hans")
    ann.tap("菜单")
    ann.sees("dialog", "别人看到的名字：阿强")


def grant(party, claimant, player):
    claimant.do("claim", player=player)
    party.host.until(lambda: not party.host.table["players"][player - 1]["online"])
    party.host.do("answer_claim", claim=claimant.you["own_claim"], grant=True)


def test_every_screen_sees_a_host_borrow_a_seat_and_the_round_is_void(visit, gather, server):
    party = gather(["Ann", "Bo", "Cy"])
    party.start()
    cy, tv = party.show(visit(), 2), visit().go(f"/t/{party.code}/tv")
    party.phones.pop(1).close()
    with closing(Phone(server.url, party.code)) as nosy:
        grant(party, nosy, 2)
        nosy.until(lambda: nosy.you["player"] == 2)
        assert nosy.you["dice"] is None
    for screen in (cy, tv):
        screen.sees(".banners", "Bo’s seat changed browser in mid-round, so the round is void")
    cy.touch(".banner.moved")
    expect(cy(".banner")).to_have_count(0)
    assert "# Bo's seat moved to another browser during round 1" in cy.record()
    cy.tap("Menu", "Past rounds")
    cy.sees(".past", "Bo’s seat changed browser in mid-round")


def test_a_locked_table_comes_back_after_every_token_is_lost(visit, gather, server):
    party = gather()
    party.do(0, "configure", locked=True)
    party.close()
    ann, bo = visit(), visit()
    for visitor, name in ((ann, "Ann"), (bo, "Bo")):
        visitor.go(f"/t/{party.code}").unfold("I already have a seat here")
        visitor.tap(f"I am {name}")
        visitor.sees(".banners", "Nobody with a seat is online")
    _, *command = shlex.split(ann(".banner code").inner_text())
    # A browser on the server's own machine is not told where the database is.
    command[command.index("DATABASE")] = server.db
    assert "as host" in printed(*command)
    bo.sees(".banners", "Show Ann, the host, the number")
    ann.tap("Somebody asks for Bo’s seat", "Give the seat")
    bo.sees(".action-bar", "Waiting for Ann to start")


def test_all_are_told_who_takes_over_from_a_host_who_changed_browsers(visit, ann, gather):
    party = gather()
    bo = party.show(visit(), 1)
    party.phones.pop(0).close()
    ask_for_seat(ann, party, "Ann")
    ann.sees(".banner", "Bo takes over from Ann as host")
    bo.sees(".banner", "Ann, the host, is away. You take over in 1:")
    bo.sees(".banner", "Waiting for a seat back: Ann.")


def test_a_player_under_a_second_name_gets_their_first_seat(ann, gather):
    party = gather(["Host", "Ann"])
    party.phones.pop().close()
    ann.sit(party.code, "Annie").unfold("I had another seat here")
    ann.tap("I am Ann")
    party.host.until(lambda: party.host.you["claims"])
    party.do(0, "answer_claim", claim=party.host.you["claims"][0]["claim"], grant=True)
    expect(ann(".players .who")).to_have_text(["Hosthost", "Annyou"])
    expect(ann(".toast")).to_have_count(0)


@pytest.mark.parametrize(
    ("action", "told"), [("Make host", "You are now the host"), ("Remove", "The host removed you")]
)
def test_a_player_is_told_what_the_host_did_to_them(visit, ann, gather, action, told):
    party = gather()
    bo = party.show(visit(), 1)
    party.show(ann).tap("Manage Bo", action, action)
    bo.is_told(told)


def test_a_bot_is_named_in_the_readers_language(ann, gather):
    gather(["Ann"], bots=["novice", "novice"], start=True).show(ann).switch_language("zh-Hans")
    expect(ann(".seat-name")).to_have_text(["Ann", "新手", "新手 2"])


def test_a_friend_who_shares_a_phone_is_told_of_sitting_out(ann, gather):
    party = gather(["Bo", "Ann"], game="zuilu")
    party.do(1, "add_guest", name="Mei")
    expect(party.show(ann, 1)(".banner")).to_have_count(0)
    party.do(0, "configure", game="honghei")
    ann.sees(".players", "needs their own phone for Red and Black")
    party.start()
    expect(ann(".banner")).to_have_count(1)
    ann.sees(".banner", "Mei sits out Red and Black")
    ann.touch(".banner")
    ann.page.reload()
    expect(ann(".picks")).to_be_visible()
    expect(ann(".banner")).to_have_count(0)


def test_players_are_told_what_the_host_changed_until_they_have_seen_it(visit, ann, gather):
    party = gather(rules="dudo")
    party.start("22334", "22334")
    bo = party.show(visit(), 1)
    party.show(ann)
    party.do(0, "configure", rules="dudo dice=4", hints=True, clock=120)
    told = (
        "The host changed the rules."
        "From now: Turn clock → 120 s"
        "From the next round: Hints for everybody → On"
        "From the next match: Dice → 4"
    )
    expect(bo(".banner")).to_have_text(told)
    bo.page.reload()
    expect(bo(".banner")).to_have_text(told)
    expect(ann(".banner")).to_have_count(0)
    bo.touch(".banner")
    expect(bo(".banner")).to_have_count(0)

    party.do(0, "configure", game="dahua", rules="guangdong")
    party.do(0, "void", round=1)
    party.start("22334", "22334")
    bo.sees(".banner", "From now: Da Hua · Guangdong")
    party.do(0, "void", round=2)
    expect(bo(".banner")).to_have_count(0)
