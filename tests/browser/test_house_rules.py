"""Matches, reversing, opening several and an evening's limits, by touch."""

import pytest
from playwright.sync_api import expect

from shaizhong.notation import replay

pytestmark = pytest.mark.slow

NAMES = ("Ann", "Bo", "Cy")
SEVERAL = "reverse=yes open-many=yes open=next"


def hold(person, selector):
    """Hold a button down until the round is over."""
    with person.holding(f"{selector}:enabled"):
        expect(person(".verdict")).to_be_visible()


def join_the_round(person):
    """Whoever did not start the round may still be shown the last one's result."""
    onward = person.button("Go to the new round")
    expect(onward.or_(person(".play"))).to_be_visible()
    # The button goes by itself after a few seconds, so the finger cannot wait for it to settle.
    while boxes := onward.evaluate_all("all => all.map((one) => one.getBoundingClientRect())"):
        person.finger.tap_at({"x": boxes[0]["x"] + 20, "y": boxes[0]["y"] + 20})
        person.page.wait_for_timeout(50)


def test_three_browsers_and_a_bot_finish_a_dudo_match_then_reverse_and_open_several(
    visit, gather, server
):
    party = gather(NAMES, rules="dudo")
    party.do(0, "add_bot", bot="odds")
    ann, bo, cy = people = [party.show(visit(), seat) for seat in range(3)]
    dice = {ann: 5, bo: 5, cy: 5, "bot": 5}

    def deal(starter):
        """Every die is a 3, so the lowest call, of one 2 or in a palifico one 1, is false."""
        server.dice.queue(*("3" * held for held in dice.values() if held))
        starter.touch(".start")
        starter.sees(".turn", "Your turn")

    deal(ann)
    ann.tap_call()
    bo.call("1x1")
    hold(ann, ".exact-button")
    cy.sees(".verdict", "Ann said that 1 one was exact. The count is 0.")
    dice[ann] -= 1

    palificos = 0
    for loser, opener in ((ann, bo), (bo, cy)):
        while dice[loser]:
            deal(loser)
            if dice[loser] == 1:
                loser.sees(".round-notice", "Palifico!")
            loser.tap_call()
            join_the_round(opener)
            if dice[loser] == 1:
                palificos += 1
                opener.sees(".wild-chip", "1s are not wild")
                opener.sees(".turn", "Your turn")
                offered = opener(".ladder input").evaluate_all("all => all.map((one) => one.value)")
                assert offered == [f"{count}x1" for count in range(2, sum(dice.values()) + 1)]
            hold(opener, ".open-button")
            dice[loser] -= 1
        loser.sees(".verdict", "You are out")
    assert palificos == 2

    while dice[cy]:
        deal(cy)
        if dice[cy] == 5:
            join_the_round(ann)
            ann.sees(".action-bar", "You are out")
            expect(ann(".seat.out")).to_have_count(2)
            expect(ann(".cup")).to_have_count(0)
        cy.tap_call()
        # The bot raises to a true call, which Cy opens, or else opens Cy's false one.
        answered = cy(".verdict, .turn.mine ~ .trail li:nth-child(2)")
        expect(answered).to_be_visible()
        if not cy(".verdict").is_visible():
            hold(cy, ".open-button")
        dice[cy] -= 1
    for person in people:
        person.sees(".verdict", "Odds wins the match")
    assert bo.tally()["Odds"] == ["1", "0", "15"]

    party.do(0, "configure", rules=SEVERAL)
    server.dice.queue("33245", "32456", "22456", "33333")
    cy.tap("Next round")
    cy.call("5x3")
    join_the_round(ann)
    ann.sees(".turn", "Your turn")
    ann.pick("8x3")
    ann.tap("Reverse 反弹")
    ann.tap_call()
    cy.sees(".round-notice", "Reversed")
    cy.tap("Open several", "Open Odds, Ann")
    for person in people:
        expect(person(".duels li")).to_have_count(2)
    expect(bo(".duel-outcome")).to_have_text(
        ["Count 8: falseOdds loses 2 points", "Count 8: trueCy loses 2 points"]
    )
    totals = replay(bo.record()).totals
    assert {name: score.lost for name, score in totals.items()} == {
        "Ann": 5,
        "Bo": 5,
        "Cy": 7,
        "Odds": 2,
    }


