"""A 95% interval for a rate whose trials come in related groups."""

from collections.abc import Mapping
from math import sqrt
from typing import Final

_Z: Final = 1.959964
#: Student's t, by the number of groups, where the formula below falls short of it.
_T: Final = {2: 12.706, 3: 4.303, 4: 3.182, 5: 2.776, 6: 2.571, 7: 2.447, 8: 2.365, 9: 2.306}


def interval(groups: Mapping[tuple[int, int], int], *, large: bool = False) -> tuple[float, float]:
    """``groups`` says how many independent groups had each (losses, rounds).

    This is Wilson's interval, for the number of independent rounds that would vary as much as the
    groups did. If they are ``large``, a few can seem to agree closely by chance.
    """
    count = sum(groups.values())
    rounds = sum(size * many for (_, size), many in groups.items())
    rate = sum(losses * many for (losses, _), many in groups.items()) / rounds
    effective, z = float(count), _Z
    if count > 1 and 0 < rate < 1:
        squares = sum((losses - rate * size) ** 2 * many for (losses, size), many in groups.items())
        # The extra 1 stands for a surprise not yet seen: groups that all agree prove no certainty.
        variance = (squares + 1) * count / (count - 1) / rounds**2
        effective = rate * (1 - rate) / variance
        z += (_Z**3 + _Z) / (4 * (count - 1))  # nearly Student's t
        if large:
            z = _T.get(count, z)
    pull = z * z / effective
    middle = (rate + pull / 2) / (1 + pull)
    half = sqrt(pull * rate * (1 - rate) + pull * pull / 4) / (1 + pull)
    return max(min(middle - half, rate), 0.0), min(max(middle + half, rate), 1.0)
