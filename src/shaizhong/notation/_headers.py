"""What a record's headers say, and what its play shows where they are left out.

With no ``players:`` line, the players are whoever has dice or a move after their name. The search
for them passes over what it cannot read: the reader then meets that line, and refuses it.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import combinations, dropwhile, takewhile
from typing import Final, Literal, NamedTuple, TypeAlias

from shaizhong import _messages
from shaizhong.errors import BadRules, Unreadable
from shaizhong.games import GAMES, DaHua, DaHuaRules, parse_rules
from shaizhong.games._internal import MAX_PLAYERS, AnyRules
from shaizhong.notation import _lines
from shaizhong.notation._lines import header_of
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
from shaizhong.notation._outcomes import read_bare_count, read_count, read_number, read_verdict
from shaizhong.notation._rolls import CUP, DICE, dice_in, looks_like_a_throw
from shaizhong.notation._shorthand import (
    GAPS,
    clauses_of,
    is_loose_heading,
    ownerless_dice,
    without_lead_in,
)

#: How many characters of play are searched for names, which is about a hundred rounds.
_SEARCHED: Final = 10_000
#: Punctuation that ends a clause, unlike the commas between dice.
_PAUSE: Final = re.compile(r"[,、;.。!→/|](?!\s*[\d?⚀-⚅])")
_CHINESE: Final = "[\u3400-\u9fff]"
#: Where a name or a move may end: after a word, beside a Chinese character, or as in "Ana5个3".
_BOUNDARY: Final = re.compile(
    rf"(?<=[^\s:])(?=[\s:⚀-⚅]|$|{_CHINESE})|(?<={_CHINESE})|(?<=[A-Za-z])(?=\d+[个個]|['’]s\b)"
)
_NO_NAMES: Final = (
    *("he", "she", "they", "we", "it", "there", "someone", "somebody", "everyone", "everybody"),
    *("他", "她", "佢", "我们", "大家", "有人"),
)
#: What people also call each game, in lower case and without spaces.
_OTHER_NAMES: Final = {
    "dahua": ("吹牛", "liarsdice"),
    "zuilu": ("zuilv",),
    "honghei": ("红黑", "紅黑", "redblack", "hongheidanshuang", "红黑大小单双", "紅黑大小單雙"),
}
_MOST_WORDS_IN_A_NAME: Final = 5
_MOST_WORDS_IN_A_MOVE: Final = 12
#: The share of their letters that two names must have in common to be taken for a slip. It is
#: higher for two that are in one round, since most of those are two people.
_ALIKE: Final = 0.5
_ALIKE_IN_ONE_ROUND: Final = 0.8

#: Lines at the top that are headers, though not written as such: "rules - club", "Perudo".
_LOOSE_HEADER: Final = re.compile(
    r"(?:players(?: were| are)?[ =–—-]++|玩家[有是 ])(?P<players>[^:,、]+[,、].*)"
    r"|(?:rules?|[规規][则則])[ =–—是-]*+(?P<rules>.+)"
    r"|(?:(?:game|[游遊][戏戲])[ =–—是-]*+|(?=perudo$))(?P<game>.+)",
    re.IGNORECASE,
)
#: A call or a cup in a line that cannot be read, which is then a slip and not a title.
_TRACE_OF_PLAY: Final = re.compile(
    r"\b\d+ ?x ?[1-6]\b|[\d一二两三四五六七八九十][个個][1-6一二三四五六](?!\w)"
    r"|(?<![\d/.-])[1-6]{5}(?!\d)|\b(?:[1-6]['’]?s|twos|threes|fours|fives|sixes)\b",
    re.IGNORECASE,
)
_TABLE_SIZE: Final = re.compile(r"(\w+) (?:players|people|of us)|(\d+|[三四五六七八九十])[个個]?人")

#: ``number`` is digits alone, which are probably a call but may be part of a title.
_Kind: TypeAlias = Literal["dice", "number", "call", "reversal", "action", "outcome"]
#: Each has a caller, and the player who sits next or who opened.
_Pairs: TypeAlias = list[tuple[str, str]]


class _Mention(NamedTuple):
    """A name that was found in a line, and the kind of thing that follows it."""

    line: int
    name: str
    kind: _Kind


def check_format(value: str) -> None:
    version = re.fullmatch(r"0*([1-9][0-9]*)(?:\.0+)?", value)
    if version is None:
        raise Unreadable("unreadable_format", text=value, known=_lines.FORMAT)
    if int(version[1]) > _lines.FORMAT:
        raise Unreadable("newer_record_format", format=value, known=_lines.FORMAT)


def read_game_name(text: str) -> str:
    """A game's name from any way of writing it: ``Zui Lü``, ``zuilu``, ``醉绿``."""
    key = _letters(text)
    for game in GAMES:
        names = (_messages.text(f"game.{game}", language) for language in _messages.LANGUAGES)
        if key == game or key in _OTHER_NAMES.get(game, ()) or key in map(_letters, names):
            return game
    raise BadRules("unknown_game", game=text, choices=list(GAMES))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text[:100]))).casefold()


