"""Choosing house rules, keeping them under a name, and passing them on."""

import random
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from shaizhong.errors import BadRules
from shaizhong.games import ChuHongRules, DaHuaRules
from tests.mixes import random_rules

pytestmark = pytest.mark.slow

NAME = "<b>周五</b> & co+"
_IS_WHOLE = "(text) => [text, text.parentNode].every((box) => box.scrollWidth <= box.clientWidth)"
_EVERY_CHANGE = """async ([starts, changes]) => {
    const module = new URL("rules/options.js", document.scripts[0].src);
    const { withChange, written } = await import(module);
    const layout = await (await fetch("/static/data/sheet/dahua.json")).json();
    return starts.flatMap((start) =>
        changes.map((change) => written(withChange(layout, start, ...change)).join(" ")),
    );
}"""


def plays(party, rules):
    party.until(lambda table: table["settings"]["rules"] == rules)


def refusal(text):
    try:
        DaHuaRules.parse(text)
    except BadRules as error:
        return error.code
    return None


def test_no_change_of_one_option_is_a_dead_end_or_changes_more_than_it_must(ann):
    rng = random.Random(1)
    mixes = [*map(DaHuaRules.parse, DaHuaRules.PRESETS), *(random_rules(rng)[0] for _ in range(20))]
    starts = [rules.options() | {"opening": "any"} for rules in mixes]
    changes = [(name, str(value)) for name in starts[0] for value in DaHuaRules.choices(name)]
    results = iter(ann.go("/").page.evaluate(_EVERY_CHANGE, [starts, changes]))
    for start in starts:
        for option, value in changes:
            result = next(results)
            asked = " ".join(map("=".join, (start | {option: value}).items()))
            assert f"{option}={value}" in result.split()
            # Too few dice for an opening minimum is refused, with its remedy.
            assert refusal(result) in (None, "no_first_call"), result
            assert result == asked or refusal(asked), asked


def test_options_come_with_what_they_need_and_guests_read_what_differs(visit, ann, gather):
    party = gather(rules="open-many=yes fei=double")
    bo = party.show(visit(), 1)
    bo.tap("House rules")
    expect(bo(".differences li")).to_contain_text(["at least double", "opened at once"])

    party.show(ann).tap("Menu", "Game and house rules")
    for fold in ("Change single options", "Losing, and who starts"):
        ann.unfold(fold)
    expect(ann.field("Palifico")).to_have_count(0)
    ann.field("The loser").select_option("die")
    ann.field("Palifico").select_option("yes")
    ann.sees(".also-changed", "1s rank: Worth double, 1s are wild: Always, Opening several: Off")
    expect(ann(".option-group").filter(has_text="Zhai and fei")).to_have_count(0)
    expect(bo(".differences li")).to_contain_text(
        ["gives up a die", "falls to one die", "count in every call", "half the quantity"]
    )
    expect(bo(".differences li")).to_have_count(4)

    ann.field("The loser").select_option("stake")
    ann.sees(".also-changed", "Palifico: Off")
    ann.field("House rules").select_option("dahua")
    bo.sees(".differences", "The usual game")
    expect(ann(".also-changed")).to_have_count(0)


def test_in_a_match_a_change_waits_and_both_sheets_say_so(visit, ann, gather):
    party = gather(rules="dudo")
    party.start("22334", "22334")
    party.show(ann).tap("Menu", "Game and house rules")
    ann.sees("dialog", "waits for the next match")
    turn_to(ann, party, "dahua", "Da Hua")
    ann.field("House rules").select_option("club")
    plays(party, "club")
    party.play("9x6", "open")
    bo = party.show(visit(), 1)
    bo.tap("House rules")
    bo.sees("dialog .display", "Perudo")
    bo.sees("dialog .banner", "From the next match: Da Hua · Nightclub")
    ann.sees("dialog", "waits for the next match")


def keep_as(visitor, name):
    visitor.field("A name for these rules").fill(name)
    visitor.tap("Keep")


def test_rules_are_kept_used_replaced_renamed_and_forgotten(ann, gather):
    party = gather(rules="club reverse=yes")
    party.show(ann).tap("Menu", "Game and house rules", "Keep or share rules")
    keep_as(ann, "x" * 25)
    ann.is_told("at most 24 characters")
    ann.field("A name for these rules").fill(NAME)
    point = ann.finger.aim(ann.button("Keep"))
    ann.finger.tap_at(point, ann.finger.tap_at(point) + 0.15)
    expect(ann(".kept b")).to_have_text([NAME])
    ann.back()
    expect(ann("select option:checked").first).to_have_text(NAME)

    party = gather(game="zuilu")
    party.show(ann).tap("Menu", "Game and house rules", "Keep or share rules", "Use")
    plays(party, "club reverse=yes")
    ann.switch("Perudo")
    ann.sees(".differences", "gives up a die")
    ann.tap("Keep or share rules")
    keep_as(ann, NAME)
    ann.tap("Cancel")
    ann.sees(".kept", "Nightclub")
    ann.tap("Keep", "Replace")
    expect(ann(".kept small")).to_have_text(["Perudo"])

    ann.go("/new").tap("Your kept rules", "Rename")
    ann.field("A name for these rules").fill("Sunday")
    ann.tap("Rename")
    expect(ann(".kept b")).to_have_text(["Sunday"])
    ann.tap("Use")
    ann.sees(".shared-name", "Sunday")
    ann.back()
    ann.tap("Your kept rules", "Forget", "Forget")
    expect(ann(".kept li")).to_have_count(0)
    ann.page.reload()
    expect(ann(".cards")).to_be_visible()
    expect(ann.button("Your kept rules")).to_have_count(0)


