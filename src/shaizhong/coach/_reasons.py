"""The coach's sentences: its refusals, a hint's first line, and the reasons for each move."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Final

from shaizhong import _messages
from shaizhong.bots._estimation import Figures
from shaizhong.bots._internal import odds_for
from shaizhong.dice import Dice
from shaizhong.errors import ShaizhongError
from shaizhong.games import EXACT, Action, Call, DaHuaView, Move, OpenMany, Reversal
from shaizhong.games._internal import as_call, lowest_legal
from shaizhong.odds._internal import is_bluff

#: What the dice do not settle is kept this far from 0 and 1, so that it is never shown as certain.
_EPSILON: Final = 2e-6
#: A sentence says "probably" only of a chance that is at least this.
_PROBABLY: Final = 0.55
#: A difference between two chances that is worth a sentence.
_NOTABLE_GAP: Final = 0.1
#: Nobody would call it a bluff to make a call that is this likely, whatever they hold.
_TOO_SAFE_TO_BLUFF: Final = 0.75


class CannotCoach(ShaizhongError):
    """A position, a record or some rules that the coach has nothing to say about."""


@dataclass(frozen=True)
class Reason:
    """A sentence, as a code with fields. A field that is a float is a chance."""

    code: str
    fields: Mapping[str, Any]

    def message(self, language: str = "en", *, name: str | None = None) -> str:
        """The sentence in ``en``, ``zh-Hans`` or ``zh-Hant``. ``name`` is the cup's owner's."""
        name = name or _messages.text("coach.they", language)
        return _messages.text(f"why.{self.code}", language, name=name, **self.shown)

    @property
    def shown(self) -> dict[str, Any]:
        """The fields as a sentence shows them, with each chance as a percentage."""
        return {key: percent(v) if isinstance(v, float) else v for key, v in self.fields.items()}

    def __str__(self) -> str:
        return self.message()


def written(move: Move | None) -> str:
    return "wait" if move is None else str(move)


def written_dice(dice: Dice | None) -> str:
    return "".join(map(str, sorted(dice or ())))


def percent(chance: float) -> str:
    """A chance that never rounds to impossible or to certain."""
    shown = f"{chance:.0%}"
    if 1e-6 < chance < 1 - 1e-6:
        return {"0%": "<1%", "100%": ">99%"}.get(shown, shown)
    return shown.lstrip("-")


def short_of_certain(chance: float) -> float:
    return min(max(chance, _EPSILON), 1 - _EPSILON)


def call_at_issue(view: DaHuaView, move: Move | None) -> Call:
    """The call that the move makes, or else the one that it answers."""
    call = move if isinstance(move, Call) else view.calling.last
    assert call is not None
    return call


def held_toward(view: DaHuaView, call: Call) -> int:
    return view.rules.count(view.dice or (), call)


def bluffs(view: DaHuaView, call: Call) -> bool:
    return is_bluff(view.rules, view.dice or (), call)


def bare_odds(view: DaHuaView, call: Call) -> float:
    """The chance that a call is true, by the dice in hand alone."""
    odds = odds_for(view)
    return odds.ways(call) / odds.shakes


def headline_for(figures: Figures) -> Reason:
    """What to do and why, in one sentence with no percentages.

    Each sentence is chosen only where the figures or the dice in hand bear it out.
    """
    view, move = figures.view, figures.best
    call = call_at_issue(view, move)
    held = held_toward(view, call)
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
        fields |= _stakes_of_giving_up(view)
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
    last, is_weak = view.calling.last, bluffs(view, call)
    if isinstance(call, Reversal):
        return "reverse"
    if call.zhai and view.rules.is_wild(last or Call(1, 2)) and not is_weak:
        return "zhai"
    if held_toward(view, call) >= call.quantity:
        return "certain"
    if true >= _PROBABLY:
        return _why_likely_call(view, call, true)
    is_passed_on = 1 - figures.opened.get(call, 1) >= _PROBABLY
    if is_passed_on and _is_jump_at_table(view, call):
        return "jump_pass_on"
    believes_last = last is not None and figures.chance(last) >= _PROBABLY
    if believes_last and _is_backed(view, call, true):
        return "believe_backed"
    if believes_last and _is_best_face(view, call):
        return "believe_best"
    if is_passed_on:
        return "pass_on" if not is_weak else "believe_bluff" if believes_last else "bluff"
    return "believe" if believes_last else "least_bad"


def _why_likely_call(view: DaHuaView, call: Call, true: float) -> str:
    rules, last = view.rules, view.calling.last
    is_weak = bluffs(view, call)
    is_to_ones = rules.ones_worth_double and call.face == 1 and not (last and last.face == 1)
    if _is_jump_at_table(view, call) and not is_to_ones:
        return "jump_weak" if is_weak else "jump"
    if _is_backed(view, call, true):
        return "backed_weak" if is_weak else "backed"
    if is_to_ones:
        return "ones"
    if call not in lowest_legal(view.calling):
        return "jump_duel"
    if is_weak:
        return "safe_bluff"
    return "best_face" if _is_best_face(view, call) else "enough"


def _is_jump_at_table(view: DaHuaView, call: Call) -> bool:
    return view.players > 2 and call not in lowest_legal(view.calling)


def _counts_ones(view: DaHuaView, call: Call) -> bool:
    return call.face != 1 and view.rules.is_wild(call) and 1 in (view.dice or ())


def _is_backed(view: DaHuaView, call: Call, true: float) -> bool:
    """Whether the others' calls of its face have made it much likelier than the bare odds."""
    return is_called_by_others(view, call.face) and true - bare_odds(view, call) >= _NOTABLE_GAP