def read_game(text: str) -> tuple[str, str]:
    """The game of a ``game:`` line, and the preset if it names one instead, as ``perudo`` does."""
    try:
        return read_game_name(text), ""
    except BadRules:
        with suppress(BadRules):
            if text.isalpha():
                return DaHua.name, str(DaHuaRules.parse(text))
        raise


def read_rules(game: str, preset: str, text: str) -> AnyRules:
    """The rules of a ``rules:`` line. ``preset`` is used if the line names none."""
    names_one = text and not re.match(r"[\w-]+\s*=", text)
    return parse_rules(game, text if names_one else f"{preset} {text}")


def without_title(lines: list[str]) -> list[str]:
    """The lines, with any above the first header and the first play made blank.

    Where ``game:`` or ``players:`` is missing, a title may say what they would have.
    """
    # The test of length passes quickly over a great many short lines.
    headers = (at for at, line in enumerate(lines) if len(line) > 2 and header_of(line))
    end = next((at for at in headers if header_of(lines[at]) != "format"), len(lines))
    below = takewhile(lambda line: not _is_play(line[1]), numbered(lines, end))
    given = {header_of(text) for _, text in below}
    is_story = not {"game", "players"} <= given
    mentions = _mentions(numbered(lines)) if is_story else []
    kept, remarks = {}, []
    for number, text in _searched(numbered(lines[:end])):
        if is_story and (header := _loose_header(text)) and header_of(header) not in given:
            kept[number] = header
        elif looks_like_a_throw(text) or (mentions and _begins_play(number, text, mentions)):
            end = number - 1
            break
        else:
            remarks.append((number, text))
    if "players" not in {*given, *map(header_of, kept.values())}:
        _check_table_size(remarks, {each.name for each in mentions if each.line > end})
    title = [line if len(line) > 2 and header_of(line) else "" for line in lines[:end]]
    for number, header in kept.items():
        title[number - 1] = header
    return title + lines[end:]


def numbered(lines: Sequence[str], start: int = 0) -> Iterator[tuple[int, str]]:
    """The lines from this place on that are neither blank nor comments, with their numbers."""
    places = range(start, len(lines))
    return ((at + 1, lines[at]) for at in places if lines[at] and lines[at][0] not in "#＃")


def _loose_header(text: str) -> str | None:
    """The header that a line of a title amounts to. "Game night" is none."""
    if (match := _LOOSE_HEADER.fullmatch(text)) is None or _TRACE_OF_PLAY.search(text):
        return None
    with suppress(BadRules):
        if match["game"]:
            read_game(match["game"])
        if match["rules"]:
            DaHuaRules.parse(match["rules"])
        return f"{match.lastgroup}: {match[match.lastindex or 0]}"
    return None


def _begins_play(number: int, text: str, mentions: Sequence[_Mention]) -> bool:
    """Whether a line has dice or a call, unlike "Friday 13", or is about somebody who plays."""
    here = [each for each in mentions if each.line == number]
    later = {each.name for each in mentions if each.line > number}
    if any(each.kind in ("dice", "call") or each.name in later for each in here):
        return True
    first_words = re.split(r"[\s:]*\d", text, maxsplit=1)[0]
    return first_words in later or _TRACE_OF_PLAY.search(text) is not None


def _check_table_size(title: Iterable[tuple[int, str]], names: set[str]) -> None:
    """Refuse a title such as "5 players" or "me, Tom and Jess" if the play names fewer."""
    seating = Seating(sorted(names))
    for number, text in title:
        listed = re.split(f"[,、]|{JOINING_WORD.pattern}", text.rpartition(":")[2])
        found = [seating.find(name.strip()) is not None for name in listed]
        size = len(listed) if found[0] and sum(found) > 1 else 0
        if stated := _TABLE_SIZE.search(text.casefold()):
            size = read_number(stated[1] or stated[2]) or 0
        if names and len(names) < size <= MAX_PLAYERS:
            raise Unreadable("more_players", size=size, players=sorted(names)).at_line(number)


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
    mentions = _mentions(_until_new_players(play))
    calls: _Pairs = []
    opens: _Pairs = []
    caller, forward = None, True
    for _, name, kind in mentions:
        if caller is not None and kind != "dice" and kind != "outcome":
            pairs = opens if kind == "action" else calls
            pairs.append((caller, name) if forward else (name, caller))
        caller = name if kind in ("number", "call", "reversal") else None
        forward = caller is None or forward != (kind == "reversal")
    _check_spellings(mentions, calls, opens)
    # Each player begins in a row of their own, and each pair of calls joins two rows end to end.
    # An open may have come out of turn, so it joins only rows that the calls have left apart.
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


