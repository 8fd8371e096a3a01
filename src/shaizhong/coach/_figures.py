"""The figures behind all advice, and the choice among a book, a fresh solve and an estimate."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Final, Literal, TypeAlias

import numpy as np

from shaizhong.bots._estimation import SUITS, Figures, Imitated, estimate, hands_for
from shaizhong.bots._internal import odds_for
from shaizhong.coach._opponents import Opponents
from shaizhong.coach._reasons import bluffs, call_at_issue, short_of_certain
from shaizhong.dice import Dice
from shaizhong.games import EXACT, Action, Call, DaHuaView, Move, OpenMany
from shaizhong.odds._internal import is_bluff
from shaizhong.solver import Book
from shaizhong.solver._internal import (
    SETTLED,
    SOLVE_TARGET,
    MoveFigures,
    PositionFigures,
    from_hints,
    numba_is_installed,
    numba_loads,
    require_numba,
)

#: What a move's value weighs: only the chance of not losing, the stakes too, or the whole match.
Scale: TypeAlias = Literal["win", "stake", "match"]

#: A move that costs this much is a slip, so it is never advised.
SLIP: Final = 0.03
#: A solve that is rougher than this has not settled. Both seats' moves then seem to win, by the
#: holes that are left in the other's strategy, so an estimate is the better guide.
UNSETTLED: Final = 0.15
#: A solve that meets its target with this share of the work is the same as a full one.
BRIEF_EFFORT: Final = 0.2
#: A short solve has not finished weeding out moves that are this rare.
_RARE: Final = 0.01
#: Besides those that are played, this many of the best moves are listed, leaving out any call
#: that is true less often than this.
_RUNNERS_UP: Final = 3
_MIN_TRUE: Final = 0.05
#: A bluff imitates strong hands only if they are at least this share of those that make the call.
_MIN_IMITATED: Final = 0.25


def figures_for(
    view: DaHuaView, opponents: Opponents, exact: Figures | None = None, also: Collection[Move] = ()
) -> Figures:
    """The sensible moves, and those in ``also``, which change no other move's figures.

    Hints, reviews and puzzles all get theirs here: from ``exact``, or else from an estimate.
    """
    figures = exact or estimate(view, opponents.models, also)
    options = figures.by_move.values()
    best = max(each.value for each in options if each.probability or _ends_round(each.move))
    runners_up = [each.move for each in options if each.value <= best and each.true > _MIN_TRUE]
    several = [each.move for each in options if isinstance(each.move, OpenMany)]
    wanted = {*figures.policy, *runners_up[:_RUNNERS_UP], *several[:1], *also}
    listed = [o for o in options if o.move in wanted or not isinstance(o.move, Call | OpenMany)]
    return figures._replace(by_move={o.move: _as_shown(view, o, best) for o in listed})


def exact_for(
    view: DaHuaView, opponents: Opponents, book: Book | None = None, effort: float = 1
) -> Figures | None:
    """The figures of every legal move, wherever there is an ``analysis_of`` the position."""
    analysis = analysis_of(view, opponents, book, effort)
    return _analysed(view, analysis) if analysis else None


def analysis_of(
    view: DaHuaView, opponents: Opponents, book: Book | None, effort: float
) -> PositionFigures | None:
    """What is stored, or else what the book says, or else a fresh solve that settles. None means
    that the engine is to estimate. That is chosen here alone, so all advice agrees.

    ``effort`` is the share of a full solve's work to allow, and at 0 nothing is solved.
    """
    if book:
        require_numba()  # an estimate is no answer to one who names a book
    if not wants_exact(view, opponents):
        return None
    if book is None and (stored := from_hints(view)):
        return stored
    if not numba_loads():
        return None
    from shaizhong.solver import _analysis  # Numba is slow to import

    if (by_book := _analysis.from_book(view, book)) or not effort:
        return by_book
    solved = _analysis.solve_position(view, effort=effort)
    return solved if solved.from_here <= (UNSETTLED if effort == 1 else SOLVE_TARGET) else None


def _ends_round(move: Move | None) -> bool:
    return move in (Action.OPEN, Action.GIVE_UP)


def _as_shown(view: DaHuaView, option: MoveFigures, best: float) -> MoveFigures:
    # A move that is never advised is capped at the best one's value. It can seem better only
    # through sampling error, or because a solve hardly searched the replies to it.
    win = option.win - max(option.value - best, 0) / 2
    settled = _by_dice(view, call_at_issue(view, option.move))
    true = short_of_certain(option.true) if settled is None else float(settled)
    win = win_as_shown(view, option.move, win)
    return option._replace(win=win, value=min(option.value, best), true=true)


def win_as_shown(view: DaHuaView, move: Move | None, win: float) -> float:
    """A book's calls can be sure signs, but only the dice make a move sure to win or to lose."""
    if (sure := round(win)) != round(win, 5):
        return win
    if move is None or isinstance(move, Call):
        return short_of_certain(win)
    opened = view.calling.standing[: move.calls if isinstance(move, OpenMany) else 1]
    calls = [call for _, call in opened]
    if move is EXACT:
        calls.append(Call(calls[0].quantity + 1, calls[0].face, calls[0].zhai))
    known = [_by_dice(view, call) for call in calls]
    is_lost = move is Action.GIVE_UP or (isinstance(move, OpenMany) and True in known)
    return float(sure) if is_lost or None not in known else short_of_certain(win)


