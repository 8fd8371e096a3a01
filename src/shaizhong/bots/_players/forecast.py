"""One seat's moves and what each is worth, against models of the other players."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Final

from shaizhong.bots._base import may_open
from shaizhong.bots._challenges import (
    answers_to_pi,
    challenges,
    is_exact_tempting,
    mixed,
    only_playing,
    playing_on,
    sensible_reversals,
)
from shaizhong.bots._hands import Array, call_of, suit_of
from shaizhong.bots._players.policy import PlayerModel
from shaizhong.bots._players.search import Search
from shaizhong.bots._turn import is_awaited
from shaizhong.dice import Dice
from shaizhong.games import Call, DaHuaView, Move
from shaizhong.solver._internal import MoveFigures

#: Moves within about this chance of losing share the play, so that the choice gives less away.
_TEMPERATURE: Final = 0.004
#: At a full table, this many suits' lowest calls are tried. With two players, all are.
_SUITS_TRIED: Final = 8
#: In this many of the best suits, so are the highest calls that are at least this likely.
_SUITS_JUMPED: Final = 3
_JUMP_CHANCES: Final = (0.9, 0.75, 0.55, 0.3)
_CONTENDING: Final = 0.04
#: Out of turn, a call that is this likely is left alone without further thought.
_PLAUSIBLE: Final = 0.25


@dataclass(frozen=True)
class Forecast:
    #: Best first. A move of None lets the call stand, out of turn.
    options: tuple[MoveFigures, ...]
    #: How often each call is opened at once.
    opened: Mapping[Call, float]
    #: The calls that were judged only because they were asked for.
    asked_for: frozenset[Move | None]
    _search: Search = field(repr=False)

    def hands(self, seat: int) -> Mapping[Dice, float]:
        """The chance of each sorted hand in another seat's cup."""
        root = self._search.root
        chances = zip(root.at.ruleset.hands.all, root.cups[seat].hands[0].tolist(), strict=True)
        return {hand: chance for hand, chance in chances if chance}

    def counts(self, seat: int, call: Call) -> tuple[float, ...]:
        """At index n, the chance that another seat's cup gives n toward a call."""
        return tuple(self._search.root.cups[seat].counts[0, suit_of(call)].tolist())


def look_ahead(
    view: DaHuaView,
    models: Sequence[PlayerModel],
    also: Iterable[Move] = (),
    *,
    contenders_only: bool = False,
) -> Forecast:
    """Judge the sensible moves of a seat that may speak, and the legal calls in ``also``.

    ``models`` has one for each seat. The answer is the same for the same arguments. The
    figures mean what those of master's ``estimate`` do.
    ``contenders_only`` saves time by leaving out calls that are plainly not the best.
    """
    if view.seat is None or not view.dice or view.shaking or not view.legal_moves:
        raise ValueError("only a seat that has seen its dice and may now speak has a forecast")
    search, calling = Search(view, models), view.calling
    chances = search.chances(search.root)[0]
    chance = partial(_chance_of, chances)
    true = chance(calling.last) if calling.last else 0.0
    opened: dict[Call, float] = {}
    asked_for = frozenset[Move | None]()
    if calling.challenger is not None:
        options = answers_to_pi(view, true)
    else:
        options = challenges(view, true, chance) if calling.last else []
        if not is_awaited(view):
            options += playing_on(view, [(None, search.risk_of_waiting(), true)])
        elif calling.legal_calls:
            sensible = _sensible_calls(view, search.root.at.floors[0], chances)
            reversals = sensible_reversals(view, sensible)
            if contenders_only:
                opening = true if calling.last else 1.0
                sensible = _contenders(search, sensible, opening, view.players)
                reversals = reversals and _contenders(search, reversals, opening, view.players)
            asked = (move for move in also if isinstance(move, Call) and move in view.legal_moves)
            calls = list(dict.fromkeys([*sensible, *reversals, *asked]))
            asked_for = frozenset(calls).difference(sensible, reversals)
            risks, opens = search.risks(calls)
            opened = dict(zip(calls, opens.tolist(), strict=True))
            made = playing_on(view, zip(calls, risks.tolist(), map(chance, calls), strict=True))
            options += only_playing(made, [*sensible, *reversals])
    return Forecast(mixed(options, _TEMPERATURE), opened, asked_for, search)


def is_worth_a_thought(view: DaHuaView, models: Sequence[PlayerModel]) -> bool:
    """Out of turn, a quick look, which spares most positions the search."""
    search, last = Search(view, models), view.calling.last
    chance = partial(_chance_of, search.chances(search.root)[0])
    is_doubtful = last is not None and may_open(view) and chance(last) < _PLAUSIBLE
    return is_doubtful or is_exact_tempting(view, chance)


def _chance_of(chances: Array, call: Call) -> float:
    return float(chances[suit_of(call), call.quantity])


def _contenders(search: Search, calls: list[Call], opening: float, players: int) -> list[Call]:
    """Those that are not lost at once more often than another move is likely to lose at all."""
    opened, caught = search.risks_at_once(calls)
    to_beat = min(opening, (caught + (1 - opened) / players).min()) + _CONTENDING
    return [c for c, risk in zip(calls, caught, strict=True) if risk <= max(to_beat, caught.min())]


def _sensible_calls(view: DaHuaView, floors: Array, chances: Array) -> list[Call]:
    most = chances.shape[1] - 2
    suits = [suit for suit, floor in enumerate(floors.tolist()) if floor <= most]
    # By how many dice the suit has to spare.
    suits.sort(key=lambda suit: -float(chances[suit, floors[suit] :].sum()))
    calls = [
        call_of(int(floors[s]), s) for s in suits[: None if view.players == 2 else _SUITS_TRIED]
    ]
    for suit in suits[:_SUITS_JUMPED]:
        for least in _JUMP_CHANCES:
            highest = min(int((chances[suit] >= least).sum()) - 1, most)
            if highest > floors[suit]:
                calls.append(call_of(highest, suit))
    return list(dict.fromkeys(calls))