def _is_best_face(view: DaHuaView, call: Call) -> bool:
    held, faces = held_toward(view, call), range(1, view.rules.sides + 1)
    others = (Call(1, face, call.zhai) for face in faces if face != call.face)
    return all(held_toward(view, other) < held for other in others)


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
    held = held_toward(figures.view, call)
    too_many = (Call(held + n + 1, call.face, call.zhai) for n in range(call.quantity - held))
    doubtful = (n for n, each in enumerate(too_many) if 1 - figures.chance(each) >= _PROBABLY)
    return next(doubtful, call.quantity - held - 1)


def reasons_for(figures: Figures, move: Move | None) -> tuple[Reason, ...]:
    """Each is true of the figures, or of the dice in hand."""
    view = figures.view
    if not isinstance(move, Call):
        return tuple(_challenge_reasons(view, figures, move))
    truth = _truth_reasons(view, as_call(move), figures.by_move[move].true)
    return (*truth, *_rule_reasons(view, move), *_call_reasons(view, figures, move))


def _truth_reasons(view: DaHuaView, call: Call, true: float) -> Iterator[Reason]:
    """How likely the call is, and how far the calling has moved that from the bare odds."""
    held = held_toward(view, call)
    alone = bare_odds(view, call)
    fields = {"call": str(call), "held": held, "needed": call.quantity - held}
    if held >= call.quantity:
        yield Reason("certain", {"call": str(call)})
    elif not alone:
        yield Reason("impossible" if held else "impossible_none", fields)
    else:
        code = "needs" if held else "needs_all"
        yield Reason(code, fields | {"count": view.players - 1, "chance": true})
        if abs(true - alone) >= _NOTABLE_GAP:
            yield Reason(
                "likelier" if true > alone else "less_likely", {"alone": short_of_certain(alone)}
            )
    if view.rules.straight == "zero" and view.rules.is_straight(view.dice or ()):
        yield Reason("straight_is_zero", {})


def _rule_reasons(view: DaHuaView, call: Call) -> Iterator[Reason]:
    """What the call does to the rest of the round under these house rules."""
    if isinstance(call, Reversal):
        yield Reason("reverse", {"stake": 2 + view.calling.reversals})
    if view.rules.palifico_round:
        if view.calling.last is None and not view.calling.face_changers:
            yield Reason("fixes_face", {"face": call.face})
    elif view.rules.ones == "half" and call.face == 1:
        yield Reason("ones_double", {"next": 2 * call.quantity + 1})


