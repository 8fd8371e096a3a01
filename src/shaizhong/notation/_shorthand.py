"""Da Hua as people type it from memory: ``I had 13356``, ``me 3x3, Tom 4x3, then I called him``.

This cuts such lines into clauses of one player each, and finds the players and their seats where
no header names them. Whether a clause is legal, and what it means, is left to the reader.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import Final, Literal, NamedTuple, TypeAlias

from shaizhong.games._internal import MAX_PLAYERS
from shaizhong.notation import _lines
from shaizhong.notation._lexicon import words_of
from shaizhong.notation._moves import kind_of_move
from shaizhong.notation._names import (
    JOINING_WORD,
    QUOTED,
    SELF_WORDS,
    Seating,
    listed_names,
    loose_key,
    take_quoted,
)
from shaizhong.notation._outcomes import COUNT_WORDS, read_count, read_verdict

DIE: Final = re.compile("[1-6⚀-⚅一二三四五六幺?]")
DICE: Final = re.compile(rf"(?:{DIE.pattern}|[\s,、./()\[\]。\-\ufe0e\ufe0f])+")
#: The words that may stand between a name and its dice, or between the last two dice.
_AROUND_DICE: Final = re.compile(
    rf"^(?:(?:{_lines.ROLLS.pattern}|['’]s|dice|hand|cup|ha[dsv]e?|got|held|holds?|show(?:ed|s)"
    r"|threw|shook|were|was|are|is|a|[骰色]子|[点點][数數]|手[上里裡]|[拿得][到了着著]?|[的有是系係了])"
    r"[\s:=]*)+|\band\b|[&和]",
    re.IGNORECASE,
)

_GAPS: Final = " \t,、;.。!→/|"
_AFTER_A_GAP: Final = rf"(?<![^{_GAPS}])|(?<=\d)(?![\x00-\x7f])"
#: Chinese may run on from one player's move to the next name: 我三个四阿明开.
_AFTER_A_CHINESE_MOVE: Final = r"(?<=[一二三四五六斋齋飞飛开開了后後着著果])"
_END_OF_A_NAME: Final = r"(?:(?![a-z0-9])|(?<!\d)(?=\d+[个個]))"
_LINK: Final = (
    r"\b(?:and|then|so|but|finally)\b|[&>•·*–—-]"
    r"|然[后後]|[之最][后後]|接[着著]|跟住|[于於]是|[结結]果"
)
_LINKS_AT_THE_END: Final = re.compile(rf"(?:(?:{_LINK})[{_GAPS}]{{0,3}}){{1,3}}$", re.IGNORECASE)
#: What may come before a clause's name and says nothing: "then", a bullet, "1." or "Round 2:".
_LEAD_IN: Final = re.compile(
    rf"(?:(?:{_LINK}|{_lines.ROUND_NUMBER}|\d+[.)、](?!\d))[{_GAPS}:]*)+", re.IGNORECASE
)
_OPENS: Final = (
    r"\b(?:call(?:s|ed)?|challenge[sd]?|open(?:s|ed)?|doubt(?:s|ed)?)\s+"
    r"|(?:[开開抓劈]|不信|[质質]疑)了?\s*"
)
_AFTER_A_CALLER: Final = r"(?:['’]s\s+(?:call|bid)|(?:['’]s)?\s+bluff|\s+a\s+liar|\s+out|了)?"
_OPENED_CALLER: Final = re.compile(
    rf"(?:{_OPENS})(?P<name>[^\s(].{{0,50}}?)(?P<rest>{_AFTER_A_CALLER})[ .。!]{{0,5}}$",
    re.IGNORECASE,
)
#: What stands for a name once ``_clauses`` has masked it, so that one pattern serves every table.
_NAME: Final = "\x01\x02*"
_CLAUSE_ENDS: Final = rf"\s*(?:[,;.。!#/|]|$|{_LINK}|{COUNT_WORDS}|{_NAME})"
_BEGINNING: Final = re.compile(
    rf"#|(?P<name>{_NAME})"
    # These begin nothing: the Jess of "Tom called Jess", and 结果 where it means "in the end".
    rf"|(?P<within>(?:{_OPENS}){_NAME}(?={_AFTER_A_CALLER}{_CLAUSE_ENDS})|[结結]果(?={_NAME}))"
    rf"|(?:{_AFTER_A_GAP}|{_AFTER_A_CHINESE_MOVE})(?:{COUNT_WORDS}"
    # The player of this outcome is that of the clause before: "Tom opened and lost".
    r"|(?P<and_lost>(?:and|but)\s+(?=los[et]|w[io]n|dr[ai]nk)|(?=[输輸赢贏喝]了)))",
    re.IGNORECASE,
)

#: How many characters of play are searched for names, which is about a hundred rounds.
_SEARCHED: Final = 10_000
_PAUSE: Final = re.compile(r"[,、;.。!→/|](?!\s*[\d?⚀-⚅])")
_CHINESE: Final = "[\u3400-\u9fff]"
#: Where a name or a move may end: after a word, beside a Chinese character, or as in "Ana5个3".
_BOUNDARY: Final = re.compile(
    rf"(?<=[^\s:])(?=[\s:⚀-⚅]|$|{_CHINESE})|(?<={_CHINESE})|(?<=[A-Za-z])(?=\d+[个個]|['’]s\b)"
)
_MOST_WORDS_IN_A_NAME: Final = 5
_MOST_WORDS_IN_A_MOVE: Final = 12
_CUP: Final = re.compile(rf"{DIE.pattern}{{3,}}|{DIE.pattern}(?:[\s,、]+{DIE.pattern}){{2,}}")

#: ``number`` is digits alone, which are probably a call but may be part of a title.
_Kind: TypeAlias = Literal["dice", "number", "call", "reversal", "action", "outcome"]


class _Mention(NamedTuple):
    """A name that was found in a line, and the kind of thing that follows it."""

    line: int
    name: str
    kind: _Kind


def dice_in(text: str) -> str:
    """The 13356 of "had 13356", "'s dice were 13356" or 手上是13356."""
    return _AROUND_DICE.sub("", text).strip()


def ways_to_cut(line: str, seating: Seating, *, is_story: bool) -> list[list[str]]:
    """The ways to read a line as clauses of one player or a count each, the likeliest first.

    One of them leaves it whole. The "I" of "Tom 4x3, I call" is likelier to be another player in
    a story, and to be Tom in a record with headers or after "Tom:".
    """
    freely = _clauses(line, (*seating.players, *seating.self_words), runs_on=True)
    if freely == [line]:
        return [freely]
    by_names = _clauses(line, seating.players, runs_on=False)
    is_told = is_story and _lines.first_word(line) == line
    ways = [freely, by_names, [line]] if is_told else [by_names, [line], freely]
    return [way for at, way in enumerate(ways) if way not in ways[:at]]


def without_caller(clause: str, seating: Seating, caller: str) -> str:
    """Turns "Tom challenged Jess" into "Tom challenged you", if Jess is the last caller."""
    if (match := _OPENED_CALLER.search(clause)) is None:
        return clause
    name = match["name"]
    is_dare = loose_key(name) in SELF_WORDS and _lines.first_word(clause) != clause  # 小王：开我
    is_number = any(word.value for word in words_of(name) or ())  # open 2
    if is_dare or is_number or seating.find(name) != seating.find(caller):
        return clause
    return f"{clause[: match.start('name')]} you{' bluff' * ('bluff' in match['rest'])}"


def _clauses(line: str, names: tuple[str, ...], *, runs_on: bool) -> list[str]:
    """With ``runs_on``, Chinese needs no gap before a name, and a move may be in quotes."""
    text = unicodedata.normalize("NFKC", line)

    def mask(name: re.Match[str]) -> str:
        is_speech = runs_on and name.lastindex and kind_of_move(name[0])  # Tom said “four 3s”
        return name[0] if is_speech else "\x01".ljust(len(name[0]), "\x02")

    masked = _any_of(names, runs_on).sub(mask, text)
    clauses, player = [], ""
    # The present clause: any name that must be put before it, its start, and the end of its name.
    implied, start, said_from, end = "", 0, 0, len(text)
    for match in _BEGINNING.finditer(masked):
        if match[0] == "#":
            end = match.start()
            break
        if match["within"]:
            continue
        # In "Ming: 我开" the second name is a part of the move.
        is_new = bool(text[said_from : match.start()].strip(_GAPS + ":"))
        if is_new:
            clauses.append(implied + text[start : match.start()].lstrip(_GAPS))
            is_outcome = match["and_lost"] is not None
            implied, start = (f"{player} ", match.end()) if is_outcome else ("", match.start())
        if match["name"] and (is_new or not player):
            player = text[match.start() : match.end()]
        said_from = match.end()
    if not clauses:
        return [line]
    clauses.append(implied + text[start:end])
    said = (clause for clause in clauses if not _LEAD_IN.fullmatch(clause))
    return [_LINKS_AT_THE_END.sub("", clause).rstrip(_GAPS) for clause in said] or [line]


@lru_cache(maxsize=64)
def _any_of(names: tuple[str, ...], runs_on: bool) -> re.Pattern[str]:
    """Finds these names, and any in quotes, where a clause could begin."""
    spelled = sorted((unicodedata.normalize("NFKC", name) for name in names), key=len, reverse=True)
    whole = (re.escape(n).replace("'", "['’]") + _END_OF_A_NAME * n[-1].isascii() for n in spelled)
    gap = f"{_AFTER_A_GAP}|{_AFTER_A_CHINESE_MOVE}" if runs_on else _AFTER_A_GAP
    return re.compile(f"(?:{gap})(?:{'|'.join((QUOTED.pattern, *whole))})", re.IGNORECASE)


def title_length(lines: Sequence[tuple[int, str]]) -> int:
    """How many lines stand above the first header or the first play."""
    above = list(takewhile(lambda line: _header_of(line[1]) in (None, "format"), lines))
    below = (lines[at][1] for at in range(len(above), len(lines)))
    headers = set(map(_header_of, takewhile(lambda text: not _is_play(text), below)))
    mentions = [] if {"game", "players"} <= headers else list(_mentions(lines))
    for at, (number, text) in enumerate(above):
        if _lines.looks_like_a_throw(text[: _lines.LONGEST_LINE]):
            return at
        if mentions and number <= mentions[-1].line and _begins_play(number, text, mentions):
            return at
    return len(above)


def _begins_play(number: int, text: str, mentions: Sequence[_Mention]) -> bool:
    """Whether a line has dice or a call, unlike "Friday 13", or is about somebody who plays."""
    here = [each for each in mentions if each.line == number]
    later = {each.name for each in mentions if each.line > number}
    if any(each.kind in ("dice", "call") or each.name in later for each in here):
        return True
    return re.split(r"[\s:]*\d", _lines.bare(text), maxsplit=1)[0] in later


def listed_players(listed: str, play: Iterable[tuple[int, str]]) -> list[str]:
    """The players of a ``players:`` line. "Tom and Jess" is two if the play names either alone."""
    names = listed_names(listed)
    quoted = {name for match in QUOTED.finditer(listed) for name in match.groups()}
    joined = [name for name in names if JOINING_WORD.search(name) and name not in quoted]
    lines = list(_searched(_until_new_players(play))) if joined else []
    text = loose_key(" ".join(line for _, line in lines))
    joined = [name for name in joined if loose_key(name) not in text]
    if not joined:
        return names
    others = Seating([name for name in names if name not in joined])
    named = {each.name for each in _mentions(lines) if others.find(each.name) is None}
    players = []
    for name in names:
        parts = _parts_of(name, named) if name in joined else []
        is_named_in_part = any(Seating(parts).find(each) is not None for each in named)
        players += parts if parts and (is_named_in_part or len(names) == 1) else [name]
    return players


def _parts_of(joined: str, named: set[str]) -> list[str]:
    """The names in 阿明和小王. One that the play has, such as 阿和, is kept whole."""
    known = "".join(f"{re.escape(name)}|" for name in sorted(named, key=len, reverse=True))
    join = rf"\s*(?:{JOINING_WORD.pattern})\s*"
    return re.findall(rf"(?:{join})??({known}(?!{join}).+?)(?:{join}|$)", joined, re.IGNORECASE)


def players_in(play: Iterable[tuple[int, str]]) -> list[str]:
    """Those whom the play names, in the order that their calls go round, the first caller first."""
    mentions = list(_mentions(_until_new_players(play)))
    calls: list[tuple[str, str]] = []
    opens: list[tuple[str, str]] = []
    caller, forward = None, True
    for _, name, kind in mentions:
        if caller is not None and kind != "dice" and kind != "outcome":
            pairs = opens if kind == "action" else calls
            pairs.append((caller, name) if forward else (name, caller))
        caller = name if kind in ("number", "call", "reversal") else None
        forward = caller is None or forward != (kind == "reversal")
    # Each player begins as a row alone. A call seats its row after that of the caller before. So
    # does an open, which may have come out of turn, where the calls have left it free.
    in_order = sorted(mentions, key=lambda each: each.kind == "dice")
    rows = [[name] for name in dict.fromkeys(each.name for each in in_order)]
    first = rows[0][0] if rows else ""
    for before, after in calls + opens:
        left = next((row for row in rows if row[-1] == before), None)
        right = next((row for row in rows if row[0] == after), None)
        if left and right and left is not right:
            rows.remove(right)
            left += right
    names = [name for row in rows for name in row]
    return names[names.index(first) :] + names[: names.index(first)] if names else []


def _header_of(line: str) -> str | None:
    header = _lines.read_header(line[: _lines.LONGEST_LINE])
    return header[0] if header else None


def _is_play(line: str) -> bool:
    return not (line[0] in "#＃" or _header_of(line) or _lines.is_heading(line[:100]))


def _until_new_players(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    return takewhile(lambda line: _header_of(line[1]) != "players", lines)


def _searched(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """The lines of play, without their comments, up to ``_SEARCHED`` characters."""
    left = _SEARCHED
    for number, line in lines:
        if _is_play(line):
            text = _lines.bare(line[: _lines.LONGEST_LINE])
            yield number, text
            if (left := left - len(text)) < 0:
                return


def _mentions(lines: Iterable[tuple[int, str]]) -> Iterator[_Mention]:
    """Each name in the play, as it was first spelled. What cannot be read is passed over."""
    found, spellings = [], dict[str, str]()
    for number, line in _searched(lines):
        known = (*list(spellings.values())[: 2 * MAX_PLAYERS], *SELF_WORDS)
        clauses = _clauses(line, known, runs_on=True)
        for part in (part for clause in clauses for part in _PAUSE.split(clause)):
            for name, kind in _named_in(part, spellings):
                if (key := loose_key(name)) in SELF_WORDS:
                    key, name = "me", "me" if name[0].isascii() else "我"
                found.append(_Mention(number, spellings.setdefault(key, name), kind))
    # "Tom quickly opened" is a line that cannot be read, and not one by a new player.
    return (each for each in found if not _holds_a_name(each.name, spellings))


def _holds_a_name(name: str, known: dict[str, str]) -> bool:
    parts = (part for end in _ends(name)[:-1] for part in (name[:end], name[end:]))
    return any(loose_key(part) in known for part in parts)


def _named_in(text: str, known: dict[str, str]) -> Iterator[tuple[str, _Kind]]:
    """Takes a name and the longest move that follows it, and then again from what is left."""
    while text := text.strip(_GAPS + "”)"):
        if lead_in := _LEAD_IN.match(text):
            text = text[lead_in.end() :]
        if read_count(text):
            return
        readings = (
            (name, kind, rest[end:])
            for name, rest in _first_names(text, known)
            for end in reversed(_ends(rest)[:_MOST_WORDS_IN_A_MOVE])
            if (kind := _kind_of(rest[:end].lstrip(" \t:")))
        )
        if (reading := next(readings, None)) is None:
            return
        name, kind, text = reading
        yield name, kind


def _first_names(text: str, known: dict[str, str]) -> list[tuple[str, str]]:
    """The names that a text could begin with, each with the rest of it, the likeliest first."""
    if quoted := take_quoted(text):
        return [quoted]

    def unlikeliness(name: str) -> int:
        if loose_key(name) in known or loose_key(name) in SELF_WORDS:
            return -len(name)
        # Most Chinese names have two characters, even if the second is a move's word: 阿飞, 张三.
        return 2 if name[-1] in "喊叫说說" else 1 if re.fullmatch(_CHINESE, name) else 0

    names = [text[:end] for end in _ends(text.partition(":")[0])[:_MOST_WORDS_IN_A_NAME]]
    return [(name, text[len(name) :]) for name in sorted(names, key=unlikeliness)]


def _ends(text: str) -> list[int]:
    return [boundary.start() for boundary in _BOUNDARY.finditer(text)]


@lru_cache(maxsize=4096)
def _kind_of(said: str) -> _Kind | None:
    dice = dice_in(said)
    if said.isdigit() and 1 < len(said) < 5:
        return "number"
    if _CUP.fullmatch(dice) and not (dice[0].isalpha() and kind_of_move(said) and len(dice) < 5):
        return "dice"
    if kind := kind_of_move(said):
        return kind
    if dice != said and DICE.fullmatch(dice):
        return "dice"
    return "outcome" if read_verdict(said, 0) else None
