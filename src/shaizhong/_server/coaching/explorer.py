"""The explorer's jobs: a position of two players, in the shape that the page draws."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Final, Literal, get_args

from msgspec import Struct

from shaizhong._server.wire import pack, write
from shaizhong.coach import Exploration, ExploredHand
from shaizhong.coach._internal import (
    Kind,
    Sort,
    explored_afresh,
    explored_by_book,
    holdings,
    is_unsettled,
    kinds_in,
    last_call,
    read_line,
    sort_of,
)
from shaizhong.dice import Dice
from shaizhong.games import Call, DaHuaRules, DaHuaView, Move
from shaizhong.odds._internal import is_bluff

_LIKELIEST: Final = 8
#: A move or a kind of hand that is rarer than this is left out of the pictures.
_RARE: Final = 0.005


class ShareView(Struct, frozen=True):
    """A move, a sort of move or a hand, and how much of the whole it is."""

    of: str
    share: float


class HandView(Struct, frozen=True):
    dice: str
    reach: float
    moves: list[ShareView]
    #: In thousandths, for each of the position's ``legal`` moves. Values come only with pi.
    win: list[int]
    value: list[int]


class KindView(Struct, frozen=True):
    #: The keys of the messages that describe it.
    traits: list[str]
    reach: float
    sorts: list[ShareView]
    moves: list[ShareView]
    #: The likeliest few, and which dice of the first count toward the last call.
    hands: list[str]
    lit: list[bool] | None


class CallersView(Struct, frozen=True):
    """The hands behind a move."""

    move: str
    share: float
    #: At index n, the chance of holding n toward the call that is made, or else the last.
    holdings: list[float]
    #: Holding fewer than this, the call is a bluff.
    honest_from: int
    #: The likeliest few.
    hands: list[ShareView]


class ExplorationView(Struct, frozen=True):
    rules: str
    presets: list[str]
    sides: int
    calls: list[str]
    source: Literal["book", "solve"]
    rough: bool
    #: Too rough for its chances of winning to be shown.
    unsettled: bool
    exploitability: float
    legal: list[str]
    #: The sorts of move, over all hands.
    sorts: list[ShareView]
    kinds: list[KindView]
    #: The commonest first.
    moves: list[CallersView]
    #: The hands behind the last move.
    other_cup: CallersView | None
    hands: list[HandView]


def read(calls: str, rules: str) -> DaHuaView:
    return read_line(calls, rules)


def by_book(view: DaHuaView) -> bytes:
    """Empty if there is no book, or the position is off it."""
    position = explored_by_book(view)
    return _encoded(position) if position else b""


def afresh(view: DaHuaView) -> bytes:
    return _encoded(explored_afresh(view))


def _encoded(position: Exploration) -> bytes:
    calls = position.calls
    view = ExplorationView(
        rules=str(position.rules),
        presets=list(DaHuaRules.PRESETS),
        sides=position.rules.sides,
        calls=list(map(str, calls)),
        source=position.source,
        rough=position.rough,
        unsettled=is_unsettled(position),
        exploitability=position.exploitability,
        legal=list(map(str, position.hands[0].win)),
        sorts=_sorts(position, position.hands),
        kinds=[_kind(position, kind) for kind in kinds_in(position) if kind.reach >= _RARE],
        moves=[
            _callers(position, move, share, position.callers(move))
            for move, share in position.moves.items()
            if share >= _RARE
        ],
        other_cup=_callers(position, calls[-1], 1, position.other_cup) if calls else None,
        hands=[_hand(position, hand) for hand in position.hands],
    )
    return pack(write(view))


def _kind(position: Exploration, kind: Kind) -> KindView:
    last = last_call(position)
    return KindView(
        traits=list(kind.traits),
        reach=kind.reach,
        sorts=_sorts(position, kind.hands),
        moves=_moves(kind.moves),
        hands=[_written(hand.dice) for hand in kind.hands[:_LIKELIEST]],
        lit=list(position.rules.matches(kind.hands[0].dice, last)) if last else None,
    )


def _sorts(position: Exploration, hands: Iterable[ExploredHand]) -> list[ShareView]:
    weights: defaultdict[Sort, float] = defaultdict(float)
    for hand in hands:
        for move, probability in hand.moves.items():
            weights[sort_of(position, hand.dice, move)] += hand.reach * probability
    total = sum(weights.values())
    shares = (ShareView(sort, weights[sort] / total) for sort in get_args(Sort))
    return [each for each in shares if each.share >= _RARE]


def _callers(
    position: Exploration, move: Move, share: float, chances: Mapping[Dice, float]
) -> CallersView:
    rules, call = position.rules, move if isinstance(move, Call) else last_call(position)
    assert call is not None
    bluffs = (dice for dice in chances if move == call and is_bluff(rules, dice, call))
    return CallersView(
        move=str(move),
        share=share,
        holdings=holdings(rules, chances, call),
        honest_from=max((rules.count(dice, call) + 1 for dice in bluffs), default=0),
        hands=[ShareView(_written(dice), p) for dice, p in islice(chances.items(), _LIKELIEST)],
    )


def _hand(position: Exploration, hand: ExploredHand) -> HandView:
    has_pi = position.rules.max_stake > 1
    return HandView(
        dice=_written(hand.dice),
        reach=float(f"{hand.reach:.3g}"),
        moves=_moves(hand.moves),
        win=list(map(_thousandths, hand.win.values())),
        value=[round(1000 * value) for value in hand.value.values() if has_pi],
    )


def _moves(mix: Mapping[Move, float]) -> list[ShareView]:
    return [ShareView(str(move), round(p, 4)) for move, p in mix.items() if p >= _RARE]


def _thousandths(chance: float) -> int:
    """It never rounds to impossible or to certain."""
    return min(max(round(1000 * chance), int(chance > 0)), 1000 - (chance < 1))


def _written(dice: Dice) -> str:
    return "".join(map(str, dice))
