"""Action pruning: the calls that a seat does without, to keep its tree small.

A low call is almost free to make, so every order of low calls looks worth a subtree. A seat that
never makes one needs answers to few of those orders, and gives up little. Its opponent keeps every
move, so what it gives up is counted in the exploitability.
"""

from collections.abc import Sequence
from math import comb, inf

from shaizhong.games import Call, Calling, DaHuaRules

#: Games with no more dice than this are solved whole.
_FEW_DICE = 4
#: A call that is given back divides the cost of pruning by about this, and multiplies its seat's
#: tree by about as much.
_CALL_FACTOR = 1.4
#: Trees with more nodes than this between them take too long to learn again more than once.
_SLOW_NODES = 300_000
#: So they aim for this fraction of the budget.
_SLOW_BUDGET = 0.4


def low_calls(rules: DaHuaRules) -> list[Call]:
    """The calls that fair dice make true more often than not, the likeliest and lowest first."""
    dice = sum(rules.dice_per_seat(2))
    if dice <= _FEW_DICE:
        return []

    def chance(call: Call) -> float:
        one = (1 + (call.face != 1 and rules.is_wild(call))) / rules.sides
        counts = range(call.quantity, dice + 1)
        return sum(comb(dice, n) * one**n * (1 - one) ** (dice - n) for n in counts)

    start = Calling.start(2, rules)
    calls = dict.fromkeys(start.legal_calls)
    for first in start.legal_calls:
        calls |= dict.fromkeys(start.apply(0, first).legal_calls)
    low = [call for call in calls if call.quantity < dice and chance(call) > 0.5]
    return sorted(low, key=chance, reverse=True)


def fewer_pruned(
    pruned: Sequence[int], nodes: Sequence[int], cost: float, budget: float
) -> list[int]:
    """[seat]: how many calls stay pruned, if their cost is to come down to the budget.

    A search has much to learn again after each change, so it is best made once and early. But the
    cost is only an estimate, so at most a third of the calls go back at a time, or half if the
    trees are slow to learn. Each goes to the seat whose tree will be the smaller.
    """
    left = list(pruned)
    sizes = [size if calls else inf for size, calls in zip(nodes, pruned, strict=True)]
    parts, budget = (2, _SLOW_BUDGET * budget) if sum(nodes) > _SLOW_NODES else (3, budget)
    for _ in range(max(sum(pruned) // parts, 1)):
        seat = sizes.index(min(sizes))
        left[seat] -= 1
        sizes[seat] *= _CALL_FACTOR
        cost /= _CALL_FACTOR
        if cost < budget or not left[seat]:
            break
    return left