def test_the_duels_are_counted_in_turn_and_each_can_be_seen_again(visit, gather):
    party = gather(NAMES, rules=SEVERAL)
    ann = party.show(visit(reduced_motion="no-preference"))
    party.start("22346", "15523", "55346")
    party.play("4x2", "4x5", "6x6", "open 2")
    for total in ("3", "5"):
        expect(ann(".sum b")).to_have_text(total)
    ann.sees(".commentary", "You opened 4 fives. The count is 5")
    ann.touch(".duels li:first-child button")
    expect(ann(".sum b")).to_have_text("3")


def test_calling_aloud_takes_reversals_several_calls_and_exact(ann, gather):
    party = gather(NAMES, rules=f"{SEVERAL} lose=die exact=yes", spoken=True)
    party.show(ann)
    party.start("22346", "15523", "55346")
    ann.touch(".open-button.wide")
    ann.field("Reversals").select_option("1")
    ann.pick("6x5")
    ann.tap("Open the call before it too")
    ann.pick("4x5")
    ann.touch("dialog .danger")
    expect(ann(".verdict h2 span")).to_have_text(["Cy loses 2 dice", "You lose 2 dice"])

    party.start("224", "15523", "553")
    ann.tap("Go to the new round", "Exact, and enter the last call")
    ann.pick("5x5")
    ann.touch("dialog .danger")
    ann.sees(".verdict", "You take back a die")

    party.start()
    ann.tap("Menu")
    ann.touch(ann("button").filter(has_text="Void round 2"))
    ann.sees("dialog.confirm", "round 3 is void too")


def test_an_evening_that_ends_by_itself_shows_its_last_round_first(ann, gather):
    party = gather()
    fetched = []
    ann.page.on("request", lambda request: fetched.append(request.url))
    party.show(ann).tap("Menu", "Game and house rules")
    ann.unfold("End the evening by itself")
    ann.field("When somebody reaches").select_option("3")
    ann.close_sheet()
    ann.sees(".evening-note", "when somebody has lost 3")
    for _ in range(3):
        party.start("22334", "22334")
        join_the_round(ann)
        expect(ann(".play")).to_be_visible()
        party.play("9x6", "open")
        ann.sees(".verdict", "You lose")
    ann.tap("See the summary")
    ann.sees(".evening-note", "Somebody reached the limit")
    ann.tap("Play on")
    ann.sees(".turn", "Your turn")
    assert [url for url in fetched if "variants" in url and "with-variants" not in url] == []


def test_a_match_says_only_what_is_true_of_it(visit, ann, gather):
    rules = "lose=die exact=yes open-many=yes straight=reshake opening=any"
    party = gather(NAMES, rules=rules, end_after_rounds=5)
    bo = party.show(visit(), 1)
    bo.tap("House rules")
    bo.sees("dialog .definitions >> nth=-1", "End the evening by itself 5 rounds")
    expect(bo("dialog dt").filter(has_text="Penalty")).to_have_count(0)
    bo.close_sheet()

    party.start(*["33333"] * 3)
    party.play("keep", "keep", "keep", "1x3")
    bo.ask_to(".exact-button")
    bo.sees("dialog.confirm", "Your cup is full")
    bo.tap("Exact")
    bo.sees(".evening-note", "after 4 more rounds, once that match is over")
    ann.sit(party.code, "Di").sees(".came-late", "You play from the next match")
    expect(bo(".came-late")).to_have_count(0)

    party.start("33333", "2345", "33333")
    join_the_round(bo)
    bo.sees(".action-bar", "Only a cup of five dice")
    expect(bo.button("Shake again")).to_be_disabled()
    party.play("keep", "keep", "keep")
    party.play("1x3", first=1)
    party.play("2x3", "3x3", first=2)
    bo.ask_to(".exact-button")
    bo.sees("dialog.confirm", "A die back if it is")


def test_a_duel_lost_with_no_dice_left_costs_nothing(ann, gather):
    party = gather(NAMES, rules="lose=die dice=1 open-many=yes opening=any")
    party.start("3", "3", "3")
    party.play("1x3", "2x3", "open 2")
    expect(party.show(ann)(".duel-outcome")).to_contain_text(["loses 1 die", "Cy is already out"])


def test_the_evenings_note_takes_no_room_until_it_has_come(ann, gather):
    party = gather(end_after_rounds=5)
    party.start("22334", "22334")
    party.play("9x6", "open")
    asked = []
    ann.page.route("**/evening-limits.js", lambda route: asked.append(route))
    party.show(ann).sees(".verdict", "You lose")
    expect(ann(".loading")).to_be_attached()
    expect(ann(".loading")).to_be_hidden()
    asked[0].continue_()
    ann.sees(".evening-note", "after 4 more rounds")
