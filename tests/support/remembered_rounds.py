"""An evening at which the bots remember the rounds as seat 0 saw them."""

from shaizhong import DaHua, DaHuaRules
from shaizhong.bots import Memory
from shaizhong.bots._memory import WithMemory
from shaizhong.bots._simulation import play_out
from shaizhong.notation import Entry, Round
from shaizhong.notation._internal import as_seen


def evening(bot, others, rounds, rng, rules="dahua"):
    """Yields that seat's memory and the game after each round. The players are P1, P2 and so on."""
    names, rules = tuple(f"P{n + 1}" for n in range(len(others) + 1)), DaHuaRules.parse(rules)
    memory = Memory(names)
    for number in range(rounds):
        starter = number % len(names)
        start = DaHua.start(len(names), rules, starter=starter)
        steps = list(play_out(start, [WithMemory(each, memory) for each in (bot, *others)], rng))
        entries = tuple(Entry(seat, move, dice) for seat, move, dice, _ in steps)
        memory = memory.after(as_seen(Round(rules, names, entries, starter), 0))
        yield memory, steps[-1][-1]