def _by_dice(view: DaHuaView, call: Call) -> bool | None:
    """Whether the call is true, if the dice in hand settle it."""
    call_odds = odds_for(view)
    return {0: False, call_odds.shakes: True}.get(call_odds.ways(call))


def scale_of(view: DaHuaView) -> Scale:
    rules = view.rules
    has_crowd_moves = rules.reverse or rules.open_many or rules.lose == "die"
    if rules.exact == "always":
        return "match"
    if rules.max_stake == 1 and not (view.players > 2 and has_crowd_moves):
        return "win"
    return "match" if rules.lose == "die" else "stake"


def suits_solver(view: DaHuaView) -> bool:
    """A solve sees one round, so it cannot weigh two dice lost against one."""
    return view.players == 2 and not view.calling.spoken and scale_of(view) != "match"


def wants_exact(view: DaHuaView, opponents: Opponents) -> bool:
    """Whether a book or a solve applies. One whose habits are known is played on those."""
    return suits_solver(view) and numba_is_installed() and not opponents.habits_known


def roughness(analysis: PositionFigures) -> float:
    """Its exploitability if that is worth a warning, and otherwise 0."""
    return analysis.from_here if analysis.from_here > SETTLED else 0.0


def _analysed(view: DaHuaView, analysis: PositionFigures) -> Figures:
    options, other_cup = analysis.options(view.dice or ()), analysis.other_cup
    hands, played = hands_for(view.rules), _played(options, analysis.source)
    belief = np.array([other_cup.get(hand, 0.0) for hand in hands.all])
    counts = np.tile((belief @ hands.gives).reshape(SUITS, -1), (2, 1, 1))
    imitated = {
        call: strong
        for call in played
        if isinstance(call, Call) and bluffs(view, call)
        if (strong := _imitated(view, call, analysis.callers(call)))
    }
    by_move: dict[Move | None, MoveFigures] = {}
    gap = roughness(analysis) / 2
    figures = Figures(view, analysis.source, by_move, counts, analysis.opened, imitated, gap)
    for move, _, win, value, _ in options:
        probability, true = played.get(move, 0.0), figures.chance(call_at_issue(view, move))
        by_move[move] = MoveFigures(move, probability, win, round(value, 12), true)
    return figures


def _imitated(view: DaHuaView, call: Call, callers: Mapping[Dice, float]) -> Imitated | None:
    """Of the callers that are not bluffing, those with the commonest holding or more."""
    rules = view.rules
    held = {hand: rules.count(hand, call) for hand in callers if not is_bluff(rules, hand, call)}
    shares: defaultdict[int, float] = defaultdict(float)
    for hand, count in held.items():
        shares[count] += callers[hand]
    least = max(shares, key=shares.__getitem__, default=0)
    share = sum(part for count, part in shares.items() if count >= least)
    if share < _MIN_IMITATED:
        return None
    commonest = max((hand for hand in held if held[hand] == least), key=callers.__getitem__)
    return Imitated(least, min(share, 1.0), commonest)


def _played(options: list[MoveFigures], source: str) -> dict[Move | None, float]:
    """How often to make each move. A strategy that is not quite exact has a few slips to drop."""
    rare = min(_RARE, max(each.probability for each in options))
    least = rare if source == "solve" else 0
    made = [each for each in options if each.probability > 0 and each.probability >= least]
    best = next(each for each in options if each in made or _ends_round(each.move))
    sound = {o.move: o.probability for o in made if best.value - o.value < 2 * SLIP - 1e-9}
    return {move: part / sum(sound.values()) for move, part in sound.items()} or {best.move: 1.0}
