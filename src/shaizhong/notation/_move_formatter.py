"""Saying a move in Chinese, pinyin or English."""

import re
from typing import Final

from shaizhong import _messages
from shaizhong.games import Call, Move, OpenMany, Reversal
from shaizhong.games._internal import NamedMove
from shaizhong.notation._lexicon import (
    CHINESE_NUMERALS,
    ENGLISH_TENS,
    ENGLISH_UNITS,
    PINYIN_NUMERALS,
)

_LANGUAGES: Final = (*_messages.LANGUAGES, "pinyin")
# No table holds more, but anybody can type more.
_MOST_IN_WORDS: Final = 99
_TRADITIONAL: Final = str.maketrans("两个斋飞弹连开", "兩個齋飛彈連開")
_PINYIN: Final = dict(zip(CHINESE_NUMERALS, PINYIN_NUMERALS, strict=True)) | {
    "两": "liǎng",
    "个": "gè",
    "斋": "zhāi",
    "飞": "fēi",
    "反": "fǎn",
    "弹": "tán",
    "连": "lián",
    "开": "kāi",
    "家": "jiā",
}


def say(move: Move, language: str = "en", *, after: Call | None = None) -> str:
    """A move as it is said in ``en``, ``zh-Hans``, ``zh-Hant`` or ``pinyin``.

    Give the last call as ``after``, and a wild call that follows a zhai one says fei.
    """
    if language not in _LANGUAGES:
        raise ValueError(f"{language!r} is not one of {', '.join(_LANGUAGES)}")
    if isinstance(move, NamedMove):
        if language == "pinyin":
            return move._pinyin
        return _messages.text(f"move.{move.name.lower()}", language)
    if isinstance(move, OpenMany):
        if move.calls < 2:
            raise ValueError(f"{move} does not open several calls")
        if language == "en":
            return f"open {_english(move.calls)}"
        return _in_script(f"连开{_chinese(move.calls)}家", language)
    if not isinstance(move, Call):
        raise TypeError(f"{move!r} is not a Call or an Action; read_move() reads text")
    if not (move.quantity >= 1 and 1 <= move.face <= 6):
        raise ValueError(f"{move} is not a call")
    # Nobody says zhai after 1s: it goes without saying.
    zhai, fei = move.zhai and move.face != 1, is_fei(move, after)
    reverses = isinstance(move, Reversal)
    if language == "en":
        faces = f"{move.face}s" if move.quantity > 1 else move.face
        call = f"{_english(move.quantity)} {faces}{' zhai' * zhai}{' fei' * fei}"
        return call + " reverse" * reverses
    call = f"{_chinese(move.quantity)}个{CHINESE_NUMERALS[move.face]}{'斋' * zhai}{'飞' * fei}"
    return _in_script(call + "反弹" * reverses, language)


def _in_script(chinese: str, language: str) -> str:
    if language == "pinyin":
        syllables = [_PINYIN.get(part, part) for part in re.findall(r"\d+|.", chinese)]
        if chinese.startswith("一个"):
            syllables[0] = "yí"  # 一 rises before a falling tone
        return " ".join(syllables)
    return chinese.translate(_TRADITIONAL) if language == "zh-Hant" else chinese


def is_fei(call: Call, after: Call | None) -> bool:
    return after is not None and after.zhai and not call.zhai


def _chinese(quantity: int) -> str:
    if quantity == 2:
        return "两"
    if quantity > _MOST_IN_WORDS:
        return str(quantity)
    tens, unit = divmod(quantity, 10)
    numerals = CHINESE_NUMERALS
    return numerals[tens] * (tens > 1) + "十" * (tens > 0) + numerals[unit] * (unit > 0)


def _english(quantity: int) -> str:
    if quantity < 20:
        return ENGLISH_UNITS[quantity]
    if quantity > _MOST_IN_WORDS:
        return str(quantity)
    tens, unit = divmod(quantity, 10)
    return ENGLISH_TENS[tens - 2] + (f"-{ENGLISH_UNITS[unit]}" if unit else "")
