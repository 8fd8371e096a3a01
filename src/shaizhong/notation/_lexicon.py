"""The words that moves are made of, in Chinese, pinyin and English, and cutting text into them."""

import re
import unicodedata
from enum import Enum, auto
from typing import Final, NamedTuple

from shaizhong.games import EXACT, Action, Pick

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
    #: A raise by so many, as in 加一.
    MORE = auto()
    REVERSE = auto()
    #: What an open of several counts: the 家 of 连开两家.
    CALLERS = auto()
    ACTION = auto()
    #: A word that does not change the move, such as "I say".
    FILLER = auto()


class Word(NamedTuple):
    role: Role
    text: str
    #: A number, a face or the id of an action.
    value: int = 0


_SIMPLIFY: Final = str.maketrans(
    "個箇兩倆顆隻點齋飛開認輸搖擲們來囉嘍喲唄報對貳參叄陸麼騙說謊棄還純條覺應該"
    "質懷戰殺搶轉變蠱話講為爲數選擇決脫彈連剛雙調頭攤萬癩賴碼著總計實際結贏勝罰飲負敗減丟",
    "个个两俩颗只点斋飞开认输摇掷们来啰喽哟呗报对贰叁叁陆么骗说谎弃还纯条觉应该"
    "质怀战杀抢转变蛊话讲为为数选择决脱弹连刚双调头摊万癞赖码着总计实际结赢胜罚饮负败减丢",
)

