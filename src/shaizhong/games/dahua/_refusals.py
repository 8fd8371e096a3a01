"""Why a move is not legal."""

from typing import TYPE_CHECKING

from shaizhong.errors import IllegalMove, OutOfTurn
from shaizhong.games._interface import check_seat
from shaizhong.games._moves import EXACT, SHAKES, Action, Call, Move, OpenMany, Reversal, as_call
from shaizhong.games.dahua._ladder import CROWD, REVERSE_BY

if TYPE_CHECKING:
    from shaizhong.games.dahua._calling import Calling


def refusal(calling: "Calling", seat: int, move: Move) -> IllegalMove | OutOfTurn:
    """For a move that is not among the seat's legal ones."""
    if not isinstance(move, Move):
        raise TypeError(f"{move!r} is not a Call or an Action; read_move() reads text")
    check_seat(seat, calling.players)
    if calling.over:
        return IllegalMove("round_over")
    if not isinstance(move, Call | Action | OpenMany):
        return IllegalMove("move_of_another_game", move=str(move))
    if move in SHAKES:
        return IllegalMove("calling_has_begun")
    if never := _not_in_this_round(calling, move):
        return never
    in_pi = calling.challenger is not None
    if not isinstance(move, Call) and not in_pi:
        if move is Action.GIVE_UP:
            return IllegalMove("no_pi_to_answer")
        if calling.last is None:
            return IllegalMove("nothing_to_open", lowest=_lowest(calling))
        if seat == calling.caller:
            return IllegalMove("own_call")
    if in_pi and (move is EXACT or isinstance(move, OpenMany)):
        return IllegalMove("not_after_pi", move=str(move))
    if isinstance(move, OpenMany) and Action.OPEN in calling._challenges(seat):
        return IllegalMove("cannot_open_so_many", count=len(calling._since(seat)))
    if seat != calling.turn:
        return OutOfTurn("out_of_turn", turn=calling.turn)
    if not isinstance(move, Call):
        return IllegalMove("stake_at_most", stake=calling.stake)
    if in_pi or calling.spoken:
        return IllegalMove("answer_the_pi" if in_pi else "spoken_call_is_last")
    return _does_not_follow(calling, move)


def spoken_refusal(calling: "Calling", seat: int, call: Call, reversals: int) -> IllegalMove | None:
    """For a call that was made aloud, after this many reversals that nobody entered."""
    ladder = calling.ladder
    if calling.last is not None:
        if not (calling.spoken and ladder.may_open_many) or calling.challenger is not None:
            return IllegalMove("spoken_after_calls")
        if len(calling._since(seat)) < len(calling.standing):
            return IllegalMove("spoken_calls_by_one")
        if not calling.may_follow(call):
            return _not_in_this_round(calling, call) or _does_not_follow(calling, call)
    if as_call(call) not in ladder.heights:
        return ladder.why_never(call)
    if not reversals and not isinstance(call, Reversal):
        return None
    if not ladder.may_reverse:
        return _not_allowed(calling, calling.rules.reverse, "reverse=yes")
    most = calling.rules.most_quantity(calling.players)
    if not 0 <= reversals <= most - calling.reversals:
        return IllegalMove("too_many_reversals", most=most)
    return None


def _not_in_this_round(calling: "Calling", move: Move) -> IllegalMove | None:
    rules, ladder = calling.rules, calling.ladder
    if move is Action.PI and rules.max_stake == 1:
        return IllegalMove("no_pi")
    if isinstance(move, Reversal) and not ladder.may_reverse:
        return _not_allowed(calling, rules.reverse, "reverse=yes")
    if isinstance(move, OpenMany) and not ladder.may_open_many:
        return _not_allowed(calling, rules.open_many, "open-many=yes")
    if move is EXACT and move not in ladder.cut_ins:
        if rules.exact and rules.palifico_round:
            return IllegalMove("no_exact_in_palifico")
        return _not_allowed(calling, rules.exact, "exact=yes")
    return None


def _not_allowed(calling: "Calling", is_on: bool, option: str) -> IllegalMove:
    if is_on and calling.players < CROWD:
        return IllegalMove("needs_three", option=option)
    return IllegalMove("move_needs_option", option=option)


def _does_not_follow(calling: "Calling", call: Call) -> IllegalMove:
    last = calling.last
    if calling.may_follow(as_call(call)):
        if last is None:
            return IllegalMove("nothing_to_reverse")
        return IllegalMove("reverse_too_low", last=str(last), least=last.quantity + REVERSE_BY)
    error = calling.ladder.why_not(as_call(call), last, calling._rival)
    if calling.spoken:
        return error  # it is being entered, not chosen, so no other call is suggested
    error.fields["lowest"] = _lowest(calling)
    if calling.must_say_fei():
        error.fields["say_fei"] = True
    return error


def _lowest(calling: "Calling") -> list[str]:
    return [str(call) for call in calling.lowest_calls]
