"""The way in for newcomers, in each language."""

import pytest
from playwright.sync_api import expect

from shaizhong.notation import read_move

pytestmark = pytest.mark.slow

A_MANDARIN_VOICE = """
    window.spoken = [];
    window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
    speechSynthesis.getVoices = () => [{ lang: "zh-CN" }];
    speechSynthesis.speak = ({ text }) => spoken.push(text);
"""


def test_the_first_game_is_the_standard_example_and_leads_to_a_real_one(ann):
    ann.go("/").tap("Learn to play")
    ann.tap_link("Learn in two minutes")
    ann.tap("Rattle the cup")
    assert ann.dice() == "23555"
    ann.tap("Next")
    ann.call("4x6")
    ann.sees(".teacher", "This time, try 3 fives")
    ann.call("3x5")
    ann.call("4x5")
    ann.open()
    ann.sees(".sum", "3 + 1 = 4")
    ann.sees(".verdict", "Mei loses")
    ann.tap("Next", "Play a bot now")
    ann.sees(".turn", "Your turn")


def test_each_game_has_its_rules_history_sources_and_rulings(ann):
    ann.go("/rules/dahua")
    for game, source in (("Zui Lü", "醉绿图"), ("Chu Hong", "除红谱"), ("Da Hua", "OpenSpiel")):
        ann.tap_link(game)
        ann.sees(".guide", source)
        expect(ann(".guide h2")).to_contain_text(["A round", "Our rulings", "History", "Sources"])


def test_named_throws_are_found_by_name_pinyin_meaning_or_dice(ann):
    search = ann.go("/throws/chuhong").page.get_by_role("searchbox")
    for query in ("滿盆星", "manpen xing", "Bowl full", "1111"):
        search.fill(query)
        expect(ann(".named .throw-name")).to_have_text(["满盆星"])
    ann.sees(".named", "1/1296")
    search.fill("6654")
    ann.sees(".named", "wins 3 stakes")
    ann.switch("The manual")
    ann.sees(".named", "wins 2 stakes")
    ann.tap_link("Zui Lü")
    expect(ann(".named .pinyin")).to_have_count(37)


def test_calls_are_shown_and_spoken_in_chinese_and_drilled_past_ten(ann):
    ann.page.add_init_script(A_MANDARIN_VOICE)
    ann.go("/say").tap("One fewer")
    ann.sees(".any-call", "两个四")
    ann.sees(".any-call", "liǎng gè sì")
    ann.touch(ann(".any-call").get_by_role("button", name="Hear it"))
    assert ann.page.evaluate("spoken") == ["两个四"]

    quantities = []
    for number in range(1, 9):
        ann.sees(".drill", f"Question {number} of 8")
        call = read_move(ann(".drill .said > b").inner_text())
        quantities.append(call.quantity)
        right = f'button:has(b:text-is("{call.quantity}")):has([data-face="{call.face}"])'
        ann.touch(f".drill {right}")
        ann.sees(".drill", "Right:")
        if number < 8:
            ann.tap("Next")
    ann.sees(".drill", "You got 8 of 8")
    assert max(quantities) > 20


@pytest.mark.parametrize(
    ("locale", "language", "words"),
    [
        ("zh-CN", "zh-Hans", "开一桌"),
        ("zh-HK", "zh-Hant", "開一桌"),
        ("fr-FR", "en", "Play with friends"),
    ],
)
def test_the_language_comes_from_the_browser(visit, locale, language, words):
    visitor = visit(locale=locale).go("/")
    visitor.sees(".home", words)
    expect(visitor("html")).to_have_attribute("lang", language)


def test_a_player_hears_calls_switches_language_and_refusals_follow(ann, gather):
    party = gather(["Ann", "小雨"])
    party.start()
    party.play("3x2", "3x5")
    ann.page.add_init_script(A_MANDARIN_VOICE)
    party.show(ann).tap("Menu", "Preferences")
    ann.switch("Show calls in Chinese and pinyin", on=False)
    ann.switch("Speak each call in Chinese")
    ann.page.wait_for_function("() => spoken.includes('三个五')")
    ann.touch(ann.field("繁體中文"))
    ann.sees(".turn", "輪到你了")
    ann.sees(".board", "小雨叫了")
    ann.page.reload()
    ann.tap("打字叫")
    ann("dialog input").fill("三個四")
    ann.tap("叫")
    ann.is_told("最低可以叫：3個6")


def test_the_rule_page_and_the_phrases_have_the_house_rules(ann):
    ann.go("/rules/dudo").sees("[data-section=palifico]", "falls to exactly one die")
    ann.tap_link("Da Hua")
    ann.sees("[data-section=turns]", "few sources, which often copy one another")
    ann.tap_link("Say it in Chinese")
    expect(ann(".phrases").last.locator("b")).to_have_count(4)
    reverse, *others = ann(".phrases").last.locator("b").all_inner_texts()
    assert str(read_move(f"六个三{reverse}")) == "6x3 reverse"
    assert others == ["连开两家", "通杀", "刚好"]


def signs(visitor, within):
    return visitor(f"{within} .hand-sign").evaluate_all("all => all.map(s => s.dataset.sign)")


def test_what_has_no_hand_sign_is_spoken_and_the_call_stays_the_same(ann):
    point = ann.go("/say").finger.aim(ann.button("One more"))
    for _ in range(10):
        ann.finger.tap_at(point)
    ann.touch(".any-call [value=zhai]")
    ann.switch("By hand")
    ann.sees(".any-call .said", "十三个四斋")
    ann.sees(".any-call", "Above ten, say the quantity aloud")
    ann.sees(".any-call", "Say zhai or fei aloud")
    assert signs(ann, ".any-call") == ["four"]
    ann.tap(*["One fewer"] * 3)
    assert signs(ann, ".any-call") == ["fist", "four"]


def test_hand_signs_differ_by_region_and_are_drilled_over_back_and_reload(ann):
    to_six = ["one", "two", "three", "four", "five", "six"]
    taiwan = [*to_six, "ell", "thumb-and-two", "little-down", "cross"]
    ann.go("/say").switch("By hand")
    assert signs(ann, ".signs") == [*to_six, "pinch", "ell", "hook", "fist"]
    ann.tap(*["One more"] * 7)
    expect(ann(".any-call").get_by_role("img", name="A fist")).to_be_visible()
    ann.switch("Taiwan")
    assert signs(ann, ".signs") == taiwan
    assert signs(ann, ".any-call") == ["cross", "four"]

    quantities = set()
    for number in range(1, 9):
        ann.sees(".drill", f"Question {number} of 8")
        asked = signs(ann, ".drill")
        if number == 4:
            ann.page.reload()
            ann.tap_link("Front page")
            ann.back()
            ann.sees(".drill", "Question 4 of 8")
            assert signs(ann, ".drill") == asked
        quantity, face = (taiwan.index(sign) + 1 for sign in asked)
        quantities.add(quantity)
        ann.touch(f'.drill button:has(b:text-is("{quantity}")):has([data-face="{face}"])')
        if number < 8:
            ann.tap("Next")
    ann.sees(".drill", "You got 8 of 8")
    assert quantities >= {6, 7, 8, 9, 10}
