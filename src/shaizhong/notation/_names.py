"""Players' names in a record: quoting them, reading them, and telling who is meant."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Final

from shaizhong._text import is_control
from shaizhong.errors import Unreadable

LONGEST_NAME: Final = 24
#: The most code points that count as one character. The longest emoji has this many.
LONGEST_CHARACTER: Final = 10

# Phones turn straight quotes into curly ones. Inside straight ones, a quote is written twice.
QUOTED: Final = re.compile(r'"((?:[^"]|"")*+)"|[“”„＂]([^“”＂]*)[“”＂]|「([^」]*)」|『([^』]*)』')
_COMMAS: Final = ",，、､;；"
_JOINING_WORDS: Final = ("and", "&", "vs", "vs.", "和", "对", "對")
_INVISIBLE: Final = re.compile("[\u200b\u200e\u200f\u2060\ufe0f\ufeff]")


@lru_cache(maxsize=1024)
def name_key(name: str) -> str:
    """What two spellings of one name have in common."""
    return unicodedata.normalize("NFKC", name).casefold()


def is_longer(name: str, longest: int) -> bool:
    """Whether a name has more than ``longest`` visible characters (grapheme clusters)."""
    if not longest < len(name) <= longest * LONGEST_CHARACTER:
        return len(name) > longest
    import regex  # slow to import, and few names get this far

    # A letter under a pile of accents gets no discount.
    sizes = map(len, regex.findall(r"\X", name))
    return sum(1 if size <= LONGEST_CHARACTER else size for size in sizes) > longest


def longest_written(longest: int) -> int:
    """The most code points that a name takes in a line, with its quotes doubled and its comma."""
    return longest * (LONGEST_CHARACTER + 1) + len('"", ')


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def take_quoted(text: str) -> tuple[str, str] | None:
    """The quoted name that a text starts with, and the rest of the text."""
    if (match := QUOTED.match(text)) is None:
        return None
    name = match[match.lastindex or 0]
    return name.replace('""', '"') if match.lastindex == 1 else name, text[match.end() :]


def read_names(text: str, longest: int) -> tuple[str, ...]:
    """The names of a ``players:`` line, which may end in a comment."""
    # One name is never a whole table, so without commas tabs or spaces must part the names.
    for separators in (_COMMAS, _COMMAS + "\t", _COMMAS + "\t \u3000\xa0"):
        if len(names := _split(text, separators)) > 1:
            break
    if " " in separators and len(names) > 2 and names[-2].casefold() in _JOINING_WORDS:
        del names[-2]
    check_names(names, longest)
    return tuple(names)


def check_names(names: Sequence[str], longest: int) -> None:
    seen = set()
    for name in names:
        if is_longer(name, longest):
            raise Unreadable("player_name_too_long", name=name, limit=longest)
        check_writable(name)
        if name_key(name) in seen:
            raise Unreadable("player_twice", name=name)
        seen.add(name_key(name))


def check_writable(name: str) -> None:
    if not name or any(map(is_control, name)):
        raise Unreadable("player_name_unprintable", name=name)


def _split(text: str, separators: str) -> list[str]:
    gap, bare = re.compile(rf"[\s{separators}]*"), re.compile(rf"[^#＃{separators}]*")
    names = []
    while (text := gap.sub("", text, count=1)) and text[0] not in "#＃":
        if quoted := take_quoted(text):
            name, text = quoted
        else:
            rest = bare.sub("", text, count=1)
            name, text = " ".join(text[: len(text) - len(rest)].split()), rest
        names.append(name)
    return names


class Seating:
    """Finds a seat from a name, whatever its letter case, width or spacing."""

    def __init__(self, players: Sequence[str]) -> None:
        self.players = tuple(players)
        self._exact = {name_key(name): seat for seat, name in enumerate(players)}
        self._loose = {_loose_key(name): seat for seat, name in enumerate(players)}
        if len(self._loose) < len(players):
            self._loose = {}

    def find(self, name: str) -> int | None:
        seat = self._exact.get(name_key(name))
        return self._loose.get(_loose_key(name)) if seat is None else seat

    def seat_of(self, name: str) -> int:
        if (seat := self.find(name)) is None:
            raise Unreadable("unknown_player", name=name, players=list(self.players))
        return seat


def _loose_key(name: str) -> str:
    return "".join(_INVISIBLE.sub("", name_key(name)).replace("’", "'").split())
