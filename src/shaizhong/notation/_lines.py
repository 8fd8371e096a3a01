"""The lines of a record: cutting a file into them, and reading each by itself."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Final, NamedTuple

from shaizhong.errors import Unreadable
from shaizhong.notation._games import part_for
from shaizhong.notation._names import QUOTED, Seating, quote, take_quoted
from shaizhong.notation._outcomes import COUNT_WORDS

#: The format that is written, and the latest that is read.
FORMAT: Final = 3
#: In bytes.
LARGEST_RECORD: Final = 10_000_000
LONGEST_LINE: Final = 1000

#: The encodings that a file may have, each with what is added to the decoder's measure of how
#: garbled a reading looks. A few names are too little for that measure alone, so valid UTF-8
#: comes first, and then GB2312, the everyday characters of GB18030.
_ENCODINGS: Final = {
    "utf_8": -2.0,
    "gb2312": -0.25,
    "cp950": -0.01,
    **dict.fromkeys(("gb18030", "utf_16", "utf_16_le", "utf_16_be", "utf_32"), 0.0),
    "cp1252": 0.05,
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
_ROLLS: Final = re.compile(
    r"(?:re-?)?(?:roll(?:s|ed)?|throws|shakes)|重?[摇搖掷擲][出了到]?", re.IGNORECASE
)
_HEADING: Final = re.compile(
    r"[\W_]*(?:(?:round|turn)\s*\d+|第\s*[\d一二两兩三四五六七八九十百]+\s*[局轮輪把])[\W_]*"
    r"|[-=*_~—─\s]{2,}",
    re.IGNORECASE,
)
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


def lines_of(source: str | bytes, max_bytes: int) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, trimmed, with its number."""
    too_large = len(source) > max_bytes or (
        isinstance(source, str) and len(source.encode(errors="replace")) > max_bytes
    )
    if too_large:
        raise Unreadable("record_too_large", megabytes=f"{max_bytes / 1e6:g}")
    text = source if isinstance(source, str) else _decode(source)
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n")
    for number, line in enumerate(re.split("[\r\n\x85\u2028\u2029]", text), 1):
        if line := line.strip(_PADDING).strip():
            yield number, line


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


def is_keyword(name: str) -> bool:
    """Whether a line that began with this name, unquoted, could be taken for something else."""
    return name.casefold() in (*_HEADERS, *_VOID) or _ROLLS.search(name) is not None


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


def first_word(line: str) -> str:
    """What stands before a line's colon."""
    return _COLON.split(line, maxsplit=1)[0].strip()


def is_void(line: str) -> bool:
    return bare(line).rstrip(".。!").casefold() in _VOID


def is_heading(line: str) -> bool:
    """Whether a line only parts the rounds for the eye: ``Round 2``, ``第二局``, ``----``."""
    return _HEADING.fullmatch(bare(line)) is not None and not take_quoted(line)


def with_colon(line: str, seating: Seating, game: str) -> str:
    """A move that was written ``A opens`` or ``小王三个四``, as if its colon had been typed."""
    quoted = take_quoted(line)
    text = bare(quoted[1] if quoted else line)
    if _COLON.search(text) or _ROLLS.search(text):
        return line
    if quoted:
        return f"{quote(quoted[0])}:{text}" if part_for(game).has_move_words(text) else line
    # The longest name wins. One that ends within a Latin word or a number is no name at all.
    for end in range(min(len(text) - 1, 2 * max(map(len, seating.players))), 0, -1):
        name, move = text[:end], text[end:]
        in_word = (name[-1] + move[0]).isascii() and (name[-1] + move[0]).isalnum()
        in_word = in_word and not (name[-1].isalpha() and _CHINESE_CALL.match(move))
        if not in_word and seating.find(name) is not None:
            return f"{name}:{move}" if part_for(game).has_move_words(_MARK.sub("", move)) else line
    return line


def looks_like_a_throw(line: str) -> bool:
    *name, dice = _ROLLS.split(bare(line))
    return bool(name) and re.fullmatch(r"(?:[\s:,、]*[1-6⚀-⚅?]){4,6}", dice) is not None


def read_player_line(line: str, seating: Seating, game: str) -> PlayerLine:
    seat, rest = _speaker(line, seating, game)
    said = _COLON.match(rest)
    rest = rest[1:].lstrip() if said else rest
    if rolls := _ROLLS.match(rest):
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
    ends = [verb.start() for verb in _ROLLS.finditer(text, 0, colon.end() if colon else len(text))]
    ends = ends[:4] + ([colon.start()] if colon else [])
    for end in reversed(ends):
        if (seat := seating.find(text[:end].rstrip())) is not None:
            return seat, text[end:]
    if not ends or not ends[0]:
        raise _unreadable(line, game)
    return seating.seat_of(text[: ends[0]].rstrip()), text[ends[0] :]


_GAPS: Final = " \t,、;.。!→"
_AFTER_A_GAP: Final = rf"(?<![^{_GAPS}])|(?<=\d)(?![\x00-\x7f])"
_END_OF_A_NAME: Final = r"(?:(?![a-z0-9])|(?<!\d)(?=\d+[个個]))"


def clauses_of(line: str, players: tuple[str, ...]) -> list[str]:
    """The parts of a line that each begin with a player's name, or with a count."""
    text = unicodedata.normalize("NFKC", line)
    starts, said_from, end = [0], 0, len(text)
    for match in _beginnings(players).finditer(text):
        if match[0] == "#":
            end = match.start()
            break
        # In "Ming: 我开" the second name is a part of the move.
        if text[said_from : match.start()].strip(_GAPS + ":"):
            starts.append(match.start())
        said_from = match.end()
    if len(starts) == 1:
        return [line]
    return [text[a:b].strip(_GAPS) for a, b in zip(starts, [*starts[1:], end], strict=True)]


@lru_cache(maxsize=64)
def _beginnings(players: tuple[str, ...]) -> re.Pattern[str]:
    names = sorted((unicodedata.normalize("NFKC", name) for name in players), key=len, reverse=True)
    whole = (re.escape(name) + _END_OF_A_NAME * name[-1].isascii() for name in names)
    words = "|".join((QUOTED.pattern, *whole, COUNT_WORDS))
    return re.compile(f"#|(?:{_AFTER_A_GAP})(?:{words})", re.IGNORECASE)
