"""Hundreds of hands and dozens of moves, put into the few groups that a player thinks in."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Final, Literal, NamedTuple, TypeAlias

from shaizhong.coach._explore import Exploration, ExploredHand, mix_of
from shaizhong.dice import Dice
from shaizhong.games import Action, Call, DaHuaRules, Move
from shaizhong.odds._internal import is_bluff

#: ``zhai`` is a call that switches the wild 1s off.
Sort: TypeAlias = Literal["open", "pi", "give_up", "honest", "bluff", "zhai", "zhai_bluff"]

_SORTS_OF_ACTIONS: Final[Mapping[Move, Sort]] = {Action.PI: "pi", Action.GIVE_UP: "give_up"}
#: Hands with more than this toward the call, more 1s or a longer run are not told apart.
_MOST_HELD: Final = 4
_MOST_ONES: Final = 2
_LONGEST_RUN: Final = 3
#: This many toward another face make a hand that has somewhere else to go.
_STRONG: Final = 3


class Kind(NamedTuple):
    """Some hands that are alike in what matters here."""

    #: The keys of the messages that describe it, the main one first.
    traits: tuple[str, ...]
    #: The likeliest first.
    hands: list[ExploredHand]
    reach: float
    moves: dict[Move, float]


def kinds_in(position: Exploration) -> list[Kind]:
    """The kinds of hand that get here, from weak to strong."""
    last, groups = last_call(position), defaultdict(list)
    for hand in sorted(position.hands, key=lambda hand: -hand.reach):
        if hand.reach:
            rules, dice = position.rules, hand.dice
            groups[_facing(rules, dice, last) if last else _opening(rules, dice)].append(hand)
    # The keys are named so that they sort from weak to strong.
    return [
        Kind(traits, hands, sum(hand.reach for hand in hands), mix_of(hands))
        for traits, hands in sorted(groups.items())
    ]


def last_call(position: Exploration) -> Call | None:
    return next((move for move in reversed(position.calls) if isinstance(move, Call)), None)


def sort_of(position: Exploration, dice: Dice, move: Move) -> Sort:
    if not isinstance(move, Call):
        return _SORTS_OF_ACTIONS.get(move, "open")
    last, bluffs = last_call(position), is_bluff(position.rules, dice, move)
    if move.zhai and not (last and last.zhai):
        return "zhai_bluff" if bluffs else "zhai"
    return "bluff" if bluffs else "honest"


def holdings(rules: DaHuaRules, chances: Mapping[Dice, float], call: Call) -> list[float]:
    """At index n, the chance that a cup with these hands gives n toward a call.

    A bonus for five of a kind is left out.
    """
    size = len(next(iter(chances)))
    shares = [0.0] * (size + 1)
    for dice, chance in chances.items():
        shares[min(rules.count(dice, call), size)] += chance
    return shares


def _facing(rules: DaHuaRules, dice: Dice, call: Call) -> tuple[str, ...]:
    """By what it holds toward the call, and whether it is stronger in another face."""
    held = rules.count(dice, call)
    others = (Call(1, face, call.zhai) for face in range(2, rules.sides + 1) if face != call.face)
    best = max((rules.count(dice, other) for other in others), default=0)
    main = f"hands.held.{min(held, _MOST_HELD)}"
    return (main, "hands.elsewhere") if held < _STRONG <= best else (main,)


def _opening(rules: DaHuaRules, dice: Dice) -> tuple[str, ...]:
    """By its 1s, where they are wild, and by the most that it has of another face."""
    if rules.straight == "zero" and rules.is_straight(dice):
        return ("hands.blank",)
    is_wild = rules.is_wild(Call(1, 2))
    run = max((dice.count(face) for face in dice if face != 1 or not is_wild), default=1)
    shape = f"hands.run.{min(run, _LONGEST_RUN)}"
    return (f"hands.ones.{min(dice.count(1), _MOST_ONES)}", shape) if is_wild else (shape,)
