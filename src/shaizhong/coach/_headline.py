"""The first line of a hint: what to do and why, in one sentence with no percentages.

Each sentence is chosen only where the figures or the dice in hand bear it out.
"""

from typing import Any, Final

from shaizhong.bots._estimation import Figures
from shaizhong.coach._reasons import NOTABLE_GAP, Reason, bare_odds, stakes_of_giving_up
from shaizhong.games import Action, Call, DaHuaView, Move, OpenMany, Reversal
from shaizhong.games._internal import lowest_legal
from shaizhong.odds._internal import is_bluff

#: A sentence says "probably" only of a chance that is at least this.
_PROBABLY: Final = 0.55


def headline_for(figures: Figures) -> Reason:
    """On the move that is advised most often."""
    view, move = figures.view, figures.best
    call = move if isinstance(move, Call) else view.calling.last
    assert call is not None
    held = view.rules.count(view.dice or (), call)
    fields: dict[str, Any] = {
        "call": str(call),
        "face": call.face,
        "held": held,
        "where": "held.wild" if _counts_ones(view, call) else "held.plain",
        "needed": max(call.quantity - held, 0),
        "count": sum(view.rules.dice_per_seat(view.players)) - len(view.dice or ()),
    }
    if isinstance(move, Call):
        code = _why_call(figures, move)
        fields |= {"next": 2 * call.quantity + 1} if code == "ones" else {}
        fields |= {"last": str(view.calling.last)} if view.calling.last else {}
    elif move is Action.GIVE_UP:
        code = "give_up"
        fields |= stakes_of_giving_up(view)
    elif isinstance(move, OpenMany):
        code = "open_many" if figures.by_move[move].win >= _PROBABLY else "open_many_gamble"
        fields |= {"calls": move.calls}
    else:
        code = _why_challenge(figures, move, call)
        if code == "open_short":
            fields["usual"] = _probably_at_most(figures, call)
            code = code if fields["usual"] else "open_none"
    return Reason(f"do.{code}", fields)


def _why_call(figures: Figures, call: Call) -> str:
    view, true = figures.view, figures.by_move[call].true
    last, is_weak = view.calling.last, is_bluff(view.rules, view.dice or (), call)
    if isinstance(call, Reversal):
        return "reverse"
    if call.zhai and view.rules.is_wild(last or Call(1, 2)) and not is_weak:
        return "zhai"
    if view.rules.count(view.dice or (), call) >= call.quantity:
        return "certain"
    if true >= _PROBABLY:
        return _why_likely_call(view, call, true)
    believes_last = last is not None and figures.chance(last) >= _PROBABLY
    if believes_last and _is_backed(view, call, true):
        return "believe_backed"
    if believes_last and _is_best_face(view, call):
        return "believe_best"
    if 1 - figures.opened.get(call, 1) >= _PROBABLY:
        return "pass_on" if not is_weak else "believe_bluff" if believes_last else "bluff"
    return "believe" if believes_last else "least_bad"


def _why_likely_call(view: DaHuaView, call: Call, true: float) -> str:
    rules, last = view.rules, view.calling.last
    is_weak = is_bluff(rules, view.dice or (), call)
    if _is_backed(view, call, true):
        return "backed_weak" if is_weak else "backed"
    if rules.ones_worth_double and call.face == 1 and not (last and last.face == 1):
        return "ones"
    if call not in lowest_legal(view.calling):
        return "jump_duel" if view.players == 2 else "jump_weak" if is_weak else "jump"
    if is_weak:
        return "safe_bluff"
    return "best_face" if _is_best_face(view, call) else "enough"


def _counts_ones(view: DaHuaView, call: Call) -> bool:
    return call.face != 1 and view.rules.is_wild(call) and 1 in (view.dice or ())


def _is_backed(view: DaHuaView, call: Call, true: float) -> bool:
    """Whether the others' calls of its face have made it much likelier than the bare odds."""
    return is_called_by_others(view, call.face) and true - bare_odds(view, call) >= NOTABLE_GAP


def _is_best_face(view: DaHuaView, call: Call) -> bool:
    rules, hand = view.rules, view.dice or ()
    others = (Call(1, face, call.zhai) for face in range(1, rules.sides + 1) if face != call.face)
    return all(rules.count(hand, other) < rules.count(hand, call) for other in others)


def is_called_by_others(view: DaHuaView, face: int) -> bool:
    others = (move for seat, move in view.history if seat != view.seat)
    return any(isinstance(move, Call) and move.face == face for move in others)


def _why_challenge(figures: Figures, move: Move | None, last: Call) -> str:
    view, true = figures.view, figures.by_move[move].true
    is_own = view.seat == view.calling.caller
    is_favourite = (true if is_own else 1 - true) >= _PROBABLY
    if move is None:
        return "wait_true" if true >= _PROBABLY else "wait"
    if move is Action.EXACT:
        return "exact"
    if move is Action.PI:
        return ("pi_own" if is_own else "pi") if is_favourite else "pi_gamble"
    if is_own and is_favourite:
        return "open_own"
    if true == 0 and not is_own:
        return "open_impossible"
    if is_favourite:
        return "open_short"
    if view.calling.challenger is not None:
        return "play_on"
    if not any(isinstance(each, Call) for each in view.legal_moves):
        return "open_now"
    return "open_least_bad"


def _probably_at_most(figures: Figures, call: Call) -> int:
    """The least number that the other cups probably do not exceed, toward a doubtful call."""
    held = figures.view.rules.count(figures.view.dice or (), call)
    too_many = (Call(held + n + 1, call.face, call.zhai) for n in range(call.quantity - held))
    doubtful = (n for n, each in enumerate(too_many) if 1 - figures.chance(each) >= _PROBABLY)
    return next(doubtful, call.quantity - held - 1)
