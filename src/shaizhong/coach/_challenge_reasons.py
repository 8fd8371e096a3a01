"""The reasons for every move that is not a call, and for letting a call stand."""

from collections.abc import Iterator

from shaizhong.coach._figures import Figures
from shaizhong.coach._reasons import Reason, short_of_certain
from shaizhong.coach._truth_reasons import NOTABLE_GAP, truth_reasons
from shaizhong.games import EXACT, Action, Call, DaHuaView, Move, OpenMany
from shaizhong.odds._internal import Outlook


def challenge_reasons(view: DaHuaView, figures: Figures, move: Move | None) -> Iterator[Reason]:
    calling, option = view.calling, figures.by_move[move]
    assert calling.last is not None
    likelihood, *shifts = truth_reasons(view, calling.last, option.true)
    is_own = view.seat == calling.caller
    if move is None:
        yield from (Reason("wait", {}), likelihood)
    elif move is Action.GIVE_UP:
        yield _giving_up(view)
    elif move is EXACT:
        yield from _exact(view, calling.last, option.win)
    elif move is Action.PI:
        yield Reason("pi_own" if is_own else "pi", {"stake": 2 * calling.stake + calling.reversals})
        yield likelihood
        if option.win - (option.true if is_own else 1 - option.true) >= NOTABLE_GAP:
            yield Reason("may_give_up", {})
    else:
        if isinstance(move, OpenMany):
            yield from (Reason("open_many", {"calls": move.calls}), likelihood)
            yield _likeliest_earlier(view, figures, move)
        else:
            yield from (Reason("open_own" if is_own else "open", {}), likelihood, *shifts)
        if calling.reversals:
            yield Reason("reversed_stake", {"stake": calling.stake + calling.reversals})


def exact_ways(outlook: Outlook, call: Call) -> int:
    """How many ways for the other cups to fall make the count just this call's quantity."""
    return outlook.ways(call) - outlook.ways(Call(call.quantity + 1, call.face, call.zhai))


def _giving_up(view: DaHuaView) -> Reason:
    calling, held = view.calling, len(view.dice or ())
    half, stake = calling.stake // 2 + calling.reversals, calling.stake + calling.reversals
    if view.rules.lose == "die":
        return Reason("give_up_dice", {"half": min(half, held), "stake": min(stake, held)})
    return Reason("give_up", {"half": half, "stake": stake})


def _exact(view: DaHuaView, call: Call, right: float) -> Iterator[Reason]:
    assert view.seat is not None
    hand = view.dice or ()
    held, outlook = view.rules.count(hand, call), Outlook(hand, view.players, view.rules)
    fields = {"quantity": call.quantity, "held": held}
    if not (ways := exact_ways(outlook, call)):
        yield Reason("exact_impossible", fields)
        return
    chance = right if ways == outlook.shakes else short_of_certain(right)
    yield Reason("exact", fields | {"needed": call.quantity - held, "chance": chance})
    is_short = len(hand) < view.rules._full_cups(view.players)[view.seat]
    yield Reason("exact_gains" if is_short else "exact_full_cup", {})


def _likeliest_earlier(view: DaHuaView, figures: Figures, move: OpenMany) -> Reason:
    earlier = (call for _, call in view.calling.standing[1 : move.calls])
    call = max(earlier, key=figures.earlier.__getitem__)
    outlook = Outlook(view.dice or (), view.players, view.rules)
    alone = outlook.ways(call) / outlook.shakes
    chance = alone if alone in (0, 1) else short_of_certain(figures.earlier[call])
    return Reason("also_opens", {"call": str(call), "chance": chance, "count": move.calls - 1})
