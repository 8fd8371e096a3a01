"""Players with one planted habit, each written in several ways, for ``benchmarks/tells.py``."""

from collections.abc import Callable
from random import Random

from shaizhong.bots import get_bot
from shaizhong.bots._base import BaseBot, lowest_raises
from shaizhong.games import Action, Call, DaHuaView, Move
from shaizhong.odds._internal import CallOdds, is_bluff

#: From the view and the move that an ordinary bot would make, the move to make instead.
Twist = Callable[[DaHuaView, Move, Random], Move]


class Twisted(BaseBot):
    def __init__(self, base: str, twist: Twist) -> None:
        self._base, self._twist = get_bot(base), twist

    def _on_turn(self, view: DaHuaView, rng: Random) -> Move:
        move = self._base.choose(view, rng)
        assert move is not None
        return self._twist(view, move, rng) if view.calling.legal_calls else move


def chance(view: DaHuaView, call: Call) -> float:
    call_odds = CallOdds(view.dice or (), view.players, view.rules)
    return call_odds.ways(call) / call_odds.shakes


def held(view: DaHuaView, call: Call) -> int:
    return view.rules.count(view.dice or (), call)


def calling(pick: Callable[[DaHuaView, Random], Call | None], share: float = 1) -> Twist:
    """Changes this share of the calls, and leaves opening alone."""

    def twist(view: DaHuaView, move: Move, rng: Random) -> Move:
        changed = isinstance(move, Call) and rng.random() < share
        return (changed and pick(view, rng)) or move

    return twist


def likeliest(view: DaHuaView, calls: list[Call]) -> Call | None:
    return max(calls, key=lambda call: chance(view, call), default=None)


def best_face(view: DaHuaView, rng: Random) -> Call:
    return max(lowest_raises(view), key=lambda call: held(view, call))


def honest(view: DaHuaView, rng: Random) -> Call | None:
    calls = [c for c in lowest_raises(view) if not is_bluff(view.rules, view.dice or (), c)]
    return likeliest(view, calls)


def any_pair(view: DaHuaView, rng: Random) -> Call:
    pairs = [call for call in lowest_raises(view) if held(view, call) >= 2 and not call.zhai]
    return rng.choice(pairs) if pairs else best_face(view, rng)


def worst_face(view: DaHuaView, rng: Random) -> Call:
    return min(lowest_raises(view), key=lambda call: (call.zhai, held(view, call)))


def missing_face(view: DaHuaView, rng: Random) -> Call | None:
    return likeliest(view, [c for c in lowest_raises(view) if c.face not in (view.dice or ())])


def any_weak_face(view: DaHuaView, rng: Random) -> Call | None:
    weak = [call for call in lowest_raises(view) if held(view, call) <= 1 and not call.zhai]
    return rng.choice(weak) if weak else None


def one_more(view: DaHuaView, rng: Random) -> Call | None:
    last = view.calling.last
    call = last and Call(last.quantity + 1, last.face, last.zhai)
    return call if call in view.legal_moves else None


def one_more_if_likely(view: DaHuaView, rng: Random) -> Call | None:
    call = one_more(view, rng)
    return call if call and chance(view, call) > 0.3 else None


def one_higher(view: DaHuaView, rng: Random) -> Call | None:
    best = best_face(view, rng)
    call = Call(best.quantity + 1, best.face, best.zhai)
    return call if call in view.legal_moves else None


def opens_below(least: float) -> Twist:
    """Opens exactly those calls that its own dice make less likely than this."""

    def twist(view: DaHuaView, move: Move, rng: Random) -> Move:
        last = view.calling.last
        if last and chance(view, last) < least:
            return Action.OPEN
        return move if isinstance(move, Call) else best_face(view, rng)

    return twist


def opens_at_random(view: DaHuaView, move: Move, rng: Random) -> Move:
    return Action.OPEN if view.calling.last and rng.random() < 0.3 else move


def opens_at_a_third(view: DaHuaView, move: Move, rng: Random) -> Move:
    last, dice = view.calling.last, sum(view.rules.dice_per_seat(view.players))
    return Action.OPEN if last and last.quantity >= dice // 3 else move


PLANTED: dict[str, dict[str, Twisted]] = {
    "never-bluffs": {
        "odds, its best face": Twisted("odds", calling(best_face)),
        "odds, its likeliest honest call": Twisted("odds", calling(honest)),
        "novice, any pair": Twisted("novice", calling(any_pair)),
        "reader, its best face": Twisted("reader", calling(best_face)),
    },
    "bluffs-often": {
        "odds, its worst face": Twisted("odds", calling(worst_face, 0.9)),
        "odds, a face it lacks": Twisted("odds", calling(missing_face, 0.85)),
        "novice, any weak face": Twisted("novice", calling(any_weak_face, 0.8)),
    },
    "opens-early": {
        "odds, under 50%": Twisted("odds", opens_below(0.5)),
        "odds, under 65%": Twisted("odds", opens_below(0.65)),
        "reader, 30% at random": Twisted("reader", opens_at_random),
        "novice, at a third of the dice": Twisted("novice", opens_at_a_third),
    },
    "follows": {
        "odds, always": Twisted("odds", calling(one_more)),
        "odds, unless unlikely": Twisted("odds", calling(one_more_if_likely)),
        "novice, 60%": Twisted("novice", calling(one_more, 0.6)),
    },
    "opens-late": {"odds, only under 8%": Twisted("odds", opens_below(0.08))},
    "jumps": {"odds, 60%": Twisted("odds", calling(one_higher, 0.6))},
}
