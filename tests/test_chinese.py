"""Chinese readers get Chinese, with one term for each thing."""

import json
import re
from pathlib import Path

import click
import pytest

from shaizhong import _messages
from shaizhong._cli import cli
from shaizhong._server.page.files import content
from shaizhong.errors import BadRules, IllegalMove
from shaizhong.games import DaHua, parse_rules
from shaizhong.notation import play, replay
from shaizhong.odds import throw_chances
from tests.support.terminal import complaint, printed

ROOT = Path(__file__).parents[1]
CHINESE = ("zh-Hans", "zh-Hant")
TEXTS = [
    (part, key, language, texts[language])
    for part in _messages.part_names()
    for key, texts in _messages.part(part).items()
    for language in CHINESE
]
#: The term in use, and those that it replaced.
TERMS = {
    "策略库": "定式",
    "帖池": "公池",
    "采名": "名目 名色 採名",
    "叫法": "叫数 叫數 招法 出招 好招 一招",
    "手里一个都没有": "没有算数的 沒有算數的",
    "叫过一次5": "叫了{times",
}
#: Names that Chinese writes in Latin letters too.
PROPER_NAMES = {"openspiel", "python", "qr", "code", "wi-fi", "numba", "intel", "mac", "perudo"}
PINYIN_EXAMPLE = "man pen xing"
#: What only programmers and people at a terminal meet: formats, keys, and words to type.
TECHNICAL = {
    *("shaizhong", "json", "sqlite", "postgresql", "utf", "mb", "gb", "ctrl-c", "enter", "help"),
    *("format", "game", "players", "rolls", "void", "spoken", "line", "hello", "module", "class"),
    *("dice-left", "palifico-round"),
}


def latin_words(text):
    without_fields = re.sub(r"\{\w+(:\w+)?\}", " ", text)
    return set(re.findall(r"[a-z]{2,}(?:[-_][a-z]+)*", without_fields.lower()))


def words_to_type():
    """The commands and flags, the names that the docs show, and the presets, options and values."""
    context = click.Context(cli)
    commands = [cli.resolve_command(context, [name])[1] for name in cli.list_commands(context)]
    flags = [flag for command in commands for each in command.params for flag in each.opts]
    typed = " ".join(["shaizhong", *cli.list_commands(context), *flags])
    pages = (ROOT / "docs" / f"{page}.md" for page in ("library", "bots", "research"))
    shown = re.findall(r"(?<!`)`([^`\n]+)`", " ".join(page.read_text("utf-8") for page in pages))
    return latin_words(" ".join([typed, *shown])) | latin_words(content("data/setup.json").decode())


def test_the_pages_messages_have_no_latin_words():
    on_page = ("page", "options")
    found = {
        (key, word)
        for part, key, _, text in TEXTS
        if part.startswith(on_page) and not key.endswith(".sources")  # citations stay as they are
        for word in latin_words(text.replace(PINYIN_EXAMPLE, "")) - PROPER_NAMES
    }
    assert found == set()


def test_other_messages_have_latin_only_for_what_is_typed():
    allowed = words_to_type() | TECHNICAL | PROPER_NAMES
    found = {
        (key, word)
        for part, key, _, text in TEXTS
        if not part.startswith(("page", "help", "hosting"))
        for word in latin_words(text) - allowed
    }
    assert found == set()


def test_no_dropped_term_comes_back():
    texts = [(key, text) for _, key, _, text in TEXTS]
    texts.append(("README.zh.md", (ROOT / "README.zh.md").read_text("utf-8")))
    found = {
        f"{key}: {term}, not {dropped}"
        for key, text in texts
        for term, others in TERMS.items()
        for dropped in others.split()
        if dropped in text
    }
    assert found == set()


@pytest.mark.parametrize(("game", "count"), [("zuilu", 37), ("chuhong", 49)])
def test_every_named_throw_is_glossed_in_both_scripts(game, count):
    names = {throw.name for throw in throw_chances(parse_rules(game))} - {None}
    assert len({name.gloss_simplified for name in names}) == count
    for name in names:
        assert re.fullmatch("[\u4e00-\u9fff，]+", name.gloss_simplified + name.gloss_traditional)
        assert len(name.gloss_simplified) == len(name.gloss_traditional)


def test_the_terminal_glosses_in_the_readers_script():
    assert "“白色的七点”（存疑）" in printed("score", "除红", "1145", "--lang", "zh-Hans")
    assert "「翻攪江水的龍」" in printed("score", "除紅", "6666", "--lang", "zh-Hant")


@pytest.mark.parametrize("language", CHINESE)
def test_every_preset_is_read_by_the_name_that_screens_give_it(language):
    for game, offer in json.loads(content("data/setup.json"))["games"].items():
        for preset in offer["presets"]:
            name = _messages.text(f"preset.{preset}", language)
            assert parse_rules(game, name) == parse_rules(game, preset)


@pytest.mark.parametrize(
    ("game", "text", "means"),
    [
        ("dahua", "深圳", "shenzhen"),
        ("dahua", "廣東規則", "guangdong"),
        ("dahua", "臺灣玩法，max-stake=2", "taiwan max-stake=2"),
        ("dahua", "Nightclub", "club"),
        ("chuhong", "原谱 ante=3", "manual ante=3"),
        ("zuilu", "醉綠", "zuilu"),
    ],
)
def test_a_record_may_name_its_preset_in_chinese(game, text, means):
    record = replay(f"游戏：{game}\n规则：{text}\n玩家：甲、乙").record
    assert str(record.rounds[0].rules) == means


@pytest.mark.parametrize("text", ["原谱", "规则", "北京"])
def test_a_name_that_is_none_of_this_games_presets_is_refused(text):
    with pytest.raises(BadRules) as caught:
        parse_rules("dahua", text)
    assert f"“{text}”这套规则。可选：标准、夜店、台湾" in caught.value.message("zh-Hans")


@pytest.mark.parametrize(
    ("game", "rules", "words"),
    [
        ("zuilu", "turns=0", "“每人轮数（turns）”不能是“0”"),
        ("dahua", "夜店 dice=3", "“顺子：可以重摇（straight=reshake）”要求"),
        ("dahua", "dice=1", "“起叫：不限（opening=any）”"),
    ],
)
def test_the_terminal_names_an_option_and_says_what_to_type(game, rules, words):
    assert words in complaint("play", game, "--rules", rules, "--lang", "zh-Hans")


def test_a_game_in_the_terminal_has_no_latin_words():
    shown = printed("play", "大话骰", "--rules", "深圳", "--lang", "zh-Hans", typed="两个一\n")
    assert "大话骰（规则：深圳）" in shown
    assert "机器人1（算盘）" in shown
    assert latin_words(shown) == set()


def test_a_call_of_ones_is_shown_without_zhai():
    with pytest.raises(IllegalMove) as caught:
        play(DaHua.deal(["13356", "23555"]), "4x1", "3x1")
    assert caught.value.message("zh-Hans").startswith("3个1没有大过")
    assert "个1斋" not in caught.value.message("zh-Hans")
    assert "x1 zhai" not in caught.value.message("en")
    assert caught.value.fields["call"] == "3x1 zhai"
    shown = printed("play", "dahua", "--name", "A", "--name", "B", typed="3x1\n")
    assert "1s were called, so they are not wild." in shown
