"""Long names and full tables, measured on the smallest phone and on the big screen."""

from itertools import repeat

import pytest
from playwright.sync_api import expect

from shaizhong._messages import LANGUAGES
from tests.browser.old_styles import with_old_styles
from tests.browser.tour import NAMES, settle_order
from tests.support.phone import Phone, in_step

pytestmark = pytest.mark.slow

LONGEST = "Wolfgang Wolfeschlegelst"

# The words of each element that are off the screen, or cut off by a box around them.
_CUT_OFF = """(all) => all.filter((element) => {
    const words = document.createRange();
    words.selectNodeContents(element);
    const { left, top, right, bottom } = words.getBoundingClientRect();
    const outside = (box) =>
        left < box.left - 1 || right > box.right + 1 ||
        top < box.top - 3 || bottom > box.bottom + 3;
    for (let around = element; around; around = around.parentElement) {
        const clips = getComputedStyle(around).overflow !== "visible";
        if (clips && outside(around.getBoundingClientRect())) return true;
    }
    return outside(new DOMRect(0, 0, innerWidth, innerHeight));
}).map((element) => element.textContent)"""

_OVERLAPPED = """(all, selector) => {
    const a = document.querySelector(selector).getBoundingClientRect();
    return all.filter((element) => {
        const b = element.getBoundingClientRect();
        return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    }).map((element) => element.className);
}"""

_HAS_NEW_STYLES = "getComputedStyle(document.querySelector('.stage')).containerType === 'size'"


def cut_off(visitor, selector):
    expect(visitor(selector).first).to_be_attached()
    return visitor(selector).evaluate_all(_CUT_OFF)


def overlapped(visitor, selector, by):
    expect(visitor(selector).first).to_be_attached()
    return visitor(selector).evaluate_all(_OVERLAPPED, by)


def new_and_old_televisions(visit, party):
    for tv in (visit(size="wide"), with_old_styles(visit(size="wide"), party.server)):
        yield tv.go(f"/t/{party.code}/tv")


def in_each_language(visitor):
    for language in reversed(LANGUAGES):
        visitor.switch_language(language)
        yield language


@pytest.mark.parametrize("name", [LONGEST, "欧阳" * 12])
def test_a_long_name_leaves_the_turn_line_whole(visit, gather, name):
    party = gather([NAMES[0], name, *NAMES[2:]], clock=600)
    party.start()
    party.play("14x2")
    ann = party.show(visit(size="small"))
    ann.sees(".turn", f"{name}’s turn")
    for language in in_each_language(ann):
        assert cut_off(ann, ".turn > *") == [], language
        assert overlapped(ann, ".play-area > *", by=".action-bar") == [], language


@pytest.mark.parametrize("height", [640, 560])
def test_the_place_to_hold_is_clear_of_the_cup(ann, gather, height):
    party = gather(NAMES)
    party.start()
    party.play("14x2")
    party.show(ann).page.set_viewport_size({"width": 360, "height": height})
    for language in in_each_language(ann):
        assert overlapped(ann, ".cup-place, .board, .action-bar", by=".peek") == [], language


@pytest.mark.parametrize("players", [3, 5, 12])
def test_the_verdict_covers_no_hand_and_all_are_in_view(visit, gather, players):
    party = gather([NAMES[0], LONGEST, *NAMES[2:players]])
    party.start(*["22346"] * players)
    party.play(f"{players + 2}x2", "open")
    ann = party.show(visit(size="small"))
    expect(ann(".hand")).to_have_count(players)
    for language in in_each_language(ann):
        assert overlapped(ann, ".hand, .sum", by=".verdict") == [], language
        assert cut_off(ann, ".verdict > *, .hand .dice") == [], language


def test_the_lessons_verdict_is_in_view(visit):
    ann = visit(size="small").go("/learn?step=count")
    for language in in_each_language(ann):
        assert cut_off(ann, ".verdict > *, .hand .dice") == [], language


def play_a_round(party, game):
    party.do(0, "configure", game=game, rules="" if game == "dahua" else "turns=1")
    party.start()
    call = f"{len(party.phones) + 2}x2"
    play_out(party, iter([call, "open"]) if game == "dahua" else repeat("roll"))


def play_out(party, moves):
    seats = {phone.you["player"]: seat for seat, phone in enumerate(party.phones)}
    in_step(party.phones)
    while party.host.round["phase"] != "over":
        party.do(seats[party.host.round["awaited"][0]], "move", move=next(moves))
        in_step(party.phones)


def play_an_evening(party, people, games):
    """The host's guests come six at a time, play each of the ``games``, and leave."""
    names = [f"{NAMES[number % 12][:20]} {number}" for number in range(1, people)]
    for first in range(0, len(names), 6):
        while len(party.phones) > 1:
            party.do(-1, "leave")
            in_step(party.phones)
            party.phones.pop().close()
        for name in names[first : first + 6]:
            party.phones.append(Phone(party.server.url, party.code))
            party.phones[-1].do("join", name=name)
        for game in games:
            play_a_round(party, game)


@pytest.mark.parametrize(
    ("people", "games"),
    [(13, ["dahua"]), (6, ["dahua", "zuilu", "chuhong"]), (25, ["dahua", "zuilu", "chuhong"])],
)
def test_the_big_screen_shows_every_row_of_the_tally(visit, gather, people, games):
    party = gather(["Host"])
    play_an_evening(party, people, games)
    for tv in new_and_old_televisions(visit, party):
        expect(tv(".tv-side tbody tr")).to_have_count(people * len(games))
        for width, height in ((960, 540), (1920, 1080)):
            tv.page.set_viewport_size({"width": width, "height": height})
            for language in in_each_language(tv):
                assert cut_off(tv, ".tv-side :is(td, caption, .code)") == [], language
        sizes = tv(".tv-side td").evaluate_all(
            "all => all.map((cell) => parseFloat(getComputedStyle(cell).fontSize))"
        )
        assert min(sizes) >= 14


