"""The ordinary words of a table: which are moves, and which only sound like them."""

import csv
from pathlib import Path

import pytest

from shaizhong.errors import Unreadable
from shaizhong.games import Calling
from shaizhong.notation import read_move, replay

with (Path(__file__).parents[1] / "data" / "more-calls.tsv").open(encoding="utf-8") as file:
    ROWS = list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]

DEALT = """game: dahua
rules: max-stake=4
players: A, B, C
A rolls 13356
B rolls 23555
C rolls 11246
"""


def heard(text, last="4x3"):
    calling = Calling.start(3, "max-stake=4")
    try:
        return str(read_move(text, calling.apply(0, read_move(last, calling))))
    except Unreadable as error:
        return f"refused: {error.code}"


@pytest.mark.parametrize(("text", "last", "means"), ROWS)
def test_every_sampled_row_alone_and_in_a_record(text, last, means):
    record = f"{DEALT}A: {last}\nB: {text}"
    if means.startswith("refused"):
        assert heard(text, last).startswith("refused")
        with pytest.raises(Unreadable, match="line 8"):
            replay(record)
    else:
        assert heard(text, last) == means
        assert str(replay(record).record.rounds[0].entries[-1].move) == means


@pytest.mark.parametrize(
    ("means", "texts"),
    [
        ("open", "我要质疑|我选择质疑|质疑上家|我質疑你的叫法|【质疑】|「質疑」|**质疑**|zhì yí"),
        ("open", "ZhiYi|zhi4 yi2|我怀疑|挑戰|開殺|kai sha|揭盅|掀盅|捉盅|zhuā zhōng|抢开|开牌"),
        ("open", "開佢|我開你喇|唔信|你講大話|你呃人|hoi|ngo hoi nei|CHUĪ NIÚ|你在吹牛|他撒谎"),
        ("open", "CALL!|(call)|<Call>|I call|I'll call|OK, I call it|call you|calls|[Challenge]"),
        ("open", "I call the bluff|I doubt it|¡Dudo!|you are lying|I think you're bluffing"),
        (
            "open",
            "你吹牛，我开|你吹牛我开|不信你，开！|开你开你|开，我开|我怀疑你吹牛|不信，那就开",
        ),
        ("open", "I don't believe you, open!|I say liar|I call BS|got you, open|我说你吹牛"),
        ("open", "抓爆|我抓爆你|抓爆他！|開爆|捉爆|zhuā bào|抓包|抓到了|抓死你|开定你了|开掉"),
        ("open", "开骰子|开骰盅|掀骰盅|打开|翻開|攤牌|亮牌|拆穿你|揭穿"),
        ("open", "我要开|要开了|开就开|我要开，开！|我要开开开|来，开"),
        ("pi", "劈爆|我劈爆你"),
        ("pi", "劈殺|我劈杀你|劈死你|劈佢|回劈|pī shā|[Pi]|I call pi"),
        ("5x6 zhai", "五個六轉齋|5个6，变斋|5个6斋的|wu ge liu zhuan zhai|5x6 CHAI|5d6 zaai"),
        ("5x2", "5D2|5 d 2|５ｄ２|[Bid: 5, 2]|[Call] 5x2|call 52|five dice showing a two|5x2?"),
        ("5x2", "5 dice showing 2s|5 dice with face 2|5 dice of value 2|5颗骰子点数为2"),
    ],
)
def test_relatives_of_the_sampled_rows(means, texts):
    assert {text: heard(text) for text in texts.split("|") if heard(text) != means} == {}


@pytest.mark.parametrize("word", ["飛齋", "转飞", "开斋", "唔齋", " fēi zhāi", " fei chai"])
def test_ways_of_leaving_zhai(word):
    assert heard(f"5个5{word}", "4x3 zhai") == "5x5"  # without the word it would stay zhai


@pytest.mark.parametrize(
    "texts",
    [
        "你开啊|你開啦|你来开|那你开吧|你，开！|开我|你开我啊|来开我|我叫你开|不信你就开|不信就开",
        "你质疑吧|质疑我|他开|你不信|我不信，你开吧|ni kai ba|kai wo|nei hoi|you open|You, open!",
        "要开就开|要開就開啊|要开，就开|要开那就开|要开你就开|要开你开|要开开|要抓就抓|要抓就开",
        "要劈就劈|要投降就投降|要是不信那就开|不信就来开|不信来开|抓爆我|你抓爆啊|抓爆？",
        "你劈啊|劈我|你投降吧|you give up|you fold|you call bluff",
        "开？|质疑?|open?|call?|Liar?!|劈？|give up?",
        "我吹牛|我在骗人|I'm a liar|I am bluffing|I lie",
    ],
)
def test_a_dare_a_question_or_a_confession_is_refused_as_one(texts):
    assert {heard(text) for text in texts.split("|")} == {"refused: move_not_meant"}


@pytest.mark.parametrize(
    "texts",
    [
        "敢不敢开|你敢开吗|有种你就开|开不开|开吗|開唔開|要不要质疑|谁开|信不信|是不是吹牛|kai ma",
        "想开就开|爱开不开|要开快开|要開咪開|yao kai jiu kai|open if you want|被抓爆|没抓到|爆",
        "go on, open me|open me|call me|call my bluff|I dare you to open|are you lying",
        "别开|没开|先不开|不要质疑|我不懷疑|唔開|唔好開|咪開|我没吹牛|不劈|bu kai|mei kai|bie kai",
        "bu zhi yi|m hoi|no call|I don't call|I won't call|no doubt|not a bluff|I do not challenge",
        "you call|your call|good call|a call|I said|bid|叫|call call 3|质疑5个3|开斋|3 and 4|d6",
    ],
)
def test_no_other_talk_is_a_move(texts):
    assert [text for text in texts.split("|") if not heard(text).startswith("refused")] == []
