"""The coach in the page: hints, reviews, puzzles and master's guarantee."""

import math
import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from shaizhong._messages import LANGUAGES
from shaizhong.coach import puzzle
from shaizhong.solver import find_book
from tests.browser.test_screens import serious_violations
from tests.browser.tour import NAMES, SPILLS
from tests.browser.visitor import Party
from tests.support.server import side_process

pytestmark = pytest.mark.slow

# The coach's workers may have to compile first.
COMPILING = {"timeout": 600_000}
# The page's pauses between askings become short.
HURRY = "() => { const set = setTimeout; setTimeout = (f, ms) => set(f, ms === 1000 ? 20 : ms) }"


def seed_of(visitor):
    return int(re.search(r"/puzzles/\w+/(\d+)", visitor.page.url)[1])


def test_lose_to_master_ask_why_and_try_a_puzzle(ann, server):
    fetched = []
    ann.page.on("request", lambda request: fetched.append(request.url))
    server.dice.queue("33345", "12256")
    ann.go("/").choose_bot("master")
    ann.tap("Play a bot now")
    ann.call("9x6")
    ann.sees(".verdict", "You lose")
    most = math.ceil(5000 + 5000 * find_book("").guarantee.exploitability) / 100
    ann.sees(".guarantee", f"more than {most:.2f}% of rounds")
    assert {url.rpartition("/")[2] for url in fetched if "coach" in url} == {"table-controls.js"}

    ann.tap("Why did I lose?")
    expect(ann(".judged[open] .headline")).to_be_visible(**COMPILING)
    ann.sees(".lesson", "Your costliest move was “9 sixes”. Each extra die makes your call easier")
    ann.unfold("The figures")
    expect(ann(".judged[open] [data-source=book]")).to_be_visible()
    ann.sees(".judged[open] [data-move='9x6']", "With none in hand, 9 sixes cannot be true.")
    ann.sees(".judged:last-child", "Good")

    ann.touch(ann("dialog").get_by_role("link", name="Puzzles"))
    expect(ann(".puzzle")).to_be_visible(**COMPILING)
    first = puzzle(seed=seed_of(ann))
    expect(ann(".puzzle button")).to_have_count(len(first.choices))
    expect(ann(".option")).to_have_count(0)
    ann.touch(f".puzzle [data-move='{first.answer}']")
    ann.sees(".puzzle h2", "Right")
    expect(ann(".likely-cup li")).to_have_count(6)

    ann.tap("Next puzzle")
    ann.sees(".puzzle h2", "Which is best?")
    second = puzzle(seed=seed_of(ann))
    wrong = next(move for move in second.choices if move != second.answer)
    ann.touch(f".puzzle [data-move='{wrong}']")
    ann.sees(f".option[data-move='{wrong}']", "your choice")
    ann.sees("main", "1 of 2 right")
    # The server ran as it ships: the bot and the coach each had a process of their own.
    assert side_process(server, "bots") != side_process(server, "coach")


def test_a_duels_hint_shows_no_figure_until_it_is_final(ann, gather):
    party = gather(NAMES[:2], hints=True)
    party.start("13356", "22446")
    early = {"pending": True, "progress": None}
    party.show(ann).page.route("**/hint", lambda route: route.fulfill(json=early))
    ann.tap("Hint")
    ann.sees("dialog", "Working it out")
    expect(ann(".option")).to_have_count(0)
    ann.page.unroute_all(behavior="wait")
    expect(ann("[data-source=book]")).to_be_attached(**COMPILING)


def test_a_long_review_shows_its_progress_and_never_gives_up(ann, gather):
    party, asked = gather(NAMES[:3]), []
    party.start("22346", "15556", "33445")
    party.play("14x5", "open")

    def solving(route):
        asked.append(route)
        route.fulfill(json={"pending": True, "progress": {"done": len(asked), "total": 99}})

    party.show(ann).page.route("**/review/1", solving, times=70)
    ann.page.evaluate(HURRY)
    ann.tap("Why did I lose?")
    expect(ann("dialog [role=status]")).to_contain_text(re.compile(r"\d+ of 99 positions solved"))
    expect(ann(".judged").first).to_be_visible(timeout=60_000)
    assert len(asked) == 70


def test_a_busy_server_is_asked_again_before_anybody_is_told(ann, gather):
    party = gather(NAMES[:3], hints=True)
    party.start()
    busy = {"status": 503, "json": {"type": "error", "code": "busy", "fields": {}}}
    party.show(ann).page.route("**/hint", lambda route: route.fulfill(**busy), times=1)
    ann.tap("Hint")
    expect(ann(".headline")).to_be_visible(**COMPILING)


def test_everybody_sees_the_host_turn_hints_on(visit, gather):
    party = gather(NAMES[:3])
    party.start(*["33456"] * 3)
    party.play("4x2")
    host, guest = party.show(visit()), party.show(visit(), 1)
    guest.sees(".turn", "Your turn")
    expect(guest.button("Hint")).to_have_count(0)
    host.tap("Menu", "Game and house rules")
    host.touch(host("dialog").get_by_label("Hints for everybody"))
    party.until(lambda table: table["settings"]["hints"])
    party.play("open", first=1)
    party.start()
    party.play("4x2")
    guest.sees(".board", "Hints on")
    guest.tap("Hint")
    guest.sees(".likely-cup", "Mei called 2s once")
    party.do(2, "move", move="open")
    guest.sees("dialog", "You have no move to make now.")


