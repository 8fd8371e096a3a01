"""What each of a seat's moves is worth, and the engine's estimate of that."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import Final, Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np
from msgspec.structs import replace

from shaizhong.bots._base import may_open
from shaizhong.bots._engine.policy import PlayerModel
from shaizhong.bots._engine.positions import one_blas_thread, total_of
from shaizhong.bots._engine.search import Beliefs, Search
from shaizhong.bots._games import is_awaited, odds_for
from shaizhong.bots._hands import Array, suit_of
from shaizhong.dice import Dice
from shaizhong.games import EXACT, Call, DaHuaView, Move, Reversal
from shaizhong.games._internal import REVERSE_BY
from shaizhong.solver._internal import MoveFigures

Source: TypeAlias = Literal["book", "solve", "estimate"]
_Drawn = TypeVar("_Drawn")

#: Moves within about this chance of losing share the play, so that the choice gives less away.
_TEMPERATURE: Final = 0.007
#: A move that would be made less often than this, beside the best, is never made. So none that is
#: made costs as much as 0.03.
_LEAST_WEIGHT: Final = 0.02
#: The search follows this many calls, those that look best by what happens to them at once.
_SHORTLIST: Final = 6
_SHORTLIST_OF_TWO: Final = 8
#: Many first calls are about as good, and with too few the choice would show the hand.
_FIRST_CALLS: Final = 10
_REVERSALS: Final = 3
#: A jump is not looked at if it is less likely than this.
_WILDEST_JUMP: Final = 0.2
#: Nor is a call if one more would be as likely as this to everybody, since it says nothing.
_FOREGONE: Final = 0.9
#: Out of turn, a call is let stand if it is this likely by the dice in hand, or by the calls too.
_PLAUSIBLE_BY_DICE: Final = 0.05
_PLAUSIBLE: Final = 0.12


class Imitated(NamedTuple):
    """The strong hands that make a call: those that hold at least ``least`` toward it."""

    least: int
    #: Their share of the times that the call is made, and the commonest of them.
    share: float
    hand: Dice


class Figures(NamedTuple):
    """All the numbers for one position, whether from a book, a solve or an estimate."""

    view: DaHuaView
    source: Source
    #: The most valuable first. A move of None lets the call stand, out of turn.
    by_move: Mapping[Move | None, MoveFigures]
    #: [seat, suit, count]: the chance that another seat's cup gives so many.
    counts: Array
    #: How often each call is answered at once with an open or a pi.
    opened: Mapping[Call, float]
    #: Of a book or a solve: what its bluffs imitate, and if it is rough, the chance of winning
    #: that a perfect opponent could gain.
    imitated: Mapping[Call, Imitated] = {}
    gap: float = 0.0

    @property
    def policy(self) -> dict[Move | None, float]:
        """How often to make each move that is ever made."""
        return {move: each.probability for move, each in self.by_move.items() if each.probability}

    @property
    def best(self) -> Move | None:
        """The move that is made most often."""
        return max(self.by_move.values(), key=lambda each: (each.probability, each.value)).move

    def cost(self, move: Move | None) -> float:
        """Half the value that it gives up."""
        return (max(each.value for each in self.by_move.values()) - self.by_move[move].value) / 2

    def chance(self, call: Call) -> float:
        """That the call is true."""
        view = self.view
        needed = call.quantity - view.rules.count(view.dice or (), call)
        totals = total_of(np.delete(self.counts[:, suit_of(call)], view.seat or 0, axis=0))
        return float(totals[needed:].sum().clip(0, 1)) if needed > 0 else 1.0


@one_blas_thread()
def estimate(view: DaHuaView, models: Sequence[PlayerModel], also: Iterable[Move] = ()) -> Figures:
    """Judge the sensible moves of a seat that may speak, and the legal calls in ``also``.

    ``models`` has one for each seat. Asking for more calls changes no other move's figures.
    """
    return _estimate(Search(view, models), also)


@one_blas_thread()
def estimates(
    view: DaHuaView, models: Sequence[PlayerModel], hands: Sequence[Dice]
) -> list[Figures]:
    """For each hand, what ``estimate`` gives if the view's seat holds it."""
    search, found = Search(view, models), []
    for hand in hands:
        search.hold(hand)
        found.append(_estimate(search))
    return found


@one_blas_thread()
def likely_hands(view: DaHuaView, models: Sequence[PlayerModel], seat: int) -> dict[Dice, float]:
    """The chance of each hand in a seat's cup, to another player who has heard the calls."""
    return Beliefs(replace(view, seat=(seat + 1) % view.players), models).cup(seat)


@one_blas_thread()
def policy(view: DaHuaView, models: Sequence[PlayerModel]) -> dict[Move | None, float]:
    """The ``policy`` of the estimate, with less work where the move is plain. Out of turn, a
    plausible call is left alone without a search.
    """
    is_on_turn = is_awaited(view)
    if not is_on_turn and EXACT not in view.legal_moves and not _may_doubt(view):
        return {None: 1.0}
    search = Search(view, models)
    if not is_on_turn and not _may_cut_in(search):
        return {None: 1.0}
    options = _other_moves(search)
    to_beat = max((each.value for each in options if each.probability), default=-np.inf)
    options += _searched(search, _shortlist(search), to_beat)
    return {move: each.probability for move, each in _mixed(options).items() if each.probability}


