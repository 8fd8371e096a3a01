"""Looking a throw up, and being told why it paid what it did."""

import pytest
from playwright.sync_api import expect

from tests.browser.tour import SPILLS

pytestmark = pytest.mark.slow

SEARCHES = {
    "節節高": ["4456", "四四五六", "4.4.5.6", "6-5-4-4", "⚃⚃⚄⚅", "４，４，５，６", "jie2 jie2"],
    "女冠子": ["nv guan", "nü guan", "nu guan", "NǙ", "幺二四六", "女道士", "priestess"],
    "素葉兒": ["su ye er", "suyer"],
    "混江龍": ["翻攪", "翻搅"],
}


def test_the_search_takes_dice_and_names_as_people_type_them(ann):
    ann.go("/throws/chuhong")
    search = ann("input[type=search]")
    for name, texts in SEARCHES.items():
        simplified = name.translate(str.maketrans("節葉兒龍", "节叶儿龙"))
        for text in texts:
            search.fill("nothing like it")
            expect(ann(".named li")).to_have_count(0)
            search.fill(text)
            expect(ann(".named .throw-name").filter(has_text=simplified)).to_have_count(1)
            assert ann(".named li").count() <= (2 if text == "NǙ" else 1), text
    search.fill("三")
    expect(ann(".named .throw-name")).to_have_text(["快活三"])


def test_dice_that_fit_the_other_game_lead_there(ann):
    ann.go("/throws/chuhong")("input[type=search]").fill("一二三四五")
    ann.tap_link("Zui Lü has 5 dice")
    expect(ann(".named .throw-name")).to_have_text(["群英入毂"])
    expect(ann("main a.button")).to_have_count(0)
    ann("input[type=search]").fill("4456")
    ann.tap_link("Chu Hong has 4 dice")
    expect(ann(".named .throw-name")).to_have_text(["节节高"])


def test_the_reading_and_the_search_outlast_a_reload_and_back(ann):
    ann.go("/throws/chuhong").switch("The manual")
    ann("input[type=search]").fill("4566")
    ann.sees(".named", "wins 2 stakes")
    ann.page.reload()
    ann.sees(".named", "wins 2 stakes")
    ann.tap_link("Zui Lü")
    expect(ann("input[type=search]")).to_have_value("")
    ann.page.go_back()
    expect(ann.field("The manual")).to_be_checked()
    expect(ann(".named .throw-name")).to_have_text(["皂罗袍"])
    expect(ann.go("/throws/chuhong?reading=nonsense").field("Modern reading")).to_be_checked()


def test_a_contests_sum_is_not_shown_as_a_prize(ann):
    ann.go("/throws/chuhong?search=1246")
    expect(ann(".named-figures b")).to_have_text("depends on the mark")
    ann.sees(".named-figures", "with a sum of 9")


@pytest.mark.parametrize(
    ("rules", "throws", "told"),
    [
        ("manual", ["4136"], "sum 10 sets the mark"),
        ("manual", ["4136", "2255"], "wins 3 stakes · 2 + 1 for answering a mark · throws again"),
        ("manual", ["4136", "4123"], "pays 4 stakes · 3 + 1 for answering a mark"),
        ("manual", ["4136", "4444"], "wins 6 stakes · throws again"),
        ("ante=1", ["4444"], "wins 2 stakes · all that the pot held (the throw is worth 6)"),
        (
            "ante=1",
            ["4556", "4126", "4136"],
            "sum 10 against 9 · wins 1 stake · all that the pot held",
        ),
    ],
)
def test_a_payout_that_is_not_the_usual_one_is_explained(ann, gather, server, rules, throws, told):
    party = gather(game="chuhong", rules=rules)
    party.show(ann).resize("small")
    party.start()
    server.dice.queue("4", "2", *throws)
    party.play(*["roll"] * (2 + len(throws)))
    expect(ann(".commentary")).to_contain_text(told.replace(" · ", "; "))
    expect(ann(".throw-log small, .outcome").get_by_text(told, exact=True).first).to_be_attached()
    assert ann.page.evaluate(SPILLS) == []


def test_da_huas_rules_give_the_lowest_call_and_lead_to_saying_it(ann):
    ann.go("/rules/dahua")
    for words in ("the lowest is three 2s", "十二个四", "说大话", "Shuo Da Hua", "Da Hua Tou"):
        ann.sees(".guide", words)
    ann.tap_link("Say it in Chinese")
    expect(ann(".drill")).to_be_visible()
