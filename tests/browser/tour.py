"""Walks through every screen. A walk yields a screen's name while the visitor looks at it."""

from contextlib import closing

from playwright.sync_api import expect

from shaizhong.games import GAMES
from tests.browser.visitor import Party
from tests.support.phone import Phone

NAMES = (
    *("Mei", "Tom", "阿强", "Priya", "小雨", "Bartholomew Featherstone"),
    *("Kenji", "老王", "Sofía", "Ng Ka-yan", "Zoë 🎲", "Oluwaseun"),
)
_CUPS = ("13445", "24456", "11236", "33356", "22446", "14444")

# Only a trail of calls may scroll sideways, and a game in play must not scroll at all.
SPILLS = """() => {
    const selector = "html, .screen-body, .scroll, .sheet-body, .ladder";
    const boxes = [...document.querySelectorAll(selector)];
    const wide = boxes.filter((box) => box.scrollWidth > box.clientWidth + 1);
    const tall = boxes.filter(
        (box) => box.matches(".screen-body:has(.play)") && box.scrollHeight > box.clientHeight + 1,
    );
    const page = document.documentElement;
    const isPlayersOwn = page.querySelector(".table .play");
    if (isPlayersOwn && page.scrollHeight > page.clientHeight) tall.push(page);
    return [...wide, ...tall].map((box) => box.className || box.tagName);
}"""


def away_from_tables(visitor, server):
    visitor.go("/")
    for name, path, sign in (
        ("home", "/", ".quick .change:enabled"),
        ("new-table", "/new", ".cards"),
        ("shared-rules", "/house?game=dahua&rules=dudo&name=Mei", ".differences"),
        ("broken-rules", "/house?game=dahua", ".failed"),
        ("lone-cup", "/cup", ".cup"),
        ("pasted-record", "/review", "textarea"),
        ("say", "/say", ".drill"),
        *((f"rules-{game}", f"/rules/{game}", ".guide") for game in (*GAMES, "dudo")),
        ("throws", "/throws/chuhong", ".named"),
        ("no-table", "/t/ZZZZZZ", ".failed"),
        ("lesson-shake", "/learn", ".cup"),
    ):
        expect(visitor.follow(path)(sign)).to_be_visible()
        yield name
        if name == "home":
            yield from _sheet(visitor, "learning", ".row-button", "Learn to play")
            yield from _sheet(visitor, "getting-better", ".row-button", "Get better")
            visitor.choose_bot("shark", "dudo")
            yield "choosing-a-bot"
            visitor.close_sheet()
        if name == "say":
            visitor.switch("By hand")
            yield "hand-signs"
    visitor.tap("Rattle the cup")
    visitor.dice()
    visitor.tap("Next")
    yield "lesson-call"
    visitor.call("3x5")
    visitor.call("4x5")
    visitor.open()
    yield "lesson-count"
    visitor.tap("Next")
    yield "lesson-done"


def exploring(visitor, server):
    expect(visitor.go("/strategy")("[data-lesson]").first).to_be_visible()
    yield "strategy"
    visitor.tap_link("See who opens")
    explored(visitor)
    visitor.unfold("Holds three")
    yield "explorer-kinds"
    visitor.tap_link("Who calls it")
    visitor.touch("[data-row=other] summary")
    yield "explorer-callers"
    visitor.tap_link("Your hand")
    yield "explorer-no-hand"
    visitor.tap("Shake")
    expect(visitor(".headline")).to_be_visible()
    yield "explorer-hand"
    yield from _sheet(visitor, "explorer-calls", ".all-calls", "All calls")
    visitor.tap_link("Evening")
    yield "explorer-evening"
    yield from _sheet(visitor, "explorer-outcome", ".who", "End the round")
    expect(visitor.follow("/explore?calls=4x6,3x6")(".failed")).to_be_visible()
    yield "explorer-refused"


def explored(visitor):
    """Wait for a position. The first may have to wait for the solver to compile."""
    expect(visitor(".explored")).to_be_visible(timeout=600_000)


def _sheet(visitor, name, sign, *taps):
    visitor.tap(*taps)
    expect(visitor(f"dialog {sign}").first).to_be_visible()
    yield name
    visitor.close_sheet()


def _tv(visitor, party, name, sign):
    expect(visitor.follow(f"/t/{party.code}/tv")(f".tv {sign}")).to_be_visible()
    yield name
    expect(visitor.follow(f"/t/{party.code}")(".table")).to_be_visible()


