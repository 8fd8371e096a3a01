"""What must hold on every screen."""

from functools import cache, partial
from importlib.resources import files

import pytest
from playwright.sync_api import expect

from shaizhong._messages import LANGUAGES
from tests.browser import tour
from tests.browser.test_chinese import LOCALES, latin

pytestmark = pytest.mark.slow

_SERIOUS = """async () => {
    const lesser = axe._audit.rules.filter(({ impact }) => ["minor", "moderate"].includes(impact));
    const rules = Object.fromEntries(lesser.map(({ id }) => [id, { enabled: false }]));
    const { violations } = await axe.run({ rules, resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
}"""


@cache
def axe_source():
    return files("axe_playwright_python").joinpath("axe.min.js").read_text(encoding="utf-8")


def serious_violations(visitor):
    if not visitor.page.evaluate("'axe' in window"):
        visitor.page.evaluate(axe_source())
    return visitor.page.evaluate(_SERIOUS)


WALKS = {"away_from_tables": tour.away_from_tables, "exploring": tour.exploring} | {
    walk.__name__: partial(walk, players=12) for walk in tour.AT_TABLES
}


@pytest.mark.parametrize("walk", WALKS)
def test_every_screen_fits_satisfies_axe_and_is_translated(visit, server, walk):
    visitor, found = visit(size="small"), []
    for screen in WALKS[walk](visitor, server):
        found += [(screen, fault) for fault in serious_violations(visitor)]
        for language in reversed(LANGUAGES):
            visitor.switch_language(language)
            found += [(screen, language, box) for box in visitor.page.evaluate(tour.SPILLS)]
            if language in LOCALES:
                # The tour acts in English, so its announcements are. Other tests hear Chinese ones.
                english = latin(visitor, ".notices", ".visually-hidden[aria-live]")
                found += [(screen, language, text) for text in english]
    assert found == []


def test_the_light_colours_satisfy_axe_and_axe_can_object(ann, gather):
    party = gather()
    party.start()
    party.play("3x2", "3x3")
    party.show(ann).tap("Menu", "Preferences")
    ann.switch("Light colours")
    assert serious_violations(ann) == []
    ann.close_sheet()
    assert serious_violations(ann) == []
    ann.open()
    expect(ann(".verdict")).to_be_visible()
    assert serious_violations(ann) == []

    ann(".start").evaluate("button => button.replaceChildren()")
    ann(".verdict h2").evaluate("heading => (heading.style.opacity = 0.1)")
    broken_rules = {fault.split(":")[0] for fault in serious_violations(ann)}
    assert broken_rules == {"button-name", "color-contrast"}


def test_the_offline_banner_satisfies_axe(ann, gather):
    gather().show(ann).context.set_offline(True)
    ann.sees(".banner", "No connection")
    assert serious_violations(ann) == []


def test_the_first_load_is_small_guarded_and_all_our_own(visit, server):
    ann = visit(new=True)
    server.dice.queue("13356", "22222")  # a bot that opened would take the call off the screen
    responses = []
    ann.page.on("response", lambda response: responses.append(response))
    ann.go("/").tap("Play a bot now")
    ann.call("3x2")
    expect(ann(".trail bdi")).to_have_text(["Player", "Novice"])
    ann.sees(".saying", "gè")

    assert ann.page.evaluate("isSecureContext") is False
    assert all(response.url.startswith(f"{ann.origin}/") for response in responses)
    sizes = [response.request.sizes() for response in responses]
    on_the_wire = sum(size["responseBodySize"] + size["responseHeadersSize"] for size in sizes)
    print(f"The first load is {on_the_wire / 1000:.0f} KB in {len(sizes)} responses.")
    assert 20_000 < on_the_wire < 150_000

    policy = responses[0].headers["content-security-policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy
    with ann.page.expect_console_message(lambda message: "Content Security" in message.text):
        ann("body").evaluate("""body => body.append(
            Object.assign(document.createElement("script"), { text: "window.ran = true" }))""")
    assert ann.page.evaluate("window.ran") is None
    ann.faults.pop()
