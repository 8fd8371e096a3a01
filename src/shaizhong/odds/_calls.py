"""The chance that a call of Da Hua is true, and whether it is a bluff."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate

from shaizhong.dice import Dice, all_hands, read_dice
from shaizhong.errors import IllegalMove
from shaizhong.games import Call, DaHuaRules
from shaizhong.games._internal import checked_dice


def call_chance(
    call: Call, dice: str | Iterable[int], players: int = 2, rules: DaHuaRules | str = ""
) -> Fraction:
    """The chance that a call is true, given one seat's dice alone.

    Every other cup is taken as one fair shake: earlier calls and re-shakes are not evidence.
    The call need not be legal.
    """
    if not isinstance(call, Call):
        raise TypeError(f"{call!r} is not a Call; read_move() reads text")
    rules = DaHuaRules.parse(rules)
    if not 1 <= call.face <= rules.sides:
        raise IllegalMove("no_such_face", face=call.face)
    odds = CallOdds(read_dice(dice), players, rules)
    return Fraction(odds.ways(call), odds.shakes)


def unseen_ways(call: Call, players: int, rules: DaHuaRules) -> int:
    """How many ways for all the cups to fall make a call true."""
    at_least = _at_least(rules, rules.dice_per_seat(players), call.face, call.zhai)
    return at_least[call.quantity] if call.quantity < len(at_least) else 0


class CallOdds:
    """The chance of any call, given one hand, as ``ways(call)`` out of ``shakes``."""

    def __init__(self, hand: Dice, players: int, rules: DaHuaRules) -> None:
        others = list(rules.dice_per_seat(players))
        size = len(hand) if len(hand) in others else others[0]
        self._hand = checked_dice(hand, size, rules.sides)
        others.remove(size)
        self._others, self._rules = tuple(sorted(others)), rules.for_counting
        self._by_face: dict[tuple[int, bool], tuple[int, tuple[int, ...]]] = {}
        #: The number of equally likely ways for the other cups to fall.
        self.shakes: int = rules.sides ** sum(others)

    def ways(self, call: Call) -> int:
        """How many of those ways make the call true."""
        key = call.face, call.zhai
        if key not in self._by_face:
            mine = self._rules.count(self._hand, call)
            self._by_face[key] = mine, _at_least(self._rules, self._others, *key)
        mine, at_least = self._by_face[key]
        needed = max(call.quantity - mine, 0)
        return at_least[needed] if needed < len(at_least) else 0


@lru_cache(maxsize=4096)
def _at_least(rules: DaHuaRules, cups: tuple[int, ...], face: int, zhai: bool) -> tuple[int, ...]:
    """At index n, the ways for cups of these sizes to give n or more toward a call."""
    exactly = [1]
    for size in cups:
        cup = cup_counts(rules.for_counting, size, face, zhai)
        combined = [0] * (len(exactly) + max(cup))
        for so_far, ways in enumerate(exactly):
            for count, cup_ways in cup.items():
                combined[so_far + count] += ways * cup_ways
        exactly = combined
    return tuple(accumulate(reversed(exactly)))[::-1]


@lru_cache(maxsize=4096)
def cup_counts(rules: DaHuaRules, size: int, face: int, zhai: bool) -> Counter[int]:
    """For each count toward a call, how many ways one cup can fall to give it."""
    call = Call(1, face, zhai)
    counts: Counter[int] = Counter()
    for hand, ways in all_hands(size, rules.sides).items():
        counts[rules.count(hand, call)] += ways
    return counts


def is_bluff(rules: DaHuaRules, hand: Dice, call: Call) -> bool:
    """Whether the hand gives at most two thirds of what an average cup of its size gives.

    Of five dice, that is none or one toward a wild call, and none toward a zhai one. A call that
    the hand makes true by itself is no bluff, and nor is an unlikely call made with a strong hand.
    """
    held = rules.count(hand, call)
    faces = 2 if rules.is_wild(call) and call.face != 1 else 1
    return held < call.quantity and 3 * held * rules.sides <= 2 * len(hand) * faces
