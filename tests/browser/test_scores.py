"""What the page says of a result, and of the tally, over an evening."""

import pytest
from playwright.sync_api import expect

from tests.support.terminal import printed

pytestmark = pytest.mark.slow


def test_everybody_sees_a_reveal_though_the_next_round_starts_at_once(visit, gather):
    party = gather(["Ann", "Bo", "Cy"])
    party.start("22334", "22334", "22334")
    screens = [visit(), visit()]
    for screen in screens:
        screen.page.clock.install()
    ann, tv = party.show(screens[0]), screens[1].go(f"/t/{party.code}/tv")
    party.play("9x6")
    for screen in screens:
        expect(screen(".to-beat")).to_be_visible()
        screen.page.clock.pause_at(screen.page.evaluate("Date.now() / 1000 + 1"))
    party.play("open", first=1)
    party.do(2, "start", round=2)
    party.play("4x2")
    expect(ann.button("Go to the new round")).to_be_visible()
    for screen in screens:
        screen.page.clock.run_for(4000)
        screen.sees(".verdict", "1 point")
        screen.sees("h1", "Round 1")
    tv.page.clock.run_for(1000)
    ann.button("Go to the new round").press("Enter")
    for screen in screens:
        expect(screen(".to-beat")).to_have_accessible_name("4 twos")


@pytest.mark.parametrize(
    ("ending", "last_tap", "verdict", "reason"),
    [
        ("I opened", "Lift the cups", "You lose 2", "Cy said pi to 9 sixes, and you lifted"),
        ("I gave up", "Record", "You lose 1", "You gave up"),
    ],
)
def test_a_caller_enters_a_pi_called_aloud(ann, gather, ending, last_tap, verdict, reason):
    party = gather(["Ann", "Bo", "Cy"], rules="max-stake=4", spoken=True)
    party.start("22334", "22334", "22334")
    party.show(ann).touch(".open-button.wide")
    ann.field("Called by").select_option(label="Me")
    ann.field("Pi said by").select_option(label="Cy")
    ann.pick("9x6")
    ann.switch("Stake ×4")
    expect(ann.field("Cy gave up")).to_be_attached()
    ann.switch("Stake ×2")
    ann.switch(ending)
    ann.tap(f"{last_tap} 9 sixes")
    ann.sees(".verdict", verdict)
    ann.sees(".verdict", reason)


def test_a_caller_is_not_asked_to_open_their_own_call(ann, gather):
    party = gather(rules="max-stake=2")
    party.start("22334", "22334")
    party.play("4x2", "pi")
    party.show(ann).ask_to(".open-button:not(.pi)")
    ann.sees("dialog", "Stand by your 4 twos, and lift the cups for 2 points?")
    ann.tap("Open")
    ann.sees(".verdict", "Bo said pi to 4 twos, and you lifted the cups.")


def test_a_change_of_unit_relabels_nothing(ann, gather):
    party = gather()
    for unit in ("sips", "cups"):
        party.start("22334", "22334")
        party.play("9x6", "open")
        party.do(0, "configure", unit=unit)
    party.show(ann).sees(".verdict", "You lose 1 sip")
    ann.tap("Menu", "Tally")
    expect(ann("caption")).to_have_text(["Da Hua · Points", "Da Hua · Sips"])
    ann.close_sheet()
    ann.tap("Menu", "Past rounds")
    expect(ann(".past summary")).to_contain_text(["1 sip", "1 point"])
    ann.close_sheet()
    party.do(0, "end")
    expect(ann(".awards li")).to_contain_text(["Ahead by 1 point", "Ahead by 1 sip"])


def test_zui_lu_speaks_of_no_pot(ann, gather):
    party = gather(game="zuilu")
    party.start("1", "6", "22666")
    party.play("roll", "roll", "roll")
    expect(party.show(ann)(".outcome")).to_have_text("wins 2 points · fined 1 point · throws again")


def test_chu_hong_counts_the_ante_and_keeps_its_order(ann, gather):
    party = gather(game="chuhong", rules="turns=1")
    party.start("2", "4", "4456", "4123")
    party.show(ann).tap("Throw it all, for everybody")
    party.until(lambda table: table["round"]["phase"] == "throwing")
    party.play("roll", first=1)
    expect(ann(".seat-line").last).to_have_text("−10")
    party.play("roll")
    party.until(lambda table: table["round"]["phase"] == "over")
    (_, _, paid), (_, won, _) = (score.values() for score in party.host.round["scores"])
    expected = {
        "Bo": [f"−{10 - won}", str(won), "0", "10"],
        "Ann": [f"−{10 + paid}", "0", str(paid), "10"],
    }
    assert ann.standings() == ann.tally() == expected
    ann.tap("Menu", "Past rounds")
    ann.unfold("Chu Hong · Best net: Bo")
    ann.sees(".past", f"Left in the pot: {20 - won + paid}")
    ann.close_sheet()
    ann.tap("Again, same order")
    ann.sees(".latest", "Bo goes first")


