"""The lines of a record: cutting a file into them, and reading each by itself."""

import re
import unicodedata
from typing import Final, NamedTuple

from shaizhong.errors import Unreadable
from shaizhong.games import DaHua, HongHei
from shaizhong.games._internal import MAX_PLAYERS
from shaizhong.notation._lexicon import picks_in, words_of
from shaizhong.notation._moves import LONGEST_CALL
from shaizhong.notation._names import LONGEST_CHARACTER, Seating, quote, take_quoted
from shaizhong.notation._outcomes import read_verdict
from shaizhong.notation._rolls import DICE, ROLLS, dice_in

#: The format that is written, and the latest that is read.
FORMAT: Final = 3
#: In bytes.
LARGEST_RECORD: Final = 10_000_000
LONGEST_LINE: Final = 1000

#: The encodings that a file may have, each with what is added to the decoder's measure of how
#: garbled a reading looks. A few names are too little for that measure alone, so valid UTF-8
#: comes first, and then GB2312, the everyday characters of GB18030. UTF-16 without a byte-order
#: mark comes last, because a line of Big5 also reads as clean Korean in it.
_ENCODINGS: Final = {
    "utf_8": -2.0,
    "gb2312": -0.25,
    "cp950": -0.01,
    **dict.fromkeys(("gb18030", "utf_16", "utf_32", "utf_32_le", "utf_32_be"), 0.0),
    "cp1252": 0.05,
    **dict.fromkeys(("utf_16_le", "utf_16_be"), 0.3),
}
_PADDING: Final = " \t\f\xa0\u3000\u200b\u200e\u200f\ufeff\x1a"
_HEADERS: Final = {
    word: header
    for header, words in {
        "format": "format 格式",
        "game": "game 游戏 遊戲",
        "rules": "rules rule 规则 規則",
        "players": "players 玩家",
    }.items()
    for word in words.split()
}
_VOID: Final = ("void", "作废", "作廢")
_COLON: Final = re.compile("[:：﹕︰∶]")
_COMMENT: Final = re.compile("[#＃]")
ROUND_NUMBER: Final = r"(?:round|turn)\s*\d+|第\s*[\d一二两兩三四五六七八九十百]+\s*[局轮輪把]"
_HEADING: Final = re.compile(rf"[\W_]*(?:{ROUND_NUMBER})[\W_]*|[-=*_~—─\s]{{2,}}", re.IGNORECASE)
#: Chinese puts no space after a name, even a Latin one: "Ana5个3".
_CHINESE_CALL: Final = re.compile(r"\d+[个個]")
_MARK: Final = re.compile(
    r"(?<![a-z])(?:(?P<auto>auto)|(?P<for_order>for\s+order)"
    r"|(?P<spoken>spoken)(?:[\s,()]*(?:after\s+)?(?P<reversals>[0-9]{1,3})\s*reversals?)?)(?![a-z])",
    re.IGNORECASE,
)


class PlayerLine(NamedTuple):
    """A player's line. ``text`` is the dice if it ``rolls``, and the move if not."""

    seat: int
    rolls: bool
    text: str
    auto: bool
    spoken: bool
    for_order: bool
    reversals: int


def lines_of(source: str | bytes, max_bytes: int) -> list[str]:
    """Every line, trimmed. The first is line 1."""
    too_large = len(source) > max_bytes or (
        isinstance(source, str) and len(source.encode(errors="replace")) > max_bytes
    )
    if too_large:
        raise Unreadable("record_too_large", megabytes=f"{max_bytes / 1e6:g}")
    text = source if isinstance(source, str) else _decode(source)
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n")
    return [line.strip(_PADDING).strip() for line in re.split("[\r\n\x85\u2028\u2029]", text)]


def _decode(data: bytes) -> str:
    from charset_normalizer import from_bytes  # most commands read no record

    # A record is not prose, so even a right reading looks garbled by the usual threshold.
    readings = from_bytes(
        data, threshold=3, cp_isolation=list(_ENCODINGS), preemptive_behaviour=False
    )
    if not readings:
        raise Unreadable("not_text")
    return str(
        min(readings, key=lambda r: r.chaos + min(_ENCODINGS[e] for e in r.could_be_from_charset))
    )


def clipped(line: str, max_name: int) -> str:
    """A line within its limit, which leaves room for names. Only a comment may be cut off."""
    if len(line) <= LONGEST_LINE:
        return line
    names = MAX_PLAYERS if header_of(line) == "players" else 1
    # A name may be in quotes, with its own quotes doubled, and have a comma.
    longest_name = max_name * (LONGEST_CHARACTER + 1) + len('"", ')
    limit = max(LONGEST_LINE, names * longest_name + LONGEST_CALL)
    if len(line) > limit and not re.search(r"\s[#＃]", line[:limit]):
        raise Unreadable("too_long", limit=limit)
    return line[:limit]


