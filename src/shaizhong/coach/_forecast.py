"""Estimates that look ahead against the players at the table, or against every kind of player."""

from collections.abc import Iterable
from math import exp
from typing import Final, TypeAlias

from shaizhong.bots._estimation import (
    STYLES,
    Forecast,
    PlayerModel,
    look_ahead,
    playing_on,
    risks_if_answered_by,
)
from shaizhong.coach._figures import Figures, counts_in
from shaizhong.coach._opponents import Opponents, strangers
from shaizhong.coach._reasons import Reason
from shaizhong.coach._several import earlier_chances
from shaizhong.games import Action, Call, DaHuaView, Move
from shaizhong.solver._internal import MoveFigures

_ByMove: TypeAlias = dict[Move | None, MoveFigures]

#: Moves share the play if their worst regrets are within about this value of each other.
_TEMPERATURE: Final = 0.015
_MIN_WEIGHT: Final = 0.05
#: A move that is worth this much less than the soundest has no share, however sound it is.
_MOST_GIVEN_UP: Final = 0.03
#: Only this many of the best calls are tried against every kind of player, since that is slow.
_SHORTLIST: Final = 5


def forecast(
    view: DaHuaView,
    also: Iterable[Move] = (),
    opponents: Opponents | None = None,
) -> Figures:
    """The figures against the opponents, who are strangers unless given.

    While any of them might be any kind of player, each kind is tried too, and the moves played are
    those with the least regret against the worst.
    """
    opponents, also = opponents or strangers(view), tuple(also)
    ahead = look_ahead(view, opponents.models, also)
    sensible = [option.move for option in ahead.options if option.move not in ahead.asked_for]
    by_move, counts = _by_move(ahead), counts_in(view, ahead.counts)
    earlier = earlier_chances(view, ahead.counts)
    figures = Figures("estimate", by_move, counts, ahead.opened, {}, earlier)
    figures = figures._replace(known=opponents.known, notes=opponents.notes)
    if not opponents.unsure:
        return figures

    best_calls = [move for move in sensible if isinstance(move, Call)][:_SHORTLIST]
    playable = [move for move in sensible if move in best_calls or not isinstance(move, Call)]
    by_move = {move: option for move, option in by_move.items() if move in (*playable, *also)}
    by_kind, by_reading = _against_each_kind(view, opponents, by_move)
    shares = _soundest(playable, by_move, by_kind)
    return figures._replace(
        by_move={m: o._replace(probability=shares.get(m, 0.0)) for m, o in by_move.items()},
        by_kind=by_kind,
        by_reading=by_reading,
        notes=(*opponents.notes, Reason("any_kind", {})),
    )


def _by_move(ahead: Forecast) -> _ByMove:
    return {option.move: option for option in ahead.options}


def _against_each_kind(
    view: DaHuaView, opponents: Opponents, expected: _ByMove
) -> tuple[tuple[_ByMove, ...], tuple[_ByMove, ...]]:
    """Each kind as only answering from here on, and then as having made the calls so far too.

    Only the first decides the advice. A kind that would seldom have made these calls reads far too
    much into them, and is for that same reason unlikely to be at the table.
    """
    calls = [move for move in expected if isinstance(move, Call)]
    tables = [opponents.taken_as(style) for style in STYLES]
    throughout = tuple(_by_move(look_ahead(view, models, calls)) for models in tables)
    if not any(seat in opponents.unsure for seat, _ in view.history):
        return throughout, ()
    if not calls:
        return (expected,), throughout

    def answered_by(models: list[PlayerModel]) -> _ByMove:
        risks = risks_if_answered_by(view, models, opponents.models, calls)
        trues = (expected[call].true for call in calls)
        made = playing_on(view, zip(calls, risks, trues, strict=True))
        return expected | {option.move: option for option in made}

    return tuple(map(answered_by, tables)), throughout


def _soundest(
    moves: list[Move | None],
    expected: _ByMove,
    kinds: Iterable[_ByMove],
) -> dict[Move | None, float]:
    """How often to make each move. Its regret is what it gives up beside a kind's best move."""
    # Opening a call that must be true is for want of anything else.
    moves = [m for m in moves if expected[m].win or m is Action.GIVE_UP or expected[m].probability]
    tried = [(kind, max(kind[m].value for m in moves)) for kind in (expected, *kinds)]
    regrets = {m: max(best - kind[m].value for kind, best in tried) for m in moves}
    soundest = min(moves, key=regrets.__getitem__)
    weights = {
        move: exp((regrets[soundest] - regrets[move]) / _TEMPERATURE)
        for move in moves
        if expected[move].value >= expected[soundest].value - _MOST_GIVEN_UP
    }
    weights = {move: weight for move, weight in weights.items() if weight >= _MIN_WEIGHT}
    return {move: weight / sum(weights.values()) for move, weight in weights.items()}