# In these lists an underscore joins the words of a phrase.
_SPELLINGS: Final = {
    Role.MEASURE: "个 粒 颗 只 枚 条 ge li ke x × ✕ ✖ * of times "
    "showing showing_face that_show with_face of_face with_value of_value",
    Role.PLURAL: "s es",
    Role.ZHAI: "斋 摘 栽 宅 纯 zhai zai jai z pure no_wild no_wilds not_wild "
    "转斋 变斋 改斋 入斋 斋的 不飞 唔飞 zhuan_zhai bian_zhai bu_fei chai tsai zaai jaai",
    Role.FEI: "飞 破斋 不斋 脱斋 fei po_zhai bu_zhai f fly wild wilds with_wilds "
    "飞斋 转飞 开斋 去斋 解斋 甩斋 唔斋 fei_zhai fei_chai zhuan_fei tuo_zhai po_chai break_zhai",
    Role.MORE: "加 多 再来 + jia duo zai_jia zai_lai more plus add another up "
    "adds added raise_by raises_by raised_by up_by",
    Role.REVERSE: "反弹 反弹回去 弹回去 反转 反向 掉头 调头 fan_tan fan_zhuan diao_tou faan_daan "
    "reverse reversed reverses reversing and_reverse in_reverse rev bounce bounce_back",
    Role.CALLERS: "家 人 个人 口 位 ge_ren players people bids",
    # Only words that cannot change the sense: "不开" must never read as an open.
    Role.FILLER: "我 我们 你 你们 他 她 出 喊 叫 嗌 报 猜 说 要 有 来 那 那么 就 再 还是 至少 加到 "
    "点 骰子 色子 吧 啊 呀 啦 了 哦 喔 噢 呢 嘛 哈 嘿 嗯 呃 咯 啰 喽 哟 呗 好 "
    "wo ni chu han jiao dian le la ya a an i ill im we say call bid guess raise_to there_are "
    "at_least dice die then ok okay um uh hmm well you it them please "
    "lets go make_it theres there_is think have got youre thats 觉得 是 应该 "
    "says said calls called bids i_will i_am you_are its "
    "选择 决定 表示 提出 在 上家 点数 为 ta 佢 喇 嘅 咗 㗎 嘞 ngo nei keoi "
    "raise raises raised raises_to raised_to raise_it_to raises_it_to raised_it_to up_to upped_to "
    "upped_it_to bumped_to bumped_it_to makes_it made_it goes went goes_to went_to went_with bet "
    "bets bidded claims claimed guesses guessed open_with opens_with opened_with start_with "
    "starts_with started_with him her his the out "
    "先 又 也 跟 直接 接着 喊到 叫到 升到 加注到 加码到 起叫 先叫 开叫",
}
_ACCUSATIONS: Final = (
    "骗人 骗子 说谎 撒谎 吹牛 吹水 大话 说大话 讲大话 呃人 chui_niu pian_ren shuo_huang sa_huang "
    "liar lie lies lying bluff bluffing bs bullshit"
)
_OPENS_OF_SEVERAL: Final = (
    "连开 连抓 开前 开前面 lian_kai lin_hoi open_last open_the_last opens_the_last opened_the_last"
)
_OPENS_OF_TWO: Final = "双开 shuang_kai open_both opens_both opened_both"
_OPENS_OF_ALL: Final = (
    "通杀 通开 全开 通吃 开全部 全部开 tong_sha tong_kai quan_kai tung_saat open_all opens_all "
    "opened_all open_them_all open_you_all open_everyone opens_everyone open_everybody"
)
# Each verb for opening, alone, with the cups as its object (开盅), or with emphasis (抓爆).
_LIFTS: Final = " ".join(
    verb + ending
    for verb in "开抓捉掀揭"
    for ending in ("", *"盅蛊骰爆死掉定", "骰子", "骰盅", "色盅")
)
_ACTIONS: Final = {
    Action.OPEN: f"{_LIFTS} 开牌 开杀 抢开 跳开 掀开 揭开 打开 翻开 翻盅 起盅 亮骰 亮骰子 亮盅 "
    "亮牌 摊牌 抓包 抓到 抓住 捉到 捉住 揭穿 拆穿 戳穿 zhua_bao kai_bao "
    "不信 不相信 唔信 质疑 怀疑 挑战 质疑你的叫法 "
    "kai kai_zhong kai_pai kai_sha qiang_kai zhua zhua_zhong jie_zhong xian_zhong "
    "bu_xin bu_xiang_xin zhi_yi huai_yi tiao_zhan hoi hoi_zung m_seon "
    "open open_up opens opened show dudo no_way dont_believe do_not_believe doubt doubts "
    "challenge challenges challenged challenge_that challenge_your_bid challenge_your_call "
    "call_bluff call_your_bluff call_the_bluff calls_the_bluff call_that_bluff call_you_out "
    "doubted didnt_believe did_not_believe doesnt_believe lifts lifted "
    + f"{_ACCUSATIONS} {_OPENS_OF_SEVERAL} {_OPENS_OF_TWO} {_OPENS_OF_ALL}",
    Action.PI: "劈 反劈 回劈 劈回去 劈杀 劈盅 劈死 劈爆 劈掉 劈定 "
    "pi pi_bao fan_pi hui_pi pi_sha pi_back",
    Action.GIVE_UP: "投降 认输 放弃 tou_xiang ren_shu give_up fold surrender concede "
    "gives_up gave_up folds folded concedes conceded surrenders surrendered",
    Action.ROLL: "摇 摇骰 摇骰子 重摇 掷 yao_tou yao_shai chong_yao roll reroll roll_again shake "
    "reshake shake_again re_roll re_shake throw",
    Action.KEEP: "不摇 不重摇 保留 bu_yao keep stay",
    EXACT: "刚好 刚刚好 正好 恰好 啱啱好 gang_hao gang_gang_hao zheng_hao qia_hao "
    "exact exactly spot_on dead_on calza calzo",
}
_FACES: Final = (
    "幺 么 ⚀ yao ones ace aces paco pacos joker jokers 百搭 万能 癞子 赖子",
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


def plain(text: str) -> str:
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
        lists += [(plain(word), Role.NUMERAL, value) for value, word in enumerate(numerals)]
    lists += [(word, Role.NUMERAL, 10 * tens) for tens, word in enumerate(ENGLISH_TENS, 2)]
    return {word: (role, value) for spellings, role, value in lists for word in spellings.split()}


_VOCABULARY: Final = _vocabulary()
_MEANINGS: Final = {word.replace("_", ""): meaning for word, meaning in _VOCABULARY.items()}
#: Opens such as "liar", which describe the caller. Any other action describes the speaker.
ACCUSATIONS: Final = frozenset(_ACCUSATIONS.replace("_", "").split())
#: The opens that need a number of calls, that mean two, and that mean as many as are allowed.
OPENS_OF_SEVERAL: Final = frozenset(_OPENS_OF_SEVERAL.replace("_", "").split())
OPENS_OF_TWO: Final = frozenset(_OPENS_OF_TWO.replace("_", "").split())
OPENS_OF_ALL: Final = frozenset(_OPENS_OF_ALL.replace("_", "").split())
_GAP: Final = r"[\s-]*"
_WORD: Final = re.compile(
    "|".join(
        _GAP.join(map(re.escape, word.split("_")))
        for word in sorted(_VOCABULARY, key=len, reverse=True)
    )
    + r"|(?P<digits>\d+)|(?P<unknown>[^\W_]|(?:^|(?<=[x×*个]))\s*[-−]\d)"
)
_DICE_NOTATION: Final = re.compile(r"(?<=\d) ?d ?(?=\d)")
_NUMBERED_TONES: Final = re.compile(r"\W*(?:[a-z]{2,}[1-5]\W*){2,}")


def words_of(text: str) -> list[Word] | None:
    """The words of a text, or None if it holds one that is not known. Punctuation is dropped."""
    text = _DICE_NOTATION.sub("x", plain(text).strip("* "))  # **开** is only bold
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


_PICKS: Final = {
    word: pick
    for pick, words in {
        Pick.RED: "red reds hong 红 紅",
        Pick.BLACK: "black blacks blue hei 黑",
        Pick.BIG: "big high large da 大",
        Pick.SMALL: "small low little xiao 小",
        Pick.ODD: "odd odds dan 单 單 奇",
        Pick.EVEN: "even evens shuang 双 雙 偶",
    }.items()
    for word in words.split()
}
# Only words that cannot change the sense: 不要红 must never read as red.
_AROUND_A_PICK: Final = (
    "i ill say says said call calls pick picks name names remove take out the dice ones wo "
    "我 喊 叫 选 選 出 拿掉 拿走 去掉 色 数 數 的 点 吧 啦 啊"
)
_WORD_OF_A_PICK: Final = re.compile(
    "|".join(sorted([*_PICKS, *_AROUND_A_PICK.split()], key=len, reverse=True)) + r"|[^\W_]"
)


def picks_in(text: str) -> set[Pick]:
    """The picks of Red and Black in a text, or none at all if it has a word that is not known."""
    words = set(_WORD_OF_A_PICK.findall(plain(text))).difference(_AROUND_A_PICK.split())
    return {_PICKS[word] for word in words} if words <= _PICKS.keys() else set()
