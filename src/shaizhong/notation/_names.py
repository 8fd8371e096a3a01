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
#: What may stand between two names in place of a comma.
JOINING_WORD: Final = re.compile(
    r"(?<!\S)(?:and|vs\.?|versus)(?!\S)|[&＆+＋和跟与與同及对對]|以及|[还還]有|同埋", re.IGNORECASE
)
#: The words for whoever typed the record. If a player has one as a name, the rest mean them too.
SELF_WORDS: Final = (
    *("me", "i", "my", "myself", "i'll", "i've", "i'm", "i'd"),
    *("我", "我自己", "自己", "本人"),
)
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

    # A cluster that is longer than any emoji, such as a pile of accents, counts by code points.
    sizes = map(len, regex.findall(r"\X", name))
    return sum(1 if size <= LONGEST_CHARACTER else size for size in sizes) > longest


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def take_quoted(text: str) -> tuple[str, str] | None:
    """The quoted name that a text starts with, and the rest of the text."""
    if (match := QUOTED.match(text)) is None:
        return None
    name = match[match.lastindex or 0]
    return name.replace('""', '"') if match.lastindex == 1 else name, text[match.end() :]


def listed_names(text: str) -> list[str]:
    """The names of a ``players:`` line, which may end in a comment."""
    # One name is never a whole table, so without commas tabs or spaces must part the names.
    for separators in (_COMMAS, _COMMAS + "\t", _COMMAS + "\t \u3000\xa0"):
        if len(names := _split(text, separators)) > 1:
            break
    if " " in separators and len(names) > 2:
        names[1:-1] = (name for name in names[1:-1] if not JOINING_WORD.fullmatch(name))
    return names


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
    names = []
    for found in re.finditer(rf"{QUOTED.pattern}|[^\s{separators}][^#＃{separators}]*", text):
        if found[0][0] in "#＃":
            break
        quoted = take_quoted(found[0])
        names.append(quoted[0] if quoted else " ".join(found[0].split()))
    return names


class Seating:
    """Finds a seat from a name, whatever its letter case, width or spacing. "I" finds ``me``."""

    def __init__(self, players: Sequence[str]) -> None:
        self.players = tuple(players)
        self._exact = {name_key(name): seat for seat, name in enumerate(players)}
        self._loose = {loose_key(name): seat for seat, name in enumerate(players)}
        if len(self._loose) < len(players):
            self._loose = {}
        selves = [seat for key, seat in self._exact.items() if key in SELF_WORDS]
        #: The seat of the player who typed the record, if that can be only one of them.
        self.writer = selves[0] if len(selves) == 1 else None
        self.self_words = () if self.writer is None else SELF_WORDS
        self._loose = {word: seat for word in self.self_words for seat in selves} | self._loose

    def find(self, name: str) -> int | None:
        seat = self._exact.get(name_key(name))
        return self._loose.get(loose_key(name)) if seat is None else seat

    def seat_of(self, name: str) -> int:
        if (seat := self.find(name)) is None:
            raise Unreadable("unknown_player", name=name, players=list(self.players))
        return seat


def loose_key(name: str) -> str:
    """``name_key``, also without spaces, invisible marks or curly apostrophes."""
    return "".join(_INVISIBLE.sub("", name_key(name)).replace("’", "'").split())
