"""What a bluff is, for the bots, the coach and the report of tells alike."""

from shaizhong.dice import Dice
from shaizhong.games import Call, DaHuaRules


def is_bluff(rules: DaHuaRules, hand: Dice, call: Call) -> bool:
    """Whether the hand gives at most two thirds of what an average cup of its size gives.

    Of five dice, that is none or one toward a wild call, and none toward a zhai one. A call that
    the hand makes true by itself is no bluff, and nor is an unlikely call made with a strong hand.
    """
    held = rules.count(hand, call)
    faces = 2 if rules.is_wild(call) and call.face != 1 else 1
    return held < call.quantity and 3 * held * rules.sides <= 2 * len(hand) * faces
