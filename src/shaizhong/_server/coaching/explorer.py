"""The explorer's jobs: a line of calls, advice after it, what every hand does, and an evening."""

from typing import Final

from msgspec import Struct

from shaizhong import notation
from shaizhong._server.coaching.reviews import advice_on
from shaizhong._server.coaching.solves import Solved
from shaizhong._server.wire import pack, write
from shaizhong.coach import CannotCoach, read_position
from shaizhong.coach._internal import (
    exact_for,
    explored,
    next_round,
    overview_of,
    read_line,
    strangers,
    wants_exact,
)
from shaizhong.games import Action, Call, Calling, DaHuaRules, DaHuaView, Move

_MOST_ALSO: Final = 8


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
    wanted = also.split(",")[:_MOST_ALSO]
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
            rules=[str(rules.turned(first)) for first in range(len(due.players))],
            in_match=in_match,
        )
    )


def overview(view: DaHuaView, effort: float = 1) -> bytes:
    return pack(write(overview_of(explored(view, effort=effort))))


def overview_without_solving(view: DaHuaView, solves_are_on: bool) -> bytes:
    """Empty if the position is to be solved afresh."""
    opponents = strangers(view)
    is_off_book = wants_exact(view, opponents) and not exact_for(view, opponents, effort=0)
    return b"" if is_off_book and solves_are_on else overview(view, effort=0)
