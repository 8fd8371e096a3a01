"""The lowest call of each face and kind, which is all that a picker or a bot needs of the rest."""

from collections.abc import Iterable
from functools import lru_cache

from shaizhong.games._moves import Call
from shaizhong.games.dahua._calling import Calling
from shaizhong.games.dahua._ladder import choices_after


@lru_cache(maxsize=8192)
def lowest_legal(calling: Calling) -> tuple[Call, ...]:
    return lowest_of_each(calling.legal_calls)


def lowest_after(calling: Calling) -> dict[Call, tuple[Call, ...]]:
    """For every call that these rules allow, the lowest that could follow if it stood alone."""
    ladder = calling.ladder
    return {
        call: lowest_of_each(choices_after(ladder, call, None).calls) for call in ladder.heights
    }


def lowest_of_each(calls: Iterable[Call]) -> tuple[Call, ...]:
    """Of calls that come lowest first."""
    lowest: dict[tuple[int, bool], Call] = {}
    for call in calls:
        lowest.setdefault((call.face, call.zhai), call)
    return tuple(lowest.values())