def test_a_full_tables_reveal_fits_beside_three_tallies(visit, gather):
    party = gather([NAMES[0], LONGEST, *NAMES[2:]])
    for game in ("zuilu", "chuhong", "dahua"):
        play_a_round(party, game)
    for tv in new_and_old_televisions(visit, party):
        for language in in_each_language(tv):
            assert cut_off(tv, ".verdict > *, .hand .dice, .tv-side td") == [], language


def test_the_verdict_and_the_awards_fit_a_small_television(visit, server, gather):
    party = gather(["W" * 24, LONGEST, *NAMES[2:]], unit="glasses of cold plum tea")
    tv = visit()
    tv.page.set_viewport_size({"width": 1280, "height": 720})

    cut = []

    def look_at(sign, selector):
        expect(tv.go(f"/t/{party.code}/tv")(sign).first).to_be_visible()
        for _ in in_each_language(tv):
            cut.extend(cut_off(tv, selector))
        tv.page.goto("about:blank")

    def first_player_loses():
        party.start(*["22346"] * 12)
        party.play("40x2", "open")
        look_at(".verdict", ".claimed > *, .verdict > *, .hand .dice, .sum")

    first_player_loses()
    party.do(0, "configure", game="zuilu", rules="turns=1")
    party.start()
    settle_order(party, server, "1", "3")
    server.dice.queue("66666", *["22666"] * 12)
    play_out(party, repeat("roll"))
    play_a_round(party, "chuhong")
    party.do(0, "configure", game="dahua", rules="dudo")
    first_player_loses()
    party.do(0, "end")
    look_at(".awards li >> nth=5", ".summary-title, .awards li")
    assert cut == []


@pytest.mark.parametrize("players", [2, 6])
def test_large_text_keeps_a_throws_lines_clear_of_the_bowl(visit, server, gather, players):
    party = gather([NAMES[0], LONGEST, *NAMES[2:players]], game="chuhong")
    party.start()
    settle_order(party, server, "4", "2")
    server.dice.queue("4235", "4456")
    party.play("roll", "roll")
    ann = party.show(visit(size="small"))
    for percent in (115, 130, 150, 200):
        ann("html").evaluate("(page, size) => page.style.fontSize = size", f"{percent}%")
        for language in in_each_language(ann):
            ann.page.evaluate("new Promise(requestAnimationFrame)")
            assert cut_off(ann, ".bar .icon-button") == [], (percent, language)
            for neighbour in (".bowl", ".turn", ".facts"):
                assert overlapped(ann, ".latest > *", by=neighbour) == [], (percent, language)


def test_a_notice_covers_neither_the_menu_button_nor_the_menu(visit, gather):
    party = gather()
    ann = party.show(visit(size="small"), seat=1)
    party.do(0, "make_host", player=party.phones[1].you["player"])
    ann.is_told("host")
    assert overlapped(ann, ".bar button", by=".toast") == []
    ann.tap("Menu")
    party.do(1, "make_host", player=party.host.you["player"])
    expect(ann.button("Game and house rules")).to_have_count(0)
    party.do(0, "make_host", player=party.phones[1].you["player"])
    ann.sees("dialog .toast", "host")
    assert overlapped(ann, ".sheet-head, .sheet-body", by="dialog .toast") == []


@pytest.mark.parametrize(
    ("players", "more"), [(4, ""), (6, "lose=die exact=yes"), (12, "lose=die exact=yes")]
)
def test_every_house_rule_at_once_leaves_the_board_whole(visit, gather, players, more):
    rules = f"reverse=yes open-many=yes max-stake=4 {more}"
    party = gather(NAMES[:players], rules=rules, hints=True)
    party.start()
    party.play("13x2", "15x2 reverse")
    ann = party.show(visit(size="small"))
    for height in (640, 560):
        ann.page.set_viewport_size({"width": 360, "height": height})
        for language in in_each_language(ann):
            covered = overlapped(ann, ".board .chips > *, .peek", by=".action-bar")
            assert covered == [], (height, language)


def test_an_old_television_shows_the_call_the_duels_the_match_and_the_bowl(visit, server, gather):
    party = gather(NAMES[:8], rules="open-many=yes lose=die")
    party.start()
    party.play("9x2", "9x3")
    tv = with_old_styles(visit(), server)
    tv.page.set_viewport_size({"width": 960, "height": 540})
    tv.go(f"/t/{party.code}/tv")
    assert cut_off(tv, ".board > *") == []
    assert tv(".to-beat").bounding_box()["height"] > 540 / 10
    assert not tv.page.evaluate(_HAS_NEW_STYLES)

    party.play("open 2", first=2)
    assert cut_off(tv, ".duels li") == []
    assert cut_off(tv, ".verdict > *, .hand .dice, .standing .dice-left") == []

    party.do(0, "end")
    party.do(0, "configure", game="chuhong", rules="")
    party.start()
    party.play("roll")
    assert cut_off(tv, ".bowl, .latest > *") == []


def test_an_old_phone_has_room_for_zhai_beside_the_house_rules(visit, server, gather):
    party = gather(NAMES[:4], rules="reverse=yes open-many=yes")
    party.start()
    ann = party.show(with_old_styles(visit(size="small"), server))
    assert ann(".picker-tools .segments").bounding_box()["width"] > 360 / 2
    assert cut_off(ann, ".board > *, .call-button") == []
