"""The explorer's jobs: a line of calls, advice after it, what every hand does, and an evening."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import islice
from typing import Final, Literal, get_args

from msgspec import Struct

from shaizhong import notation
from shaizhong._server.coaching.reviews import advice_on
from shaizhong._server.coaching.solves import NeedsSolves, Solved
from shaizhong._server.wire import pack, write
from shaizhong.coach import CannotCoach, read_position
from shaizhong.coach._internal import (
    Exploration,
    ExploredHand,
    Kind,
    Sort,
    explored,
    holdings,
    kinds_in,
    last_call,
    next_round,
    read_line,
    sort_of,
    strangers,
    turned,
)
from shaizhong.dice import Dice
from shaizhong.games import Action, Call, Calling, DaHuaRules, DaHuaView, Move
from shaizhong.odds._internal import is_bluff

_LIKELIEST: Final = 8
#: A move or a kind of hand that is rarer than this is left out of the pictures.
_RARE: Final = 0.005


class EndingView(Struct, frozen=True):
    """A way to end the round."""

    seat: int
    move: str
    #: Who may lose by it. None is an exact call that was right.
    losers: list[int | None]


class LineView(Struct, frozen=True):
    """Some calls as the referee reads them. Seat 0 made the first."""

    rules: str
    #: The same without where a match stands.
    house_rules: str
    options: dict[str, str]
    sides: int
    #: The dice of each seat.
    cups: list[int]
    calls: list[str]
    callers: list[int]
    turn: int
    #: The moves of the seat on turn after which the round goes on, the lowest call first.
    onward: list[str]
    endings: list[EndingView]


class NextRoundView(Struct, frozen=True):
    """The round that a record leads up to. Its seats are those of ``players``."""

    #: How many rounds the record has.
    rounds: int
    players: list[str]
    #: The player whose dice the record knows. None if they are out of the match.
    me: int | None
    starter: int
    #: For each seat, the rules of a line whose first call is by that seat.
    rules: list[str]
    #: The earlier rounds decide who plays, and with how many dice.
    in_match: bool


class ShareView(Struct, frozen=True):
    """A move, a sort of move or a hand, and how much of the whole it is."""

    of: str
    share: float


class HandView(Struct, frozen=True):
    dice: str
    moves: list[ShareView]
    #: By move, in thousandths. Empty in an estimate, which judges only a few.
    win: dict[str, int]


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
    source: Literal["book", "solve", "estimate"]
    #: If the figures are rough, the chance of winning that a perfect opponent could gain.
    gap: float
    #: The sorts of move, over all hands.
    sorts: list[ShareView]
    kinds: list[KindView]
    #: The commonest first.
    moves: list[CallersView]
    #: The hands behind the last move.
    other_cup: CallersView | None
    hands: list[HandView]


def read(calls: str, players: int | None, rules: str) -> DaHuaView:
    return read_line(calls, players, rules)


def line(calls: str, players: int | None, rules: str) -> str:
    view = read_line(calls, players, rules)
    calling = view.calling
    return write(
        LineView(
            rules=str(view.rules),
            house_rules=str(view.rules.at_match_start()),
            options=view.rules.options(),
            sides=view.rules.sides,
            cups=list(view.rules.dice_per_seat(view.players)),
            calls=[str(move) for _, move in view.history],
            callers=[seat for seat, _ in view.history],
            turn=calling.turn,
            onward=[str(m) for m in view.legal_moves if isinstance(m, Call) or m is Action.PI],
            endings=[
                _ending(calling, seat, move)
                for move in (Action.OPEN, Action.GIVE_UP, Action.EXACT)
                for seat in calling.actors
                if move in calling.legal_moves(seat)
            ],
        )
    )


def _ending(calling: Calling, seat: int, move: Move) -> EndingView:
    assert calling.last
    ended, quantity = calling.apply(seat, move), calling.last.quantity
    losers = dict.fromkeys(ended.result(count).loser for count in (quantity, quantity - 1))
    return EndingView(seat, str(move), list(losers))


def advice(solved: Solved, asker: str, line: DaHuaView, dice: str, also: str) -> str:
    """``also`` has written moves between commas. Those that are legal are judged too."""
    calls = [move for _, move in line.history]
    view = read_position(dice, calls, players=line.players, rules=line.rules)
    wanted = also.split(",")[:_LIKELIEST]
    moves = [move for move in view.legal_moves if str(move) in wanted]
    return advice_on(solved, asker, view, strangers(view), moves)


def after_record(text: bytes) -> str:
    replayed = notation.replay(text)
    if (due := next_round(replayed)) is None:
        raise CannotCoach("no_choices_to_review")
    rounds, rules = replayed.record.rounds, due.rules
    assert isinstance(rules, DaHuaRules)
    shakers = (r.players[e.seat] for r in rounds for e in r.entries if e.dice)
    me = next(shakers, rounds[0].players[0])
    has_lost_a_player = rules.lose == "die" and len(due.players) < len(rounds[-1].players)
    in_match = has_lost_a_player or bool(rules.fixed_players)
    return write(
        NextRoundView(
            rounds=len(rounds),
            players=list(due.players),
            me=due.players.index(me) if me in due.players else None if in_match else 0,
            starter=due.starter,
            rules=[str(turned(rules, first)) for first in range(len(due.players))],
            in_match=in_match,
        )
    )


def without_solving(view: DaHuaView, solves_are_on: bool) -> bytes:
    """Empty if the position is to be solved afresh."""

    def solve(view: DaHuaView) -> None:
        if solves_are_on:
            raise NeedsSolves([view])

    with suppress(NeedsSolves):
        return _encoded(explored(view, solve=solve))
    return b""


def afresh(view: DaHuaView) -> bytes:
    return _encoded(explored(view))


def _encoded(position: Exploration) -> bytes:
    calls = position.calls
    view = ExplorationView(
        source=position.source,
        gap=(position.exploitability or 0) / 2 if position.rough else 0,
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
    wins = {} if position.source == "estimate" else hand.win
    thousandths = {str(move): _thousandths(win) for move, win in wins.items()}
    return HandView(_written(hand.dice), _moves(hand.moves), thousandths)


def _moves(mix: Mapping[Move, float]) -> list[ShareView]:
    return [ShareView(str(move), round(p, 4)) for move, p in mix.items() if p >= _RARE]


def _thousandths(chance: float) -> int:
    """It never rounds to impossible or to certain."""
    return min(max(round(1000 * chance), int(chance > 0)), 1000 - (chance < 1))


def _written(dice: Dice) -> str:
    return "".join(map(str, dice))
