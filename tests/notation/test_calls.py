"""Reading calls as people say them, and saying them back."""

import csv
from pathlib import Path
from random import Random

import pytest

from shaizhong import Action, Call, DaHua, ShaizhongError
from shaizhong.errors import IllegalMove, Unreadable
from shaizhong.games import Calling
from shaizhong.notation import play, read_move, say
from tests.mixes import random_play, random_rules

with (Path(__file__).parents[1] / "data" / "calls.tsv").open(encoding="utf-8") as file:
    ROWS = list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]

ERROR_CODES = {
    "a die has no 7": "no_such_face",
    "the quantity is at least 1": "quantity_at_least_one",
    "no face": "no_face",
    "no call to add to": "no_call_to_add_to",
    "a call of 1s is never wild": "ones_never_wild",
}
LANGUAGES = ["en", "zh-Hans", "zh-Hant", "pinyin"]


def after(last, rules=""):
    calling = Calling.start(2, rules)
    return calling.apply(0, read_move(last, calling)) if last else calling


def refusal(text, calling=None):
    with pytest.raises(ShaizhongError) as caught:
        read_move(text, calling)
    return caught.value


@pytest.mark.parametrize(("text", "last", "means"), ROWS)
def test_every_sampled_call(text, last, means):
    if means.startswith("error: "):
        assert refusal(text, after(last)).code == ERROR_CODES[means.removeprefix("error: ")]
    else:
        assert str(read_move(text, after(last))) == means


CHINESE = "一 两 三 四 五 六 七 八 九 十 十一 十二 十九 二十 二十二 三十 八十四"
PINYIN = "yi liang san si wu liu qi ba jiu shi shi-yi shi-er shi-jiu er-shi er-shi-er san-shi"
ENGLISH = "one two three four five six seven eight nine ten eleven twelve nineteen twenty"
QUANTITIES = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 19, 20, 22, 30, 84]
DIGITS = " ".join(map(str, QUANTITIES))
WIDE = str.maketrans("0123456789", "０１２３４５６７８９")


@pytest.mark.parametrize(
    ("shape", "quantities", "faces"),
    [
        *((f"{{}}{word}{{}}", CHINESE, "一 二 三 四 五 六") for word in "个個粒颗顆只隻条"),
        ("{}个{}", CHINESE, "幺 2 3 4 5 6"),
        ("{}个{}点", DIGITS, "一 二 三 四 五 六"),
        (" {} 個 {} 點 ", CHINESE.replace("两", "兩"), "1 2 3 4 5 6"),
        ("我叫{}个{}吧！", DIGITS, "1 2 3 4 5 6"),
        ("我喊：{}個{}。", DIGITS.translate(WIDE), "１ ２ ３ ４ ５ ６"),
        ("{} ge {}", f"{PINYIN} ba-shi-si".replace("-", "\t"), "yi er san si wu liu"),
        ("{}Ge{}", f"{PINYIN} ba-shi-si".title().replace("-", ""), "Yao Er San Si Wu Liu"),
        ("{} gè {}", DIGITS, "yī èr sān sì wǔ liù"),
        ("{} {}", f"{ENGLISH} twenty-two thirty eighty-four", "ones twos threes fours fives sixes"),
        ("{} {}!", f"{ENGLISH} twenty-two thirty eighty-four".upper(), "1s 2's 3’s 4S 5s 6s"),
        ("I say {} {}", DIGITS, "aces deuces treys fours fives sixes"),
        *((f"{{}}{mark}{{}}", DIGITS, "1 2 3 4 5 6") for mark in ["x", "X", " × ", "*", " ", ""]),
        ("{} x {}", DIGITS, "⚀ ⚁ ⚂ ⚃ ⚄ ⚅"),
    ],
)
def test_each_way_of_saying_a_call_covers_every_quantity_and_face(shape, quantities, faces):
    for quantity, many in zip(QUANTITIES, quantities.split(" "), strict=True):
        for face, which in enumerate(faces.split(), 1):
            text = shape.format(many, which)
            assert read_move(text) == Call(quantity, face, face == 1), text


@pytest.mark.parametrize(
    ("means", "texts"),
    [
        ("2x6", "俩六|倆6|俩6吧|二个六|a pair of sixes|liǎng gè liù|liang3 ge4 liu4"),
        ("3x2", "仨二|仨2|三二|sā èr|3-2|3,2|🎲 3x2|I think there are three 2s|那我就叫三个二吧"),
        ("1x6", "a six|a 6|I'll say a six|one six|一个六"),
        ("8x6", "ba ge liu|ba ge liu ba"),
        ("5x3 zhai", "5个3斋|5個3齋|五个三，摘|5个3 栽|5个3(斋)|斋5个3|wu ge san zhai|53z|5X3 Z"),
        ("5x3 zhai", "five 3s, no wilds|Five 3s ZHAI!|5个3斋吧|wǔ gè sān zhāi"),
        ("5x1 zhai", "5个1斋|五个幺|wu ge yao|five aces zhai"),
        ("6x3", "6个3飞|6個3飛|6个3，破斋|liu ge san fei|six 3s fēi|6x3f|6个3不斋"),
        (
            "4x4",
            "加一|加1|加一个|再加一個|多一个|jia yi|jiā yī gè|＋１|+ 1|plus one|One more!|up one",
        ),
        ("5x4", "加二|加两个|+2|two more"),
        ("4x4 zhai", "加一斋|+1 zhai"),
        ("open", "开|開|我开|开吧|开他|我開你！|开开开|抓你|不信|KAI|kāi|kai ni|Open!|open it"),
        ("open", "LIAR|You're a liar|I don't believe you|I call bluff"),
        ("pi", "劈你|我劈|反劈！|PI|pī|fan pi|pi back"),
        ("give up", "我投降|認輸|我认输了|tou xiang|rèn shū|I give up|Give-up|fold"),
    ],
)
def test_other_ways_of_saying(means, texts):
    for text in texts.split("|"):
        assert str(read_move(text, after("3x4"))) == means, text