def is_keyword(name: str) -> bool:
    """Whether a line that began with this name, unquoted, could be taken for something else."""
    return name.casefold() in (*_HEADERS, *_VOID) or ROLLS.search(name) is not None


def bare(text: str) -> str:
    """Text that holds no quoted name, without its comment and its full-width forms."""
    return unicodedata.normalize("NFKC", _COMMENT.split(text, maxsplit=1)[0]).strip()


def read_header(line: str) -> tuple[str, str] | None:
    """Which header a line is, and its value as it was written."""
    word, *value = _COLON.split(line, maxsplit=1)
    if not value or _COMMENT.search(word):
        return None
    header = _HEADERS.get(bare(word).casefold())
    return (header, value[0]) if header else None


def header_of(line: str) -> str | None:
    header = read_header(line[:LONGEST_LINE])
    return header[0] if header else None


def first_word(line: str) -> str:
    """What stands before a line's colon."""
    return _COLON.split(line, maxsplit=1)[0].strip()


def is_void(line: str) -> bool:
    return bare(line).rstrip(".。!").casefold() in _VOID


def is_heading(line: str) -> bool:
    """Whether a line only parts the rounds for the eye: ``Round 2``, ``第二局``, ``----``."""
    return _HEADING.fullmatch(bare(line)) is not None and not take_quoted(line)


def with_colon(line: str, seating: Seating, game: str) -> str:
    """``A opens``, ``小王三个四`` or ``A said: 3x4``, with a colon after its name."""
    quoted = take_quoted(line)
    text = bare(quoted[1] if quoted else line)
    if ROLLS.search(text):
        return line
    if quoted:
        is_move = not _COLON.search(text) and _may_follow_a_name(text, game)
        return f"{quote(quoted[0])}:{text}" if is_move else line
    if _COLON.search(text):
        # An unknown "P 1" must not be read as "P", with a 1 in the move.
        if seating.find(first_word(text)) is not None or re.search(r"\d", first_word(text)):
            return line
        text = _COLON.sub(" ", text, count=1)
    # The longest name wins. One that ends within a Latin word or a number is no name at all.
    longest = max(map(len, (*seating.players, *seating.self_words)))
    for end in range(min(len(text) - 1, 2 * longest), 0, -1):
        name, move = text[:end], text[end:]
        in_word = (name[-1] + move[0]).isascii() and (name[-1] + move[0]).isalnum()
        in_word = in_word and not (name[-1].isalpha() and _CHINESE_CALL.match(move))
        if not in_word and seating.find(name) is not None:
            return f"{name}:{move}" if _may_follow_a_name(_MARK.sub("", move), game) else line
    return line


def _may_follow_a_name(text: str, game: str) -> bool:
    """Whether a text has only the words of moves, or in Da Hua of dice or a verdict."""
    if game == DaHua.name:
        return bool(words_of(text) or DICE.fullmatch(dice_in(text)) or read_verdict(text))
    return bool(picks_in(text) if game == HongHei.name else words_of(text))


def read_player_line(line: str, seating: Seating, game: str) -> PlayerLine:
    seat, rest = _speaker(line, seating, game)
    said = _COLON.match(rest)
    rest = rest[1:].lstrip() if said else rest
    if rolls := ROLLS.match(rest):
        rest = _COLON.sub(" ", rest[rolls.end() :], count=1)
    elif not said:
        raise _unreadable(line, game)
    found = (mark.groupdict().items() for mark in _MARK.finditer(rest))
    marks = {name: text for groups in found for name, text in groups if text}
    if marks:
        rest = _MARK.sub("", rest).rstrip("()[], \t")
    auto, spoken, for_order = (name in marks for name in ("auto", "spoken", "for_order"))
    reversals = int(marks.get("reversals", 0))
    return PlayerLine(seat, bool(rolls), rest.strip(), auto, spoken, for_order, reversals)


def _unreadable(line: str, game: str) -> Unreadable:
    return Unreadable("unreadable_line", text=line, examples=f"error.example_lines.{game}")


def _speaker(line: str, seating: Seating, game: str) -> tuple[int, str]:
    """Whose line it is, and what follows the name."""
    if quoted := take_quoted(line):
        return seating.seat_of(quoted[0]), bare(quoted[1])
    text = bare(line)
    # The longest name wins, so that a player called Spring Rolls needs no quotes.
    colon = _COLON.search(text)
    ends = [verb.start() for verb in ROLLS.finditer(text, 0, colon.end() if colon else len(text))]
    ends = ends[:4] + ([colon.start()] if colon else [])
    for end in reversed(ends):
        if (seat := seating.find(text[:end].rstrip())) is not None:
            return seat, text[end:]
    if not ends or not ends[0]:
        raise _unreadable(line, game)
    return seating.seat_of(text[: ends[0]].rstrip()), text[ends[0] :]