def calls_follow(lines: Sequence[str], number: int) -> bool:
    """Whether a call follows the dice of this line, before any blank line or heading."""
    near = enumerate(lines[number - 1 : number + MAX_PLAYERS], number)
    mentions = _mentions(takewhile(lambda line: line[1] and _is_play(line[1]), near))
    kinds = [each.kind for each in mentions]
    return bool({"call", "number"}.intersection(dropwhile(lambda kind: kind != "dice", kinds)))


def _check_spellings(mentions: Sequence[_Mention], calls: _Pairs, opens: _Pairs) -> None:
    """Refuse two like names if the play would fit one player as well."""
    rounds: dict[str, set[int]] = {}
    number, has_ended = 0, False
    for _, name, kind in mentions:
        ends = kind in ("action", "outcome")
        number, has_ended = number + (has_ended and not ends), ends
        rounds.setdefault(name, set()).add(number)
    # More names than a table seats are refused in any case.
    for pair in combinations(list(rounds)[: 2 * MAX_PLAYERS], 2):
        least = _ALIKE_IN_ONE_ROUND if rounds[pair[0]] & rounds[pair[1]] else _ALIKE
        if SequenceMatcher(None, loose_key(pair[0]), loose_key(pair[1])).ratio() < least:
            continue
        is_distinct = any(name[-1].isdigit() or name in SELF_WORDS for name in pair)
        have_met = any(set(each) == set(pair) for each in calls + opens)
        followed = {before for before, after in calls if after in pair}
        followers = {after for before, after in calls if before in pair}
        if not (is_distinct or have_met) and len(followed) < 2 and len(followers) < 2:
            usual, rare = sorted(pair, key=lambda name: -len(rounds[name]))
            line = next(each.line for each in mentions if each.name == rare)
            raise Unreadable("like_names", name=rare, other=usual).at_line(line)


def _is_play(line: str) -> bool:
    return not (header_of(line) or _lines.is_heading(line[:100]) or is_loose_heading(line[:100]))


def _until_new_players(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    return takewhile(lambda line: header_of(line[1]) != "players", lines)


def _searched(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """The lines of play, without their comments, up to ``_SEARCHED`` characters."""
    left = _SEARCHED
    for number, line in lines:
        if _is_play(line):
            text = _lines.bare(line[: _lines.LONGEST_LINE])
            yield number, text
            if (left := left - len(text)) < 0:
                return


def _mentions(lines: Iterable[tuple[int, str]]) -> list[_Mention]:
    """Each name in the play, spelled as it was the first time."""
    found, spellings = [], dict[str, str]()
    for number, line in _searched(lines):
        if ownerless_dice(line):
            found.append(_Mention(number, "", "dice"))
            continue
        known = (*list(spellings.values())[: 2 * MAX_PLAYERS], *SELF_WORDS)
        clauses = clauses_of(line, known, runs_on=True)
        for part in (part for clause in clauses for part in _PAUSE.split(clause)):
            for name, kind in _named_in(part, spellings):
                if (key := loose_key(name)) in SELF_WORDS:
                    key, name = "me", "me" if name[0].isascii() else "我"
                found.append(_Mention(number, spellings.setdefault(key, name), kind))
    # Dice with no name are the writer's, however the other lines spell that.
    found = [each._replace(name=each.name or spellings.get("me", "")) for each in found]
    # "Tom quickly opened" is a line that cannot be read, and not one by a new player.
    movers = {each.name for each in found if each.kind != "outcome"}
    names = {name for name in movers if name and not _holds_a_name(name, spellings)}
    return [each for each in found if each.name in names and loose_key(each.name) not in _NO_NAMES]


def _holds_a_name(name: str, known: dict[str, str]) -> bool:
    """Whether a name begins or ends with another, or with a pronoun."""
    parts = (part for end in _ends(name)[:-1] for part in (name[:end], name[end:]))
    return any(loose_key(part) in (*known, *_NO_NAMES) for part in parts)


def _named_in(text: str, known: dict[str, str]) -> Iterator[tuple[str, _Kind]]:
    """Takes a name and the longest move that follows it, and then again from what is left."""
    while text := text.strip(GAPS + "”)"):
        text = without_lead_in(text)
        if read_count(text) or read_bare_count(text) or _TABLE_SIZE.search(text):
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
    if CUP.fullmatch(dice):
        return "dice"
    if kind := kind_of_move(said):
        return kind
    if dice != said and DICE.fullmatch(dice):
        return "dice"
    return "outcome" if read_verdict(said) else None