@pytest.mark.parametrize(
    ("code", "texts"),
    [
        ("no_such_face", "三个七|3x0|three sevens|san ge ba|3个10|37"),
        ("quantity_at_least_one", "零个三|0x3|zero 3s"),
        ("no_face", "三|十二|20|san ge|three|twenty one|5斋"),
        ("no_quantity", "个五|sixes"),
        ("unreadable_move", "|  |不开|don't open|do not give up|开劈|三个二开|3x4斋飞|3x4x5|hello"),
        ("unreadable_move", "-3x4|3x-4|3.5x4|三个二加一|加零|斋|\x00|我不投降"),
    ],
)
def test_what_is_not_a_move_is_refused_with_the_reason(code, texts):
    for text in texts.split("|"):
        error = refusal(text, after("3x4"))
        assert (type(error), error.code) == (Unreadable, code), text


@pytest.mark.parametrize(
    ("rules", "text", "means"),
    [
        ("", "4个2", "4x2 zhai"),
        ("", "5个2", "5x2"),
        ("", "4个2飞", "4x2"),
        ("", "+2", "5x4 zhai"),
        ("fei=double", "5个2", "5x2 zhai"),
        ("fei=double", "6个2", "6x2"),
        ("fei=never", "9个2", "9x2 zhai"),
        ("say-fei=yes", "9个2", "9x2 zhai"),
        ("say-fei=yes", "9个2飞", "9x2"),
    ],
)
def test_a_call_after_zhai_follows_the_rules(rules, text, means):
    assert str(read_move(text, after("3x4 zhai", rules))) == means


@pytest.mark.parametrize("rules", ["joker", "plain"])
def test_rules_with_one_kind_of_call_refuse_zhai_and_fei(rules):
    assert read_move("三个幺", after("", rules)) == Call(3, 1)
    for text in ("3个4斋", "3个4飞"):
        assert refusal(text, after("", rules)).code == "no_zhai_or_fei"


def test_a_call_past_the_limit_is_refused():
    assert read_move("3x4".ljust(200)) == Call(3, 4)
    assert refusal("3x4".ljust(201)).fields == {"limit": 200}


@pytest.mark.slow
def test_any_text_is_a_move_or_a_refusal_with_words():
    rng, pieces = (
        Random(5),
        [*"0136十二两个x+-s斋飞开加 ,'²½٣⚂\ud800", "ge", "ba", "a", "ten", "yao"],
    )
    moves = 0
    for _ in range(5000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 5)))
        try:
            move = read_move(text, after("3x4"))
        except ShaizhongError as error:
            words = error.message("zh-Hant")
        else:
            words, moves = say(move), moves + 1
        assert words.encode()
    assert moves > 100


@pytest.mark.parametrize(
    ("move", "said"),
    [
        (Call(2, 3), ["two 3s", "两个三", "兩個三", "liǎng gè sān"]),
        (Call(1, 2), ["one 2", "一个二", "一個二", "yí gè èr"]),
        (Call(12, 2, True), ["twelve 2s zhai", "十二个二斋", "十二個二齋", "shí èr gè èr zhāi"]),
        (Call(22, 1, True), ["twenty-two 1s", "二十二个一", "二十二個一", "èr shí èr gè yī"]),
        (Call(120, 6), ["120 6s", "120个六", "120個六", "120 gè liù"]),
        (Action.OPEN, ["open", "开", "開", "kāi"]),
    ],
)
def test_saying(move, said):
    assert [say(move, language) for language in LANGUAGES] == said


def test_a_wild_call_after_zhai_says_fei():
    assert say(Call(5, 2), "zh-Hant", after=Call(3, 4, True)) == "五個二飛"


@pytest.mark.parametrize("language", LANGUAGES)
def test_whatever_is_said_is_heard_the_same(language):
    moves = [*Action, *Calling.start(12, "opening=any five-bonus=yes").legal_calls]
    assert [read_move(say(move, language)) for move in moves] == moves
    rng = Random(language)
    for _ in range(100):
        rules, players = random_rules(rng)
        before = DaHua.start(players, rules)
        for _, move, _, game in random_play(before, rng):
            said = say(move, language, after=before.calling.last)
            assert read_move(said, before.calling) == move, (rules, said)
            before = game


def test_an_illegal_move_names_the_lowest_calls_and_changes_nothing():
    game = play(DaHua.deal(["13356", "23555"]), "3个5")
    with pytest.raises(IllegalMove, match="Lowest legal calls: 3x6, 3x6 zhai"):
        play(game, "3个4")
    assert play(game, "4个2").history == ((0, Call(3, 5)), (1, Call(4, 2)))


def test_saying_text_is_pointed_to_the_reader():
    with pytest.raises(TypeError, match="read_move"):
        say("4x3")