@pytest.mark.parametrize(
    ("game", "warning", "afterwards"),
    [
        ("dahua", "Round 1 is still in play, and will be void", "Play on"),
        ("zuilu", "ends as it stands, and cannot be resumed", "Start a new game"),
    ],
)
def test_ending_the_night_says_what_becomes_of_the_round(ann, gather, game, warning, afterwards):
    party = gather(game=game)
    party.start("1", "6", "12345") if game == "zuilu" else party.start()
    party.play(*["roll"] * 3 * (game == "zuilu"))
    party.show(ann).tap("Menu", "End the evening")
    ann.sees("dialog.confirm", warning)
    ann.tap("End the evening")
    expect(ann.button(afterwards)).to_be_visible()


def test_a_call_of_ones_is_never_shown_as_plain(ann, gather):
    party = gather()
    party.start()
    party.show(ann).pick("3x1 zhai")
    expect(ann(".picker-tools .choice").first).to_have_text("A call of 1s1s are not wild")
    ann.go("/say").touch('.any-call [value="1"]')
    ann.sees(".any-call", "always zhai")
    expect(ann(".any-call")).not_to_contain_text("Plain")


def ann_loses(party, *cups):
    party.start(*cups)
    party.play(f"{len(cups[0])}x6", "open")


def test_a_penalty_called_dice_has_its_own_tally_and_its_own_award(ann, gather):
    party = gather(rules="dudo dice=1", unit="dice")
    ann_loses(party, "2", "2")
    party.do(0, "configure", rules="starter=winner")
    party.start("22334", "22334")
    party.play("9x6", "open", first=party.host.round["starter"] - 1)
    party.do(0, "end")
    party.show(ann)
    expect(ann("caption")).to_have_text(["Dice (matches)", "Da Hua · dice"])
    expect(ann("thead th:nth-child(2)")).to_have_text(["Wins", "Lost"])
    titles = ann(".awards small:first-child").all_inner_texts()
    assert len(set(titles)) == len(titles) == 5


def test_a_second_evenings_summary_is_of_tonight(ann, gather):
    party = gather(rules="starter=loser")
    for rounds in (2, 1):
        for _ in range(rounds):
            ann_loses(party, "22334", "22334")
        party.do(0, "end")
    party.show(ann).sees(".awards", "Ahead by 1 point")
    assert ann.standings()["Ann"] == ["1", "0", "1"]
    ann.tap("Tally of all evenings")
    assert ann.standings()["Ann"] == ["3", "0", "3"]


def test_rounds_have_the_numbers_that_replay_gives_them(ann, gather):
    party = gather(game="zuilu")
    party.start()
    party.show(ann).tap("Menu", "Void this game Still in play", "Void this game")
    ann.sees(".bowl-over", "This game is void")
    party.do(0, "configure", game="dahua")
    ann_loses(party, "22334", "22334")
    ann.sees("h1", "Round 1")
    assert "Round 1: Ann called" in printed("replay", "-", typed=ann.record())
    ann.tap("Menu", "Past rounds")
    expect(ann(".past summary small")).to_have_text(["Round 1", "Zui Lü"])
    ann.close_sheet()
    ann.tap("Menu", "Void round 1 You lose 1 point", "Void round 1")
    ann.sees(".void-notice", "Round 1 is void")


def test_only_the_host_abandons_a_match_and_is_asked_first(visit, ann, gather):
    party = gather(rules="dudo")
    ann_loses(party, "22334", "22334")
    party.do(0, "configure", game="zuilu")
    bo = party.show(visit(), 1)
    bo.sees(".action-bar", "Only the host can abandon this match")
    expect(bo(".start")).to_have_count(0)
    party.show(ann).tap("Start Zui Lü")
    ann.sees("dialog", "will have no winner")
    ann.back()
    expect(ann("dialog")).to_have_count(0)
    party.until(lambda table: table["match"])
    ann.tap("Start Zui Lü", "Abandon the match")
    bo.sees("h1", "Zui Lü")