def test_a_full_tables_hint_is_an_estimate_and_its_mistakes_become_puzzles(ann, gather):
    party = gather(NAMES[:3], hints=True)
    party.start("22346", "15556", "33445")
    party.show(ann).tap("Hint")
    expect(ann("dialog .headline")).to_have_text(re.compile(r"^[^%]+: [^%]+\.$"))
    expect(ann(".option").first).to_be_hidden()
    ann.unfold("The figures")
    expect(ann(".option").first).to_be_visible()
    ann.sees("[data-source=estimate]", "An estimate.")
    expect(ann(".option-win").first).to_have_text(re.compile(r"^\D+\d+%$"))
    party.play("14x5", "open")
    ann.close_sheet()
    ann.tap("Why did I lose?")
    ann.tap_link("Practise your mistakes")
    ann.sees("main", "Puzzle 1 of 1, from round 1")
    ann.touch(".puzzle [data-move='14x5']")
    ann.sees("main", "At the table you chose 14 fives.")
    ann.page.reload()
    ann.sees("main", "0 of 1 right")
    ann.tap("Start again")
    ann.sees(".puzzle h2", "Which is best?")


def test_the_coach_explains_a_reversal_and_opening_several_in_a_match(ann, gather):
    party = gather(NAMES[:3], rules="lose=die exact=yes reverse=yes open-many=yes", hints=True)
    party.start("22346", "15556", "33445")
    party.play("4x2", "4x5")
    party.show(ann).tap("Hint")
    ann.sees(".option[data-move=exact]", "Your cup is full")
    ann.sees("dialog", "Value weighs the whole match")
    ann.close_sheet()
    party.play("9x3 reverse", first=2)
    party.play("10x3", first=1)
    party.play("open 2")
    party.show(ann, 2).tap("Why did I lose?")
    ann.sees(".judged[open] [data-move='9x3 reverse']", "sends the turn back to the last caller")
    ann.touch(ann(".judged > summary").last)
    ann.sees(".option[data-move='open 2']", "The one before, 9 threes, is")
    ann.tap_link("Practise your mistakes")
    ann.sees(".puzzle", "Dice in each cup")


def test_puzzles_keep_their_table_and_house_rules(ann):
    ann.go("/puzzles?players=4&rules=club+max-stake%3D2")
    expect(ann(".puzzle")).to_contain_text("4 players", **COMPILING)
    ann.field("Players").select_option("3")
    expect(ann(".puzzle")).to_contain_text("3 players", **COMPILING)
    seed = int(re.search(r"/puzzles/club/(\d+)\?", ann.page.url)[1])
    ann.touch(f".puzzle [data-move='{puzzle('club max-stake=2', seed=seed, players=3).answer}']")
    ann.sees(".puzzle h2", "Right")


def test_master_claims_no_guarantee_at_a_larger_table(ann, gather):
    gather(["Ann"], bots=["master", "odds"]).show(ann).tap("House rules")
    expect(ann(".guarantee")).to_have_text(re.compile("has no guarantee here"))


def test_masters_guarantee_in_a_match_is_for_the_whole_match(ann, gather):
    gather(["Ann"], bots=["master"], rules="dudo").show(ann)
    ann.sees(".guarantee", "more than 51.00% of whole matches")


def test_the_coachs_screens_fit_and_satisfy_axe(visit, server):
    visitor, found = visit(size="small"), []
    for screen in walk(visitor, server):
        if screen in ("hint", "review", "evening", "answer"):
            found += [(screen, fault) for fault in serious_violations(visitor)]
        for language in reversed(LANGUAGES):
            visitor.switch_language(language)
            found += [(screen, language, box) for box in visitor.page.evaluate(SPILLS)]
    assert found == []


def walk(visitor, server):
    """Each of the coach's screens, at a duel and at a full table with pi."""
    with closing(Party(server, NAMES[:2], hints=True)) as party:
        party.show(visitor)
        party.start("22346", "15556")
        party.play("3x2", "3x5", "3x6", "4x5")
        expect(visitor(".trail li")).to_have_count(4)
        yield "calling"
        visitor.tap("Hint")
        expect(visitor(".headline")).to_be_visible(**COMPILING)
        visitor.unfold("The figures")
        expect(visitor(".likely-cup")).to_be_visible()
        yield "hint"
        visitor.close_sheet()
        party.play("6x3", "open")
        expect(visitor(".start")).to_be_enabled()
        yield "reveal"
        visitor.tap("Why did I lose?")
        visitor.unfold("The figures")
        expect(visitor(".judged[open] .likely-cup")).to_be_visible()
        yield "review"
        visitor.tap("Review the evening")
        expect(visitor(".facts")).to_be_visible()
        yield "evening"
    with closing(Party(server, NAMES, rules="shenzhen", hints=True)) as party:
        party.show(visitor)
        party.start(*["13446", "22556", "11236"] * 4)
        party.play(*(f"{18 + seat}x4" for seat in range(12)), "pi")
        visitor.sees(".board", "Stake")
        yield "table-calling"
        party.do(11, "move", move="open")
        visitor.touch("button:has-text('Why'), button:has-text('Review')")
        visitor.touch(visitor(".judged > summary").last)
        visitor.touch(".judged:last-child .figures summary")
        expect(visitor(".judged[open] .likely-cup").last).to_be_visible()
        yield "table-review"
    expect(visitor.go("/puzzles/dahua/1")(".puzzle")).to_be_visible(**COMPILING)
    yield "puzzle"
    visitor.touch(visitor(".puzzle button").first)
    visitor.unfold("The figures")
    visitor.unfold("Your progress")
    yield "answer"
