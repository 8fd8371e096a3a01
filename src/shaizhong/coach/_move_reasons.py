"""Why a move is worth what it is. Each reason is true of the figures or of the dice in hand."""

from collections.abc import Iterator

from shaizhong.coach._challenge_reasons import challenge_reasons
from shaizhong.coach._figures import TIE, Figures
from shaizhong.coach._reasons import Reason
from shaizhong.coach._truth_reasons import NOTABLE_GAP, truth_reasons
from shaizhong.games import Call, DaHuaView, Move, Reversal
from shaizhong.games._internal import as_call
from shaizhong.odds._internal import is_bluff


def reasons_for(view: DaHuaView, figures: Figures, move: Move | None) -> tuple[Reason, ...]:
    if isinstance(move, Call):
        truth = truth_reasons(view, as_call(move), figures.by_move[move].true)
        reasons = (*truth, *_rule_reasons(view, move), *_call_reasons(view, figures, move))
    else:
        reasons = tuple(challenge_reasons(view, figures, move))
    return (*reasons, *_soundness_reasons(figures, move))


def _soundness_reasons(figures: Figures, move: Move | None) -> Iterator[Reason]:
    """Why a move is played, or is not, against what its chance on average suggests."""
    if not figures.by_kind:
        return
    option = figures.by_move[move]
    low, soundest = (min(kind[m].win for kind in figures.by_kind) for m in (move, figures.best))
    could_pay = any(kind[move].value > kind[figures.best].value for kind in figures.by_kind)
    if not option.probability and could_pay and low <= min(soundest, option.win) - NOTABLE_GAP:
        yield Reason("gamble", {"low": figures.win_range(move)[0]})
    elif option.probability and figures.is_always_best(move):
        yield Reason("always_best", {})
    elif option.probability and any(
        other.value > figures.reference_value + TIE for other in figures.by_move.values()
    ):
        yield Reason("sound", {})


def _rule_reasons(view: DaHuaView, call: Call) -> Iterator[Reason]:
    """What the call does to the rest of the round under these house rules."""
    if isinstance(call, Reversal):
        yield Reason("reverse", {"stake": 2 + view.calling.reversals})
    if view.rules.palifico_round:
        if view.calling.last is None:
            yield Reason("fixes_face", {"face": call.face})
    elif view.rules.ones == "half" and call.face == 1:
        yield Reason("ones_double", {"next": 2 * call.quantity + 1})


def _call_reasons(view: DaHuaView, figures: Figures, call: Call) -> Iterator[Reason]:
    """What the call says to the others, and what they do about it."""
    option = figures.by_move[call]
    if is_bluff(view.rules, view.dice or (), call):
        yield Reason("bluff", {})
    if strong := figures.imitated.get(call):
        hand = "".join(map(str, strong.hand))
        yield Reason("imitates", {"hand": hand, "share": strong.share, "least": strong.least})
    if option.probability and (hidden := _hidden_face(view, call)):
        yield Reason("hides", {"face": hidden.face, "most": hidden.quantity})
    if call in figures.opened:
        yield Reason("opened", {"opened": figures.opened[call]})
    # Being opened at once can lose no more than the share in which the call is false.
    lost_later = option.true - option.win
    if lost_later >= NOTABLE_GAP and lost_later > 1 - option.true:
        yield Reason("risk_is_later", {})


def _hidden_face(view: DaHuaView, call: Call) -> Call | None:
    """The hand's one best face, if it is strong and no call of the seat's has named it."""
    rules, hand = view.rules, view.dice or ()
    if rules.palifico_round:
        return None  # no other face can be called in this round
    faces = range(1, rules.sides + 1)
    held = {face: rules.count(hand, Call(1, face, call.zhai)) for face in faces}
    best, second, *_ = sorted(held, key=lambda face: -held[face])
    own = [call, *(move for seat, move in view.history if seat == view.seat)]
    is_named = any(isinstance(move, Call) and move.face == best for move in own)
    if is_named or held[best] == held[second] or 2 * held[best] <= len(hand):
        return None
    return Call(held[best], best)
