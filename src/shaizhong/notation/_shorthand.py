"""Da Hua as people type it from memory: ``I had 13356``, ``me 3x3, Tom 4x3, then I called him``.

This cuts such lines into clauses of one player each. The reader says what a clause means.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Final

from shaizhong.notation import _lines
from shaizhong.notation._lexicon import words_of
from shaizhong.notation._moves import kind_of_move
from shaizhong.notation._names import QUOTED, SELF_WORDS, Seating, loose_key, quote
from shaizhong.notation._outcomes import COUNT_WORDS, read_verdict
from shaizhong.notation._rolls import CUP, dice_in

#: What may part two clauses.
GAPS: Final = " \t,、;.。!→/|"
_AFTER_A_GAP: Final = rf"(?<![^{GAPS}])|(?<=\d)(?![\x00-\x7f])"
#: Chinese may run on from one player's move to the next name: 我三个四阿明开.
_AFTER_A_CHINESE_MOVE: Final = r"(?<=[一二三四五六斋齋飞飛开開了后後着著果被])"
#: A Latin name ends with its word, or before a Chinese call: Ana5个3.
_END_OF_A_NAME: Final = r"(?:(?![a-z0-9])|(?<!\d)(?=\d+[个個]))"
#: Words and signs that only lead from one clause to the next.
_LINK: Final = (
    r"\b(?:and|then|so|but|finally|next)\b|[&>•·*–—-]"
    r"|然[后後]|[之最][后後]|接[着著]|跟住|[于於]是|[结結]果|被"
)
#: Ways to mark a new round that could also be a player's line, and so are tried last.
_NEW_ROUND: Final = (
    r"\b(?:round|game|hand|r)\s*"
    r"(?:\d\d?(?![\s,]*\d)|one|two|three|four|five|six|seven|eight|nine|ten)\b"
    r"|\b(?:next|new|last|first|second|third|[a-z]+th|\d+[a-z]{2})\s+(?:round|game|hand)\b"
    r"|(?:第\s*[\d一二两兩三四五六七八九十百]+\s*|下一)(?:[局轮輪把盘盤]|回合)"
)
_LOOSE_HEADING: Final = re.compile(rf"[\W_]*(?:{_NEW_ROUND}|next)[\W_]*", re.IGNORECASE)
_ROUND_MARK: Final = re.compile(f"{_lines.ROUND_NUMBER}|{_NEW_ROUND}", re.IGNORECASE)
_LINKS_AT_THE_END: Final = re.compile(
    rf"(?:(?:{_LINK}|(?<=[{GAPS}])(?:{_ROUND_MARK.pattern}):?)[{GAPS}]{{0,3}}){{1,3}}$",
    re.IGNORECASE,
)
#: What may come before a clause's name and says nothing: "then", a bullet, "1." or "Round 2:".
_LEAD_IN: Final = re.compile(
    rf"(?:(?:{_ROUND_MARK.pattern}|{_LINK}|\d+[.)、](?!\d))[{GAPS}:]*)++", re.IGNORECASE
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
    rf"|(?:{_AFTER_A_GAP}|{_AFTER_A_CHINESE_MOVE})(?:(?:{COUNT_WORDS})(?!\s*(?:[,;.。!]|$))"
    # The player of this outcome is that of the clause before: "Tom opened and lost".
    r"|(?P<and_lost>(?:and|but)\s+(?=los[et]|w[io]n|dr[ai]nk)|(?=[输輸赢贏喝]了)))",
    re.IGNORECASE,
)
#: Punctuation before an outcome that begins with no name or count word: "I opened, 5 threes".
_AFTER_A_WORD: Final = re.compile(r"(?<=[^\W\d])\s*[,;.。!(]+\s*(?=\w)")
_LOSER_OR_WINNER: Final = re.compile(
    r"(?:the )?(?:(loser|[输輸]家)|winner|[赢贏]家)(?: is| was|是)?[\s:]+([^,;.。!]+)",
    re.IGNORECASE,
)
_PRONOUN: Final = re.compile(r"s?he\b|[他她佢]", re.IGNORECASE)


def is_loose_heading(line: str) -> bool:
    """Whether a line could only mark a new round: ``Game 2``, ``Second round``, ``下一局``."""
    return _LOOSE_HEADING.fullmatch(_lines.bare(line)) is not None


def marks_a_round(line: str, *, after_its_start: bool) -> bool:
    """Whether a line holds words such as "Round 2"."""
    text = _lines.bare(line[: _lines.LONGEST_LINE])
    return _ROUND_MARK.search(without_lead_in(text) if after_its_start else text) is not None


def without_lead_in(text: str) -> str:
    return text[lead_in.end() :] if (lead_in := _LEAD_IN.match(text)) else text


def ownerless_dice(line: str) -> str | None:
    """The dice of a line that names nobody, such as "Dice: 13356". They are the writer's."""
    dice = dice_in(without_lead_in(line)).strip(GAPS)
    return dice if CUP.fullmatch(dice) else None


