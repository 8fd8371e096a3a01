"""Reading a pasted record, in a side process."""

import pickle
from collections import Counter
from functools import lru_cache

from shaizhong import notation
from shaizhong.coach._internal import decisions_in, numbered_rounds
from shaizhong.notation._internal import name_key


@lru_cache(maxsize=32)
def read(text: bytes) -> tuple[bytes, list[str]]:
    """The numbered rounds of Da Hua, pickled, and the players who can be reviewed."""
    replayed = notation.replay(text)
    decisions, _ = decisions_in(replayed.record, None)
    spellings = {name_key(name): name for name in replayed.totals}
    moves = Counter(spellings[name_key(each.names[each.view.seat or 0])] for each in decisions)
    return pickle.dumps(numbered_rounds(replayed.record)), [name for name, _ in moves.most_common()]
