"""Cutting a line that holds several moves: ``我5个3，阿明6个3，小王开``."""

import re
import unicodedata
from functools import lru_cache
from typing import Final

from shaizhong.notation._names import QUOTED
from shaizhong.notation._outcomes import COUNT_WORDS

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