def ways_to_cut(line: str, seating: Seating, *, is_story: bool) -> Iterator[list[str]]:
    """The ways to read a line as clauses of one player or a count each, the likeliest first.

    One of them leaves it whole. The "I" of "Tom 4x3, I call" is likelier to be another player in
    a record that lacks a header (``is_story``), and otherwise, or after "Tom:", to be Tom.
    """
    everybody = (*seating.players, *seating.self_words)
    ways = [freely := clauses_of(line, everybody, runs_on=True)]
    if freely != [line]:
        by_names = clauses_of(line, seating.players, runs_on=False)
        is_told = is_story and _lines.first_word(line) == line
        ways = [freely, by_names, [line]] if is_told else [by_names, [line], freely]
    yield from (way for at, way in enumerate(ways) if way not in ways[:at])
    text = _lines.bare(line)
    if seating.writer is not None and (dice := ownerless_dice(text)):
        yield [f"me rolls {dice}"]
    text = _LOSER_OR_WINNER.sub(lambda said: f"{said[2]} {'loses' if said[1] else 'wins'}", text)
    clauses = clauses_of(text, everybody, runs_on=True)
    if (apart := [part for clause in clauses for part in _AFTER_A_WORD.split(clause)]) not in ways:
        yield apart


def without_pronoun(clause: str, seating: Seating, rivals: tuple[str, str]) -> str:
    """Gives "he lost" or "he had 22346" to the writer's rival, if the writer was in the duel."""
    others = [name for name in rivals if seating.find(name) != seating.writer]
    pronoun = _PRONOUN.match(clause)
    if pronoun is None or len(others) != 1 or seating.find(pronoun[0]) is not None:
        return clause
    said = _lines.bare(clause[pronoun.end() :])
    is_outcome = read_verdict(said) or CUP.fullmatch(dice_in(said))
    return f"{quote(others[0])}: {said}" if is_outcome else clause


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

    any_name = _any_of(names, runs_on)
    masked = any_name.sub(mask, text)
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
    return list(_without_links(clauses, any_name)) or [line]


def _without_links(clauses: list[str], any_name: re.Pattern[str]) -> Iterator[str]:
    """Drops what only leads to the next clause. A name is kept, even if it is such a word."""
    for clause in clauses:
        name = any_name.match(clause)
        if name or not _LEAD_IN.fullmatch(clause):
            links = _LINKS_AT_THE_END.search(clause, name.end() if name else 0)
            yield clause[: links.start() if links else None].rstrip(GAPS)


@lru_cache(maxsize=64)
def _any_of(names: tuple[str, ...], runs_on: bool) -> re.Pattern[str]:
    """Finds these names, and any in quotes, where a clause could begin."""
    spelled = sorted((unicodedata.normalize("NFKC", name) for name in names), key=len, reverse=True)
    whole = (re.escape(n).replace("'", "['’]") + _END_OF_A_NAME * n[-1].isascii() for n in spelled)
    gap = f"{_AFTER_A_GAP}|{_AFTER_A_CHINESE_MOVE}" if runs_on else _AFTER_A_GAP
    return re.compile(f"(?:{gap})(?:{'|'.join((QUOTED.pattern, *whole))})", re.IGNORECASE)