def draw(chances: Mapping[_Drawn, float], rng: Random) -> _Drawn:
    return rng.choices(list(chances), list(chances.values()))[0]


@one_blas_thread()
def wins_by_table(
    view: DaHuaView, models: Sequence[PlayerModel], moves: Sequence[Move | None], tables: int
) -> dict[Move | None, list[float]]:
    """Each move's ``win`` at a sample of the tables that this may be, given the calls so far."""
    shares, rng = Beliefs(view, models).shares.cumsum(axis=1), np.random.default_rng(0)
    spots = [(rng.permutation(tables) + 0.5) / tables * row[-1] for row in shares]
    calls = [move for move in moves if isinstance(move, Call)]
    wins: dict[Move | None, list[float]] = {move: [] for move in moves}
    for kinds in zip(*map(np.searchsorted, shares, spots), strict=True):
        search = Search(view, [model.kinds[k] for model, k in zip(models, kinds, strict=True)])
        for option in [*_other_moves(search), *_searched(search, calls)]:
            wins.get(option.move, []).append(option.win)
    return wins


def _estimate(search: Search, also: Iterable[Move] = ()) -> Figures:
    view = search.view
    by_move = _mixed([*_other_moves(search), *_searched(search, _shortlist(search))])
    for call in also:
        if isinstance(call, Call) and call not in by_move and call in view.legal_moves:
            [option] = _searched(search, [call])
            by_move[call] = option._replace(probability=0.0)
    opened = {call: search.opened[call] for call in by_move if isinstance(call, Call)}
    return Figures(view, "estimate", by_move, search.counts, opened)


def _other_moves(search: Search) -> list[MoveFigures]:
    """Every legal move that is no call, and out of turn letting the call stand."""
    options = list(search.stakes.challenges())
    if not is_awaited(search.view):
        options.append(search.stakes.playing_on(None, search.risk_of_waiting()))
    return options


def _searched(search: Search, calls: list[Call], to_beat: float = -np.inf) -> Iterator[MoveFigures]:
    """These calls, unless none could be played beside a move that is worth ``to_beat``."""
    for tried in search.at_once(calls):
        # A call loses at least as often as it is caught at once.
        at_best = search.stakes.playing_on(tried.calls[0], tried.caught.min())
        if _weight(at_best.value - to_beat):
            yield from map(search.stakes.playing_on, tried.calls, search.risks(tried).tolist())


def _may_doubt(view: DaHuaView) -> bool:
    odds, last = odds_for(view), view.calling.last
    return bool(last and may_open(view) and odds.ways(last) < _PLAUSIBLE_BY_DICE * odds.shakes)


def _may_cut_in(search: Search) -> bool:
    stakes, last = search.stakes, search.view.calling.last
    is_doubtful = last and stakes.chance(last) < _PLAUSIBLE and _may_doubt(search.view)
    return is_doubtful or stakes.is_exact_tempting()


def _shortlist(search: Search) -> list[Call]:
    """The calls that are worth a search."""
    view, ruleset, last = search.view, search.ruleset, search.view.calling.last
    if not (is_awaited(view) and view.calling.legal_calls):
        return []
    usual = _SHORTLIST_OF_TWO if view.players == 2 else _SHORTLIST
    lists = [(False, search.floors, usual if last else _FIRST_CALLS)]
    if last and view.rules.reverse and any(isinstance(move, Reversal) for move in view.legal_moves):
        lists.append((True, np.maximum(search.floors, last.quantity + REVERSE_BY), _REVERSALS))
    least_telling = (ruleset.chances[:, 1:] < _FOREGONE).argmax(axis=1)
    calls = []
    for reverse, floors, size in lists:
        above = np.arange(ruleset.barred) - np.maximum(floors, least_telling)[:, None]
        is_sensible = (above == 0) | (above > 0) & (search.chances[:, :-1] > _WILDEST_JUMP)
        if is_sensible.any():
            suits, quantities = is_sensible.nonzero()
            calls += search.most_promising(suits, quantities, size, reverse)
    return calls


def _weight(lead: float) -> float:
    """How often a move is made beside the best one, by how much more it is worth."""
    weight = float(np.exp(min(lead, 0) / 2 / _TEMPERATURE))
    return weight if weight >= _LEAST_WEIGHT else 0.0


def _mixed(options: list[MoveFigures]) -> dict[Move | None, MoveFigures]:
    """The best first. Until now a probability of 1 or 0 said only whether a move may be made."""
    options = sorted(options, key=lambda option: -option.value)
    best = next(option.value for option in options if option.probability)
    weights = [option.probability * _weight(option.value - best) for option in options]
    pairs = zip(options, weights, strict=True)
    return {each.move: each._replace(probability=weight / sum(weights)) for each, weight in pairs}