def test_a_link_shows_the_rules_and_starts_a_table_with_them(visit, ann, gather):
    party = gather(rules="opening=players+2 reverse=yes")
    party.show(ann).tap("Menu", "Game and house rules", "Keep or share rules")
    ann.field("A name for these rules").fill(NAME)
    ann.tap("Share")
    ann.page.wait_for_function("() => document.querySelector('.sharing .qr')?.naturalWidth")
    bo = visit().go(ann(".sharing .link").inner_text().removeprefix(ann.origin))
    expect(bo(".shared-name h2")).to_have_text(NAME)
    expect(bo(".differences li")).to_contain_text(["two more than", "turn play round"])
    bo.tap("Keep these rules")
    bo.page.reload()
    expect(bo.button("Kept")).to_be_disabled()
    bo.field("Your name").fill("Bo")
    bo.tap("Start a table with these rules")
    bo.sees(".lobby", "Standard, with 2 changes")
    bo.tap("House rules")
    expect(bo(".differences li")).to_contain_text(["two more than", "turn play round"])


def test_a_bad_link_says_what_is_wrong(ann):
    ann.page.add_init_script("""localStorage["shaizhong.kept-rules"] = '[null, {"name": 1}]'""")
    for fields, told in (
        ({"rules": "dudo"}, "Part of the link is missing"),
        ({"rules": "<img/src=x>", "name": "A"}, "no option “<img/src”"),
        ({"rules": "exact=yes", "name": "A"}, "“Exact calls: On” needs “The loser: Gives"),
        ({"rules": "dudo", "name": "A" * 20_000}, "longer than the limit"),
    ):
        ann.go(f"/house?{urlencode({'game': 'dahua'} | fields)}").sees(".failed", told)
    ann.tap_link("Play with friends")
    expect(ann(".cards")).to_be_visible()
    expect(ann.button("Your kept rules")).to_have_count(0)


def turn_to(visitor, party, game, name):
    visitor.touch(visitor("dialog .segments label").filter(has_text=name))
    party.until(lambda table: table["settings"]["game"] == game)
    expect(visitor("dialog .segments input:checked")).to_have_value(game)


def type_in(visitor, label, text):
    visitor.touch(visitor.field(label))
    visitor.field(label).fill(text)
    visitor.field(label).press("Enter")


def test_each_game_gets_its_rules_back_at_the_same_table(visit, ann, gather):
    party = gather(rules="guangdong")
    bo = party.show(visit(), 1)
    bo.sees(".lobby", "Guangdong")
    party.show(ann).tap("Menu", "Game and house rules")
    turn_to(ann, party, "chuhong", "Chu Hong")
    party.do(0, "configure", rules="manual ante=3 turns=4")
    expect(ann.field("Ante")).to_have_value("3")
    turn_to(ann, party, "dahua", "Da Hua")
    assert party.host.table["settings"]["rules"] == "guangdong"
    party.show(ann).tap("Menu", "Game and house rules")  # a fresh load of the page
    turn_to(ann, party, "chuhong", "Chu Hong")
    assert party.host.table["settings"]["rules"] == "manual ante=3 turns=4"

    party.do(0, "make_host", player=2)
    bo.tap("Menu", "Game and house rules")
    turn_to(bo, party, "dahua", "Da Hua")
    assert party.host.table["settings"]["rules"] == "guangdong"

    other = gather(game="zuilu")
    other.show(ann).tap("Menu", "Game and house rules")
    turn_to(ann, other, "dahua", "Da Hua")
    assert other.host.table["settings"]["rules"] == "dahua"


def test_a_number_field_says_what_it_takes(ann, gather):
    party = gather(game="chuhong")
    party.show(ann).tap("Menu", "Game and house rules")
    for label, text, told in (
        ("Turns each", "3 4", "takes one whole number, such as 10"),
        ("Ante", "1000000000", "from 1 to 500."),
        ("Ante", "3;turns", "“Ante” takes one whole number"),
    ):
        type_in(ann, label, text)
        ann.is_told(told)
        expect(ann.field(label)).to_have_value("10")
    type_in(ann, "Ante", "５００")
    plays(party, "modern ante=500")
    link = urlencode({"game": "chuhong", "rules": "ante=501", "name": "A"})
    ann.go(f"/house?{link}").sees(".failed", "from 1 to 500.")


def test_the_largest_pot_and_the_most_turns_fit_a_small_phone(ann, gather):
    ante = ChuHongRules.choices("ante")[-1]
    party = gather([f"P{n}" for n in range(12)], game="chuhong", rules=f"ante={ante} turns=100")
    party.start()
    party.do(0, "throw_for_order")
    ann.page.set_viewport_size({"width": 360, "height": 640})
    party.show(ann)
    for figure in (str(12 * ante), "1/100"):
        shown = ann.page.get_by_text(figure, exact=True)
        expect(shown).to_be_visible()
        assert shown.evaluate(_IS_WHOLE), figure
