"""Da Hua as people type it from memory: ``I had 13356``, ``me 3x3, Tom 4x3, then I called him``.

This cuts such lines into clauses of one player each. The reader says what a clause means.
"""

import re
import unicodedata
from functools import lru_cache
from typing import Final

from shaizhong.notation import _lines
from shaizhong.notation._lexicon import words_of
from shaizhong.notation._moves import kind_of_move
from shaizhong.notation._names import QUOTED, SELF_WORDS, Seating, loose_key
from shaizhong.notation._outcomes import COUNT_WORDS

DIE: Final = re.compile("[1-6⚀-⚅一二三四五六幺?]")
DICE: Final = re.compile(rf"(?:{DIE.pattern}|[\s,、./()\[\]。\-\ufe0e\ufe0f])+")
#: The words that may stand between a name and its dice, or between the last two dice.
_AROUND_DICE: Final = re.compile(
    rf"^(?:(?:{_lines.ROLLS.pattern}|['’]s|dice|hand|cup|ha[dsv]e?|got|held|holds?|show(?:ed|s)"
    r"|threw|shook|were|was|are|is|a|[骰色]子|[点點][数數]|手[上里裡]|[拿得][到了着著]?|[的有是系係了])"
    r"[\s:=]*)+|\band\b|[&和]",
    re.IGNORECASE,
)

#: What may part two clauses.
GAPS: Final = " \t,、;.。!→/|"
_AFTER_A_GAP: Final = rf"(?<![^{GAPS}])|(?<=\d)(?![\x00-\x7f])"
#: Chinese may run on from one player's move to the next name: 我三个四阿明开.
_AFTER_A_CHINESE_MOVE: Final = r"(?<=[一二三四五六斋齋飞飛开開了后後着著果])"
#: A Latin name ends with its word, or before a Chinese call: Ana5个3.
_END_OF_A_NAME: Final = r"(?:(?![a-z0-9])|(?<!\d)(?=\d+[个個]))"
#: Words and signs that only lead from one clause to the next.
_LINK: Final = (
    r"\b(?:and|then|so|but|finally)\b|[&>•·*–—-]"
    r"|然[后後]|[之最][后後]|接[着著]|跟住|[于於]是|[结結]果"
)
_LINKS_AT_THE_END: Final = re.compile(rf"(?:(?:{_LINK})[{GAPS}]{{0,3}}){{1,3}}$", re.IGNORECASE)
#: What may come before a clause's name and says nothing: "then", a bullet, "1." or "Round 2:".
LEAD_IN: Final = re.compile(
    rf"(?:(?:{_LINK}|{_lines.ROUND_NUMBER}|\d+[.)、](?!\d))[{GAPS}:]*)++", re.IGNORECASE
)
#: An open that names the caller is a verb, the name and perhaps more: "called Jess a liar".
_OPENS: Final = (
    r"\b(?:call(?:s|ed)?|challenge[sd]?|open(?:s|ed)?|doubt(?:s|ed)?|believe)\s+"
    r"|(?:[开開抓劈]|不信|[质質]疑)了?\s*"
)
_AFTER_A_CALLER: Final = r"(?:['’]s\s+(?:call|bid)|(?:['’]s)?\s+bluff|\s+a\s+liar|\s+out|了)?"
_OPENED_CALLER: Final = re.compile(
    rf"(?:{_OPENS})(?P<name>[^\s(].{{0,50}}?)(?P<rest>{_AFTER_A_CALLER})[ .。!]{{0,5}}$",
    re.IGNORECASE,
)
#: What stands for a name once ``clauses_of`` has masked it, so that one pattern serves every table.
_NAME: Final = "\x01\x02*"
_CLAUSE_ENDS: Final = rf"\s*(?:[,;.。!#/|]|$|{_LINK}|{COUNT_WORDS}|{_NAME})"
#: Finds a comment, or where a clause may begin, in a line whose names are masked.
_BEGINNING: Final = re.compile(
    rf"#|(?P<name>{_NAME})"
    # These begin nothing: the Jess of "Tom called Jess", and 结果 where it means "in the end".
    rf"|(?P<within>(?:{_OPENS}){_NAME}(?={_AFTER_A_CALLER}{_CLAUSE_ENDS})|[结結]果(?={_NAME}))"
    rf"|(?:{_AFTER_A_GAP}|{_AFTER_A_CHINESE_MOVE})(?:{COUNT_WORDS}"
    # The player of this outcome is that of the clause before: "Tom opened and lost".
    r"|(?P<and_lost>(?:and|but)\s+(?=los[et]|w[io]n|dr[ai]nk)|(?=[输輸赢贏喝]了)))",
    re.IGNORECASE,
)


def dice_in(text: str) -> str:
    """The 13356 of "had 13356", "'s dice were 13356" or 手上是13356."""
    return _AROUND_DICE.sub("", text).strip()


def ways_to_cut(line: str, seating: Seating, *, is_story: bool) -> list[list[str]]:
    """The ways to read a line as clauses of one player or a count each, the likeliest first.

    One of them leaves it whole. The "I" of "Tom 4x3, I call" is likelier to be another player in
    a record that lacks a header (``is_story``), and otherwise, or after "Tom:", to be Tom.
    """
    freely = clauses_of(line, (*seating.players, *seating.self_words), runs_on=True)
    if freely == [line]:
        return [freely]
    by_names = clauses_of(line, seating.players, runs_on=False)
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


def clauses_of(line: str, names: tuple[str, ...], *, runs_on: bool) -> list[str]:
    """The parts of a line that each begin with one of these names, or with a count.

    With ``runs_on``, Chinese needs no gap before a name, and a move may be in quotes.
    """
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
        is_new = bool(text[said_from : match.start()].strip(GAPS + ":"))
        if is_new:
            clauses.append(implied + text[start : match.start()].lstrip(GAPS))
            is_outcome = match["and_lost"] is not None
            implied, start = (f"{player} ", match.end()) if is_outcome else ("", match.start())
        if match["name"] and (is_new or not player):
            player = text[match.start() : match.end()]
        said_from = match.end()
    if not clauses:
        return [line]
    clauses.append(implied + text[start:end])
    said = (clause for clause in clauses if not LEAD_IN.fullmatch(clause))
    return [_LINKS_AT_THE_END.sub("", clause).rstrip(GAPS) for clause in said] or [line]


@lru_cache(maxsize=64)
def _any_of(names: tuple[str, ...], runs_on: bool) -> re.Pattern[str]:
    """Finds these names, and any in quotes, where a clause could begin."""
    spelled = sorted((unicodedata.normalize("NFKC", name) for name in names), key=len, reverse=True)
    whole = (re.escape(n).replace("'", "['’]") + _END_OF_A_NAME * n[-1].isascii() for n in spelled)
    gap = f"{_AFTER_A_GAP}|{_AFTER_A_CHINESE_MOVE}" if runs_on else _AFTER_A_GAP
    return re.compile(f"(?:{gap})(?:{'|'.join((QUOTED.pattern, *whole))})", re.IGNORECASE)
