"""An explored position in brief, as the page and the terminal both draw it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Final, Literal, TypeAlias, get_args

from msgspec import Struct

from shaizhong.bots._estimation import Source
from shaizhong.coach._explore import Exploration, ExploredHand, mix_of
from shaizhong.coach._reasons import written_dice
from shaizhong.dice import Dice
from shaizhong.games import Action, Call, DaHuaRules, Move
from shaizhong.odds._internal import is_bluff

#: A sort of move. Only the call that switches the wild 1s off counts as ``zhai``.
Sort: TypeAlias = Literal["open", "pi", "give_up", "honest", "bluff", "zhai", "zhai_bluff"]

_SORTS_OF_ACTIONS: Final[Mapping[Move, Sort]] = {Action.PI: "pi", Action.GIVE_UP: "give_up"}
#: Above these counts toward the call, of 1s, and of one other face, hands are of one kind.
_MOST_HELD: Final = 4
_MOST_ONES: Final = 2
_LONGEST_RUN: Final = 3
#: A hand with this many toward another face can raise on that face instead.
_STRONG: Final = 3
#: A move or a kind of hand that is rarer than this is left out.
_RARE: Final = 0.005
_LIKELIEST: Final = 8


class Share(Struct, frozen=True):
    """A move, a sort of move or a hand, and how much of the whole it is."""

    of: str
    share: float


class Hand(Struct, frozen=True):
    dice: str
    moves: list[Share]
    #: By move, in thousandths. Empty in an estimate, which judges only a few.
    win: dict[str, int]


class Kind(Struct, frozen=True):
    """Some hands that are alike in what matters here."""

    #: The keys of the messages that describe it, the main one first.
    traits: tuple[str, ...]
    reach: float
    sorts: list[Share]
    moves: list[Share]
    #: The likeliest few, and which dice of the first count toward the last call.
    hands: list[str]
    lit: tuple[bool, ...] | None


class Callers(Struct, frozen=True):
    """The hands behind a move."""

    move: str
    share: float
    #: At index n, the chance of holding n toward the call that is made, or else the last. A bonus
    #: for five of a kind is left out.
    holdings: list[float]
    #: Holding fewer than this, the call is a bluff.
    honest_from: int
    #: The likeliest few.
    hands: list[Share]


class Overview(Struct, frozen=True):
    source: Source
    #: If the figures are rough, the chance of winning that a perfect opponent could gain.
    gap: float
    #: The sorts of move, over all hands.
    sorts: list[Share]
    #: From weak to strong.
    kinds: list[Kind]
    #: The commonest first.
    moves: list[Callers]
    #: The hands behind the last move.
    other_cup: Callers | None
    hands: list[Hand]


def overview_of(position: Exploration) -> Overview:
    kinds = (_kind(position, *each) for each in hands_by_kind(position).items())
    calls = position.calls
    return Overview(
        source=position.source,
        gap=(position.exploitability or 0) / 2 if position.rough else 0,
        sorts=_sorts(position, position.hands),
        kinds=[kind for kind in kinds if kind.reach >= _RARE],
        moves=[
            _callers(position, move, share, position.callers(move))
            for move, share in position.moves.items()
            if share >= _RARE
        ],
        other_cup=_callers(position, calls[-1], 1, position.other_cup) if calls else None,
        hands=[_hand(position, hand) for hand in position.hands],
    )


def hands_by_kind(position: Exploration) -> dict[tuple[str, ...], list[ExploredHand]]:
    """Those that get here, the likeliest first. The traits' keys sort from weak to strong."""
    rules, last, kinds = position.rules, _last_call(position), defaultdict(list)
    for hand in sorted(position.hands, key=lambda hand: -hand.reach):
        if hand.reach:
            traits = _facing(rules, hand.dice, last) if last else _opening(rules, hand.dice)
            kinds[traits].append(hand)
    return dict(sorted(kinds.items()))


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


def _kind(position: Exploration, traits: tuple[str, ...], hands: list[ExploredHand]) -> Kind:
    last = _last_call(position)
    return Kind(
        traits=traits,
        reach=sum(hand.reach for hand in hands),
        sorts=_sorts(position, hands),
        moves=[Share(str(move), p) for move, p in mix_of(hands).items() if p >= _RARE],
        hands=[written_dice(hand.dice) for hand in hands[:_LIKELIEST]],
        lit=position.rules.matches(hands[0].dice, last) if last else None,
    )


def _sorts(position: Exploration, hands: Iterable[ExploredHand]) -> list[Share]:
    weights = dict.fromkeys(get_args(Sort), 0.0)
    for hand in hands:
        for move, probability in hand.moves.items():
            weights[sort_of(position, hand.dice, move)] += hand.reach * probability
    shares = (Share(sort, weight / sum(weights.values())) for sort, weight in weights.items())
    return [each for each in shares if each.share >= _RARE]


def sort_of(position: Exploration, dice: Dice, move: Move) -> Sort:
    if not isinstance(move, Call):
        return _SORTS_OF_ACTIONS.get(move, "open")
    last, bluffs = _last_call(position), is_bluff(position.rules, dice, move)
    if move.zhai and not (last and last.zhai):
        return "zhai_bluff" if bluffs else "zhai"
    return "bluff" if bluffs else "honest"


def _callers(position: Exploration, move: Move, share: float, cup: Mapping[Dice, float]) -> Callers:
    rules, call = position.rules, move if isinstance(move, Call) else _last_call(position)
    assert call is not None
    size = len(next(iter(cup)))
    holdings = [0.0] * (size + 1)
    for dice, chance in cup.items():
        holdings[min(rules.count(dice, call), size)] += chance
    bluffs = (dice for dice in cup if move == call and is_bluff(rules, dice, call))
    honest_from = max((rules.count(dice, call) + 1 for dice in bluffs), default=0)
    hands = [Share(written_dice(dice), chance) for dice, chance in islice(cup.items(), _LIKELIEST)]
    return Callers(str(move), share, holdings, honest_from, hands)


def _hand(position: Exploration, hand: ExploredHand) -> Hand:
    moves = [Share(str(move), round(p, 4)) for move, p in hand.moves.items() if p >= _RARE]
    wins = {} if position.source == "estimate" else hand.win
    thousandths = {str(move): _thousandths(win) for move, win in wins.items()}
    return Hand(written_dice(hand.dice), moves, thousandths)


def _thousandths(chance: float) -> int:
    """It never rounds to impossible or to certain."""
    return min(max(round(1000 * chance), int(chance > 0)), 1000 - (chance < 1))


def _last_call(position: Exploration) -> Call | None:
    return next((move for move in reversed(position.calls) if isinstance(move, Call)), None)