def _cups(players):
    return (_CUPS * 2)[:players]


def da_hua(visitor, server, players):
    with closing(Party(server, NAMES[:players])) as party:
        expect(visitor.go(f"/t/{party.code}")(".join-screen")).to_be_visible()
        yield "join"
        party.show(visitor)
        yield "lobby"
        yield from _tv(visitor, party, "tv-lobby", ".tv-lobby")
        party.start(*_cups(players))
        visitor.sees(".turn", "Your turn")
        yield "first-call"
        calls = [f"{players + 1 + turn // 3}x{(2, 4, 5)[turn % 3]}" for turn in range(players)]
        party.play(*calls)
        visitor.tap("Menu", "Preferences")
        visitor.switch("Leave my cup lifted")
        yield "preferences"
        visitor.close_sheet()
        expect(visitor(".trail li")).to_have_count(players)
        yield "calling"
        yield from _sheet(visitor, "typed", "input", "Type a call")
        party.play(f"{2 * players + 1}x4")
        expect(visitor(".ladder.idle")).to_be_visible()
        yield "waiting"
        with closing(Phone(server.url, party.code)) as claimant:
            claimant.do("claim", player=2)
            expect(visitor(".banner")).to_be_visible()
            yield "claim"
            visitor.touch(".banner")
            yield "claim-answer"
            visitor.tap("Refuse")
        yield from _tv(visitor, party, "tv-calling", ".to-beat")
        party.play("open", first=1)
        expect(visitor(".start")).to_be_enabled()
        yield "reveal"
        yield from _tv(visitor, party, "tv-reveal", ".verdict")
        yield from _sheet(visitor, "menu", ".tiles", "Menu")
        yield from _sheet(visitor, "tally", ".standings", "Menu", "Tally")
        yield from _sheet(visitor, "history", ".past", "Menu", "Past rounds")
        yield from _sheet(visitor, "players", ".players", "Menu", "Players")
        yield from _sheet(visitor, "rename", "input", "Menu", "Players", "Change my name")
        party.do(0, "end")
        expect(visitor(".awards")).to_be_visible()
        yield "summary"
        yield from _tv(visitor, party, "tv-summary", ".awards")


def house_rules(visitor, server, players):
    with closing(Party(server, NAMES[:players], rules="guangdong", clock=600)) as party:
        party.show(visitor).tap("Menu", "Game and house rules")
        visitor.unfold("Change single options")
        visitor.unfold("Zhai and fei")
        yield "settings"
        visitor.tap("Keep or share rules")
        visitor.field("A name for these rules").fill(NAMES[5])
        visitor.tap("Keep")
        expect(visitor(".kept li")).to_be_visible()
        yield "kept-rules"
        visitor.touch(visitor(".kept").get_by_role("button", name="Share"))
        expect(visitor(".sharing .qr")).to_be_visible()
        yield "sharing-rules"
        visitor.close_sheet()
        visitor.close_sheet()
        visitor.close_sheet()
        yield from _sheet(visitor, "house-rules", ".differences", "House rules")
        party.start(*_cups(players))
        expect(visitor.button("Keep")).to_be_enabled()
        yield "shaking"
        party.play(*["keep"] * players, *(f"{players + turn}x4 zhai" for turn in range(players)))
        expect(visitor(".trail li")).to_have_count(players)
        yield "zhai"
        visitor.ask_to(".pi")
        yield "confirm"
        visitor.tap("Pi")
        party.until(lambda table: table["round"]["phase"] == "pi")
        party.play("pi", first=players - 1)
        expect(visitor.button("Give up")).to_be_visible()
        yield "pi"
        party.play("give up")
        expect(visitor(".start")).to_be_enabled()
        yield "gave-up"
        party.do(0, "configure", spoken=True)
        party.start()
        expect(visitor(".open-button.wide")).to_be_visible()
        yield "spoken"
        visitor.touch(".open-button.wide")
        yield "spoken-open"


