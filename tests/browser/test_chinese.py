"""No Latin words on Chinese screens, whether they are seen or only heard."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import tour

pytestmark = pytest.mark.slow

LOCALES = {"zh-Hans": "zh-CN", "zh-Hant": "zh-TW"}
#: Pinyin, citations, and the language switch, which names each language in itself.
_MAY_BE_LATIN = "[lang=zh-Latn], [data-section=sources], label:has(input[value=en]), [value=en]"
_ADDRESSES_AND_CODES = (r"\S+://\S+", r"\S+:\d+\S*", r"\b[A-Z\d]{3,}\b")
#: Names that Chinese writes in Latin letters too, and the search's example of typing pinyin.
_AS_THEY_ARE = ("Shaizhong", "OpenSpiel", "Python", "Perudo", "QR Code", "Wi-Fi", "man pen xing")
_ALLOWED = re.compile("|".join([*_ADDRESSES_AND_CODES, *_AS_THEY_ARE, *tour.NAMES]))
_TEXTS = """(skipped) => {
    const spoken = ["aria-label", "aria-valuetext", "title", "alt", "placeholder"];
    const elements = [...document.body.querySelectorAll(":not(script, noscript, style)")];
    const texts = elements.filter((element) => !element.closest(skipped)).flatMap((element) => [
        ...[...element.childNodes].filter((node) => node instanceof Text).map((node) => node.data),
        ...spoken.map((name) => element.getAttribute(name) ?? ""),
    ]);
    return [...new Set([document.title, ...texts])];
}"""
_TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
_COMPILING = {"timeout": 600_000}


def latin(visitor, *also_skipped):
    visitor.page.evaluate(_TWO_FRAMES)
    texts = visitor.page.evaluate(_TEXTS, ", ".join([_MAY_BE_LATIN, *also_skipped]))
    return {text for text in texts if re.search("[A-Za-z]{2}", _ALLOWED.sub("", text))}


@pytest.fixture(params=LOCALES)
def reader(request, visit):
    return visit(locale=LOCALES[request.param])


def test_a_latin_word_would_be_found(reader):
    expect(reader.go("/rules/zuilu")(".guide")).to_be_visible()
    assert latin(reader) == set()
    reader(".lead").evaluate("lead => { lead.append('Novice'); lead.ariaLabel = '共 3 turns' }")
    assert latin(reader) == {"Novice", "共 3 turns"}


def test_bots_sit_down_under_chinese_names(reader, gather):
    gather(["阿强"], bots=["novice", "novice", "master"]).show(reader).sees("body", "高手")
    assert latin(reader) == set()


def test_what_a_round_announces(reader, gather):
    party = gather(["阿强", "小雨"])
    party.show(reader)
    party.start()
    for seat, (move, said) in enumerate((("5x1", "5[个個]1"), ("open", "[输輸]"))):
        party.do(seat, "move", move=move)
        reader.sees(".commentary", re.compile(said))
        assert latin(reader) == set()
        assert not re.search("1[斋齋]", reader("body").text_content())


def test_what_a_named_throw_announces(reader, gather, server):
    party = gather(["阿强", "小雨"], game="chuhong")
    party.show(reader)
    party.start()
    server.dice.queue("4", "2", "1145")
    party.play("roll", "roll", "roll")
    reader.sees(".commentary", "白色的七")
    reader.sees(".latest", "白色的七")
    assert latin(reader) == set()


@pytest.mark.parametrize(
    ("game", "label", "value", "told"),
    [
        ("zuilu", "每人轮数", "0", "“每人轮数”不能是“0”，只能是 1 到 100 的整数"),
        ("zuilu", "每人轮数", "101", "100 "),
        ("chuhong", "入池帖数", "0", "“入池帖数”不能是“0”"),
    ],
)
def test_a_refused_setting_is_named_as_its_field_is(visit, gather, game, label, value, told):
    reader = gather(["阿强", "小雨"], game=game).show(visit(locale="zh-CN"))
    reader.tap("菜单", "玩法与规则")
    reader.field(label).fill(value)
    reader.page.keyboard.press("Enter")
    reader.is_told(told)
    assert latin(reader) == set()


def test_a_refusal_names_presets_and_values_in_chinese(visit):
    reader = visit(locale="zh-CN")
    expect(reader.go("/")("main")).to_be_visible()
    told = reader.page.evaluate(
        """async () => {
            const words = await import(new URL("lib/i18n.js", document.scripts[0].src));
            const ask = (rules) => fetch(`/static/data/throws/dahua/${rules}.json`);
            const told = async (rules) => words.refusalText(await (await ask(rules)).json());
            return Promise.all(["dice=1", "club dice=3", "北京"].map(told));
        }"""
    )
    assert "“起叫：不限”" in told[0]
    assert "“顺子：可以重摇”" in told[1]
    assert "标准、夜店、台湾" in told[2]


def test_the_coach(visit, gather):
    reader = visit(locale="zh-CN")
    expect(reader.go("/puzzles/dahua/1")(".puzzle")).to_be_visible(**_COMPILING)
    reader.touch(reader(".puzzle [data-move]").first)
    reader.touch(".figures summary")
    reader.touch(".progress summary")
    expect(reader(".likely-cup")).to_be_visible()
    assert latin(reader) == set()

    party = gather(["阿强", "小雨"])
    party.start("33345", "12256")
    party.play("9x6", "open")
    party.show(reader).tap(re.compile("为什么"))
    expect(reader(".judged[open]")).to_be_visible(**_COMPILING)
    assert latin(reader) == set()
