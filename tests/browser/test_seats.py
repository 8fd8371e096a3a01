"""Names, and seats that move to another browser."""

from contextlib import closing

from playwright.sync_api import expect

from tests.support.phone import Phone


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
    ann.tap("Give the seat")
    assert bo.dice() == "23555"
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


def test_the_door_tells_of_a_full_table_and_of_too_many_claims(ann, gather, server):
    party = gather(["Bo"], bots=["odds"] * 11)
    with closing(Phone(server.url, party.code)) as other:
        while other.ask("claim", player=1) == "ack":
            pass
    ann.go(f"/t/{party.code}").sees(".door", "Every seat is taken")
    ann.unfold("I already have a seat here")
    ann.tap("I am Bo")
    ann.is_told("requests for seats a minute")
    expect(ann(".banners")).to_be_empty()
    party.do(0, "remove", player=2)
    expect(ann.button("Sit down")).to_be_visible()


def test_a_one_tap_player_takes_a_name_and_keeps_it(ann):
    ann.go("/").tap("Play a bot now")
    expect(ann(".seat-name")).to_have_text(["Player", "Novice"])
    ann(".code-chip").click()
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