def variants(visitor, server, players):
    rules = "reverse=yes open-many=yes max-stake=2"
    with closing(Party(server, NAMES[:players], rules=rules, end_after_rounds=3)) as party:
        party.show(visitor)
        party.start(*_cups(players))
        party.play(*(f"{players + 1 + turn}x{(2, 4, 5)[turn % 3]}" for turn in range(players)))
        visitor.touch(".reverse-button")
        yield "reversing"
        yield from _sheet(visitor, "open-several", ".call-list", "Open several")
        visitor.tap_call()
        visitor.sees(".round-notice", "Reversed")
        yield "reversed"
        yield from _tv(visitor, party, "tv-reversed", ".backward.seats")
        party.until(lambda table: table["round"]["reversals"])
        party.do(1, "move", move=f"open {players - 1}")
        expect(visitor(".duels li")).to_have_count(players - 1)
        yield "duels"
        yield from _tv(visitor, party, "tv-duels", ".duels")
        party.do(0, "configure", spoken=True)
        party.start(*_cups(players))
        visitor.touch(".open-button.wide")
        visitor.pick(f"{players + 2}x4")
        visitor.tap("Open the call before it too")
        yield "spoken-several"


def matches(visitor, server, players):
    with closing(Party(server, NAMES[:players], rules="dudo", end_after_minutes=30)) as party:
        party.show(visitor)
        party.start(*_cups(players))
        party.play(*(f"{players + 1 + turn}x4" for turn in range(players)))
        expect(visitor(".exact-button")).to_be_enabled()
        yield "match-calling"
        yield from _tv(visitor, party, "tv-match", ".dice-left >> nth=0")
        party.play("exact")
        visitor.sees(".verdict", "exact")
        yield "exact"
        party.do(0, "end")
        party.do(0, "configure", rules="dudo dice=2")
        party.start(*["23"] * players)
        party.play("1x6", "open")
        party.start("2", *["23"] * (players - 1))
        visitor.sees(".round-notice", "Palifico")
        party.play(*(f"{1 + turn}x6" for turn in range(players)))
        expect(visitor(".ladder .choice")).to_have_count(players - 1)
        yield "palifico"
        party.play(f"{players + 1}x6", "open")
        visitor.sees(".verdict", "You are out")
        yield "match-reveal"
        yield from _tv(visitor, party, "tv-match-reveal", ".standing")
        party.start()
        visitor.sees(".action-bar", "You are out")
        yield "out"


def settle_order(party, server, ahead, behind):
    """Throw for order so that it is the order of the seats."""
    players = len(party.phones)
    for first in range(players - 1):
        server.dice.queue(ahead, *behind * (players - first - 1))
        party.play(*["roll"] * (players - first), first=first)


def old_games(visitor, server, players):
    with closing(Party(server, NAMES[:players], game="chuhong", rules="turns=2")) as party:
        party.show(visitor)
        party.start()
        visitor.sees(".latest", "Throw for order")
        yield "order"
        settle_order(party, server, "4", "2")
        server.dice.queue(*(("4235", "4456", "4123", "4236")[seat % 4] for seat in range(players)))
        party.play(*["roll"] * players)
        visitor.sees(".facts", "2/2")
        expect(visitor(".throw")).to_be_enabled()
        yield "bowl"
        yield from _tv(visitor, party, "tv-bowl", ".throw-name")
        yield from _sheet(visitor, "recent-throws", ".throw-log", "Recent throws")
        server.dice.queue(*["4356"] * players)
        party.play(*["roll"] * players)
        expect(visitor(".start")).to_be_enabled()
        yield "bowl-over"
        yield from _tv(visitor, party, "tv-bowl-over", ".bowl-over")
        party.do(0, "configure", game="zuilu")
        party.start()
        settle_order(party, server, "1", "3")
        server.dice.queue("22666")
        party.play("roll")
        visitor.sees(".latest", "fined")
        yield "zuilu"


def watching(visitor, server, players):
    with closing(Party(server, NAMES[: max(players - 1, 2)])) as party:
        party.start()
        party.play(f"{len(party.phones) + 1}x2", "open")
        party.start()
        visitor.go(f"/t/{party.code}").tap("Just watch")
        visitor.sees(".action-bar", "You are watching")
        yield "watching"
        yield from _sheet(visitor, "join", "input", "Sit down")
        for name, opener in (("invite", ".code-chip"), ("last-round", ".trail button")):
            visitor.touch(opener)
            expect(visitor("dialog .sheet-body")).to_be_visible()
            yield name
            visitor.close_sheet()


AT_TABLES = (da_hua, house_rules, variants, matches, old_games, watching)