def _call_reasons(view: DaHuaView, figures: Figures, call: Call) -> Iterator[Reason]:
    """What the call says to the others, and what they do about it."""
    option = figures.by_move[call]
    if bluffs(view, call) and option.true < _TOO_SAFE_TO_BLUFF:
        yield Reason("bluff", {})
        if strong := figures.imitated.get(call):
            hand = written_dice(strong.hand)
            yield Reason("imitates", {"hand": hand, "share": strong.share, "least": strong.least})
    if option.probability and (hidden := _hidden_face(view, call)):
        yield Reason("hides", {"face": hidden.face, "most": hidden.quantity})
    if call in figures.opened:
        yield Reason("opened", {"opened": figures.opened[call]})
    # An open at once wins only if the call is false, so any greater loss must come later.
    lost_later = option.true - option.win
    if lost_later >= _NOTABLE_GAP and lost_later > 1 - option.true:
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


def _challenge_reasons(view: DaHuaView, figures: Figures, move: Move | None) -> Iterator[Reason]:
    calling, option = view.calling, figures.by_move[move]
    assert calling.last is not None
    likelihood, *shifts = _truth_reasons(view, calling.last, option.true)
    is_own = view.seat == calling.caller
    if move is None:
        yield from (Reason("wait", {}), likelihood)
    elif move is Action.GIVE_UP:
        yield Reason(
            "give_up_dice" if view.rules.lose == "die" else "give_up", _stakes_of_giving_up(view)
        )
    elif move is EXACT:
        yield from _exact(view, calling.last, option.win)
    elif move is Action.PI:
        yield Reason("pi_own" if is_own else "pi", {"stake": 2 * calling.stake + calling.reversals})
        yield likelihood
        if option.win - (option.true if is_own else 1 - option.true) >= _NOTABLE_GAP:
            yield Reason("may_give_up", {})
    else:
        if isinstance(move, OpenMany):
            yield from (Reason("open_many", {"calls": move.calls}), likelihood)
            yield _likeliest_earlier(view, figures, move)
        else:
            yield from (Reason("open_own" if is_own else "open", {}), likelihood, *shifts)
        if calling.reversals:
            yield Reason("reversed_stake", {"stake": calling.stake + calling.reversals})


def _stakes_of_giving_up(view: DaHuaView) -> dict[str, int]:
    """What giving up pays, and what playing on risks. Nobody loses more dice than they hold."""
    calling = view.calling
    half, stake = calling.stake // 2 + calling.reversals, calling.stake + calling.reversals
    most = len(view.dice or ()) if view.rules.lose == "die" else stake
    return {"half": min(half, most), "stake": min(stake, most)}


def _exact(view: DaHuaView, call: Call, right: float) -> Iterator[Reason]:
    assert view.seat is not None
    hand = view.dice or ()
    held, odds = held_toward(view, call), odds_for(view)
    fields = {"quantity": call.quantity, "held": held}
    if odds.ways(call) == odds.ways(Call(call.quantity + 1, call.face, call.zhai)):
        yield Reason("exact_impossible", fields)
        return
    yield Reason("exact", fields | {"needed": call.quantity - held, "chance": right})
    is_short = len(hand) < view.rules.full_cups(view.players)[view.seat]
    yield Reason("exact_gains" if is_short else "exact_full_cup", {})


def _likeliest_earlier(view: DaHuaView, figures: Figures, move: OpenMany) -> Reason:
    earlier = (call for _, call in view.calling.standing[1 : move.calls])
    call = max(earlier, key=figures.chance)
    alone = bare_odds(view, call)
    chance = alone if alone in (0, 1) else short_of_certain(figures.chance(call))
    return Reason("also_opens", {"call": str(call), "chance": chance, "count": move.calls - 1})
