"""The words that calls are made of, in Chinese, pinyin and English, and cutting text into them."""

import re
import unicodedata
from enum import Enum, auto
from typing import Final, NamedTuple

from shaizhong.games import Action

CHINESE_NUMERALS: Final = "零一二三四五六七八九十"
PINYIN_NUMERALS: Final = "líng yī èr sān sì wǔ liù qī bā jiǔ shí".split()  # noqa: SIM905
ENGLISH_UNITS: Final = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
ENGLISH_TENS: Final = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")


class Role(Enum):
    DIGITS = auto()
    #: A number word that may join its neighbours, as in 二十一 or twenty-one.
    NUMERAL = auto()
    #: A word that can only be a face, such as "sixes".
    FACE = auto()
    #: The s of "6s".
    PLURAL = auto()
    #: What stands between quantity and face: 个, x.
    MEASURE = auto()
    ZHAI = auto()
    FEI = auto()
    MORE = auto()
    ACTION = auto()
    FILLER = auto()


class Word(NamedTuple):
    role: Role
    text: str
    value: int = 0


_SIMPLIFY: Final = str.maketrans(
    "個箇兩倆顆隻點齋飛開認輸搖擲們來囉嘍喲唄報對貳參叄陸麼騙說謊棄還純條覺應該",
    "个个两俩颗只点斋飞开认输摇掷们来啰喽哟呗报对贰叁叁陆么骗说谎弃还纯条觉应该",
)

# In these lists an underscore joins the words of a phrase.
_SPELLINGS: Final = {
    Role.MEASURE: "个 粒 颗 只 枚 条 ge li ke x × ✕ ✖ * of times",
    Role.PLURAL: "s es",
    Role.ZHAI: "斋 摘 栽 宅 纯 zhai zai jai z pure no_wild no_wilds not_wild",
    Role.FEI: "飞 破斋 不斋 脱斋 fei po_zhai bu_zhai f fly wild wilds with_wilds",
    Role.MORE: "加 多 再来 + jia duo zai_jia zai_lai more plus add another up",
    # Only words that cannot change the sense: "不开" must never read as an open.
    Role.FILLER: "我 我们 你 他 她 出 喊 叫 嗌 报 猜 说 要 有 来 那 那么 就 再 还是 至少 加到 "
    "点 骰子 色子 吧 啊 呀 啦 了 哦 喔 噢 呢 嘛 哈 嘿 嗯 呃 咯 啰 喽 哟 呗 好 "
    "wo ni chu han jiao dian le la ya a an i ill im we say call bid guess raise_to there_are "
    "at_least dice die then ok okay um uh hmm well you it them please "
    "lets go make_it theres there_is think have got youre thats 觉得 是 应该 "
    "says said calls called bids",
}
_ACTIONS: Final = {
    Action.OPEN: "开 开盅 开骰 掀 揭 抓 捉 不信 不相信 骗人 说谎 吹牛 kai kai_zhong zhua bu_xin "
    "open open_up liar lie lies bluff challenge show dudo bs bullshit no_way dont_believe "
    "opens opened challenges 唔信",
    Action.PI: "劈 反劈 劈回去 pi fan_pi pi_back",
    Action.GIVE_UP: "投降 认输 放弃 tou_xiang ren_shu give_up fold surrender concede "
    "gives_up gave_up",
    Action.ROLL: "摇 摇骰 摇骰子 重摇 掷 yao_tou yao_shai chong_yao roll reroll roll_again shake "
    "reshake shake_again re_roll re_shake throw",
    Action.KEEP: "不摇 不重摇 保留 bu_yao keep stay",
}
_FACES: Final = (
    "幺 么 ⚀ yao ones ace aces",
    "⚁ twos deuce deuces",
    "⚂ threes trey treys",
    "⚃ fours",
    "⚄ fives",
    "⚅ sixes",
    "sevens",
    "eights",
    "nines",
)
_OTHER_NUMERALS: Final = {
    0: "〇",
    1: "壹 single",
    2: "两 俩 贰 一对 liang lia pair",
    3: "仨 叁 sa",
    4: "肆",
    5: "伍",
    6: "陆",
    10: "拾",
    20: "廿",
    30: "卅",
}


def _plain(text: str) -> str:
    """Text without case, tone marks, apostrophes, full-width forms or traditional characters."""
    letters = unicodedata.normalize("NFKD", re.sub("['’‘`´＇]", "", text)).casefold()
    unmarked = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return unmarked.translate(_SIMPLIFY)


def _vocabulary() -> dict[str, tuple[Role, int]]:
    lists = [(spellings, role, 0) for role, spellings in _SPELLINGS.items()]
    lists += [(spellings, Role.ACTION, action.id) for action, spellings in _ACTIONS.items()]
    lists += [(spellings, Role.FACE, face) for face, spellings in enumerate(_FACES, 1)]
    lists += [(spellings, Role.NUMERAL, value) for value, spellings in _OTHER_NUMERALS.items()]
    for numerals in (CHINESE_NUMERALS, PINYIN_NUMERALS, ENGLISH_UNITS):
        lists += [(_plain(word), Role.NUMERAL, value) for value, word in enumerate(numerals)]
    lists += [(word, Role.NUMERAL, 10 * tens) for tens, word in enumerate(ENGLISH_TENS, 2)]
    return {word: (role, value) for spellings, role, value in lists for word in spellings.split()}


_VOCABULARY: Final = _vocabulary()
_MEANINGS: Final = {word.replace("_", ""): meaning for word, meaning in _VOCABULARY.items()}
_GAP: Final = r"[\s-]*"
_WORD: Final = re.compile(
    "|".join(
        _GAP.join(map(re.escape, word.split("_")))
        for word in sorted(_VOCABULARY, key=len, reverse=True)
    )
    + r"|(?P<digits>\d+)|(?P<unknown>[^\W_]|(?:^|(?<=[x×*个]))\s*[-−]\d)"
)
_NUMBERED_TONES: Final = re.compile(r"\W*(?:[a-z]{2,}[1-5]\W*){2,}")


def words_of(text: str) -> list[Word] | None:
    """The words of a text, or None if it holds one that is not known. Punctuation is dropped."""
    text = _plain(text)
    if _NUMBERED_TONES.fullmatch(text):
        text = re.sub("[1-5]", " ", text)
    words = []
    for match in _WORD.finditer(text):
        if match["unknown"]:
            return None
        if match["digits"]:
            words.append(Word(Role.DIGITS, match[0], int(match[0])))
        else:
            spelling = re.sub(_GAP, "", match[0])
            role, value = _MEANINGS[spelling]
            words.append(Word(role, spelling, value))
    return words
