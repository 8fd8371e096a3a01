"""The coach in the page: hints, reviews, puzzles and master's guarantee."""

from contextlib import closing

from playwright.sync_api import expect

from tests.browser.tour import NAMES
from tests.browser.visitor import Party


def walk(visitor, server):
    """Each of the coach's screens, at a duel and at a full table with pi."""
    with closing(Party(server, NAMES[:2], hints=True)) as party:
        party.show(visitor)
        party.start("22346", "15556")
        party.play("3x2", "3x5", "3x6", "4x5")
        expect(visitor(".trail li")).to_have_count(4)
        yield "calling"
        visitor.tap("Hint")
        expect(visitor(".likely-cup")).to_be_visible()
        yield "hint"
        visitor.close_sheet()
        party.play("6x3", "open")
        expect(visitor(".start")).to_be_enabled()
        yield "reveal"
        visitor.tap("Why did I lose?")
        expect(visitor(".judged[open] .likely-cup")).to_be_visible()
        yield "review"
        visitor.tap("The evening's costliest moves")
        expect(visitor(".facts")).to_be_visible()
        yield "evening"
    with closing(Party(server, NAMES, rules="shenzhen", hints=True)) as party:
        party.show(visitor)
        party.start(*["13446", "22556", "11236"] * 4)
        party.play(*(f"{18 + seat}x4" for seat in range(12)), "pi")
        visitor.tap("Menu")
        visitor.close_sheet()
        yield "table-calling"
        party.do(11, "move", move="open")
        visitor("button:has-text('Why'), button:has-text('Review')").click()
        visitor(".judged summary").last.click()
        expect(visitor(".judged[open] .likely-cup").last).to_be_visible()
        yield "table-review"
