"""Why a move is worth what it is. Each reason is true of the figures or of the dice in hand."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Final

from shaizhong import _messages
from shaizhong.coach._figures import Figures
from shaizhong.games import Action, Call, DaHuaView, Move
from shaizhong.odds._internal import Outlook, is_bluff

#: A difference between two chances that is worth a sentence.
_NOTABLE_GAP: Final = 0.1
#: A chance this near to 0 or 1 is still shown as a chance.
_EPSILON: Final = 2e-6


@dataclass(frozen=True)
class Reason:
    """A sentence, as a code with fields. A field that is a float is a chance."""

    code: str
    fields: Mapping[str, Any]

    def message(self, language: str = "en", *, name: str | None = None) -> str:
        """The sentence in ``en``, ``zh-Hans`` or ``zh-Hant``. ``name`` is the cup's owner's."""
        name = name or _messages.text("coach.they", language)
        return _messages.text(f"why.{self.code}", language, name=name, **shown_fields(self))

    def __str__(self) -> str:
        return self.message()


def shown_fields(reason: Reason) -> dict[str, Any]:
    return {name: percent(v) if isinstance(v, float) else v for name, v in reason.fields.items()}


def percent(chance: float) -> str:
    """A chance that never rounds to impossible or to certain."""
    shown = f"{chance:.0%}"
    if 1e-6 < chance < 1 - 1e-6:
        return {"0%": "<1%", "100%": ">99%"}.get(shown, shown)
    return shown.lstrip("-")


def reasons_for(view: DaHuaView, figures: Figures, move: Move | None) -> tuple[Reason, ...]:
    return (*_move_reasons(view, figures, move), *_soundness_reasons(figures, move))


def _soundness_reasons(figures: Figures, move: Move | None) -> Iterator[Reason]:
    """Why a move is played, or is not, against what its chance on average suggests."""
    if not figures.by_kind:
        return
    option = figures.by_move[move]
    low, soundest = (min(kind[m].win for kind in figures.by_kind) for m in (move, figures.best))
    could_pay = any(kind[move].value > kind[figures.best].value for kind in figures.by_kind)
    if not option.probability and could_pay and low <= min(soundest, option.win) - _NOTABLE_GAP:
        yield Reason("gamble", {"low": figures.win_range(move)[0]})
    elif option.probability and figures.is_always_best(move):
        yield Reason("always_best", {})
    elif option.probability and any(
        other.value > figures.reference_value for other in figures.by_move.values()
    ):
        yield Reason("sound", {})


def _move_reasons(view: DaHuaView, figures: Figures, move: Move | None) -> tuple[Reason, ...]:
    option = figures.by_move[move]
    if isinstance(move, Call):
        return (*_truth_reasons(view, move, option.true), *_call_reasons(view, figures, move))
    assert view.calling.last is not None
    stake = view.calling.stake
    if move is Action.GIVE_UP:
        return (Reason("give_up", {"half": stake // 2, "stake": stake}),)
    truth = tuple(_truth_reasons(view, view.calling.last, option.true))
    is_own = view.seat == view.calling.caller
    if move is Action.PI:
        raised = Reason("pi_own" if is_own else "pi", {"stake": 2 * stake})
        if_opened = option.true if is_own else 1 - option.true
        scares = [Reason("may_give_up", {})] if option.win - if_opened >= _NOTABLE_GAP else []
        return (raised, truth[0], *scares)
    if move is None:
        return (Reason("wait", {}), truth[0])
    return (Reason("open_own" if is_own else "open", {}), *truth)


def _truth_reasons(view: DaHuaView, call: Call, true: float) -> Iterator[Reason]:
    """How likely the call is, and how far the calling has moved that from the bare odds."""
    held = view.rules.count(view.dice or (), call)
    outlook = Outlook(view.dice or (), view.players, view.rules)
    alone = outlook.ways(call) / outlook.shakes
    fields = {"call": str(call), "held": held, "needed": call.quantity - held}
    if held >= call.quantity:
        yield Reason("certain", {"call": str(call)})
    elif not alone:
        yield Reason("impossible" if held else "impossible_none", fields)
    else:
        code = "needs" if held else "needs_all"
        # A book's calls can be sure signs, but only the dice make a call certain or impossible.
        chance = true if alone == 1 else _short_of_certain(true)
        yield Reason(code, fields | {"count": view.players - 1, "chance": chance})
        if abs(true - alone) >= _NOTABLE_GAP:
            yield Reason(
                "likelier" if true > alone else "less_likely", {"alone": _short_of_certain(alone)}
            )
    if view.rules.straight == "zero" and view.rules.is_straight(view.dice or ()):
        yield Reason("straight_is_zero", {})


def _short_of_certain(chance: float) -> float:
    return min(max(chance, _EPSILON), 1 - _EPSILON)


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
    if lost_later >= _NOTABLE_GAP and lost_later > 1 - option.true:
        yield Reason("risk_is_later", {})


def _hidden_face(view: DaHuaView, call: Call) -> Call | None:
    """The hand's one best face, if it is strong and no call of the seat's has named it."""
    rules, hand = view.rules, view.dice or ()
    faces = range(1, rules.sides + 1)
    held = {face: rules.count(hand, Call(1, face, call.zhai)) for face in faces}
    best, second, *_ = sorted(held, key=lambda face: -held[face])
    own = [call, *(move for seat, move in view.history if seat == view.seat)]
    is_named = any(isinstance(move, Call) and move.face == best for move in own)
    if is_named or held[best] == held[second] or 2 * held[best] <= len(hand):
        return None
    return Call(held[best], best)
