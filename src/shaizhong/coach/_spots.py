"""Each move of a round, beside what ``master`` does in the same spot."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Final, Literal, TypeAlias

import numpy as np
from msgspec.structs import replace

from shaizhong.bots._estimation import MasterBot, hands_for, suit_of
from shaizhong.coach._figures import Sources, figures_for
from shaizhong.coach._opponents import strangers
from shaizhong.dice import Dice
from shaizhong.games import EXACT, Action, Call, DaHua, DaHuaRules, DaHuaView, Move, OpenMany
from shaizhong.games._internal import SHAKES, as_call, lowest_legal
from shaizhong.notation import Round
from shaizhong.notation._internal import apply_entry, with_dice_kept
from shaizhong.odds._internal import is_bluff

#: What a move may or may not be. A habit is too much or too little of one.
Trait: TypeAlias = Literal["bluff", "first_bluff", "open", "due_open", "follow", "jump"]
_Policy: TypeAlias = Mapping[Move | None, float]

#: An open or a jump is due where sound play makes it this often.
_DUE: Final = 0.5
#: An unseen cup is stood in for by this many likely hands.
_STAND_INS: Final = 8
#: Each die that a hand gives toward its owner's earlier calls makes it e^this times as likely.
_TRUST: Final = 0.2
_MASTER: Final = MasterBot()


@dataclass(frozen=True)
class Spot:
    """A call, or the challenge that ended the calls."""

    view: DaHuaView
    move: Move
    #: For each trait that could show here: whether it did, and its chance in sound play.
    traits: Mapping[Trait, tuple[bool, float]]

    @cached_property
    def cost(self) -> float:
        """The estimated chance of winning that the move gave up. It needs the player's dice."""
        return figures_for(self.view, strangers(self.view), Sources(), [self.move]).cost(self.move)


def spots_in(round_: Round, seat: int, *, guess_unseen: bool = False) -> tuple[Spot, ...]:
    """The seat's own choices. Those made with an unseen cup count only with ``guess_unseen``."""
    spots = []
    for view, move in _choices(round_, seat):
        if view.dice:
            spots.append(Spot(view, move, _traits(view, move, _MASTER.policy(view))))
        elif guess_unseen and view.calling.turn == seat:
            spots.append(Spot(view, move, _traits(view, move, _average_policy(view))))
    return tuple(spots)


def _choices(round_: Round, seat: int) -> Iterator[tuple[DaHuaView, Move]]:
    assert isinstance(round_.rules, DaHuaRules)
    game = DaHua.start(len(round_.players), round_.rules, starter=round_.starter)
    for entry in round_.entries:
        if entry.spoken:
            return
        if entry.move not in SHAKES:
            game = with_dice_kept(game, round_.players)
            forced = entry.seat == game.turn and not game.calling.legal_calls
            cuts_in_exact = entry.move is EXACT and entry.seat != game.turn
            if entry.seat == seat and not (entry.auto or forced or cuts_in_exact):
                yield game.view(seat), entry.move
            if not isinstance(entry.move, Call):
                return
        after = apply_entry(game, entry, round_.players)
        assert isinstance(after, DaHua)
        game = after


def _average_policy(view: DaHuaView) -> _Policy:
    average: dict[Move | None, float] = {}
    for hand, times in Counter(_stand_ins(view)).items():
        for move, chance in _MASTER.policy(replace(view, dice=hand)).items():
            average[move] = average.get(move, 0) + chance * times / _STAND_INS
    return average


def _stand_ins(view: DaHuaView) -> list[Dice]:
    """A systematic sample of what the seat may hold, from weak to strong for the last call."""
    assert view.seat is not None
    hands, last = hands_for(view.rules), view.calling.last
    own = [suit_of(m) for by, m in view.history if by == view.seat and isinstance(m, Call)]
    size = view.rules.dice_per_seat(view.players)[view.seat]
    weights = hands.shaken[size] * np.exp(_TRUST * hands.counts[sorted(set(own))].sum(axis=0))
    if view.rules.straight == "reshake":
        weights *= [not view.rules.is_straight(hand) for hand in hands.all]
    # Seeded by the position, so that a record always gives the same report.
    rng = Random(str(view.history))
    order = rng.sample(range(len(weights)), len(weights))
    if last is not None:
        order.sort(key=hands.counts[suit_of(last)].__getitem__)
    cumulative = np.cumsum(weights[order])
    marks = (np.arange(_STAND_INS) + rng.random()) / _STAND_INS * cumulative[-1]
    return [hands.all[order[place]] for place in np.searchsorted(cumulative, marks)]


def _traits(view: DaHuaView, move: Move, policy: _Policy) -> dict[Trait, tuple[bool, float]]:
    traits: dict[Trait, tuple[bool, float]] = {}
    if view.calling.last is not None:
        doubts = sum(chance for each, chance in policy.items() if _is_doubt(each))
        traits["open"] = _is_doubt(move), min(doubts, 1)
        # Few turns call for an open, so opening late hardly shows among them all.
        if doubts >= _DUE:
            traits["due_open"] = traits["open"]
    calls = {call: chance for call, chance in policy.items() if isinstance(call, Call) and chance}
    # A call is compared with sound calls alone, or opening late would pass for every other habit.
    if isinstance(move, Call) and calls:
        for trait, has_it in _call_traits(view).items():
            sound = sum(chance for call, chance in calls.items() if has_it(call))
            traits[trait] = has_it(move), sound / sum(calls.values())
        # Sound play often jumps, and where it does a jump shows nothing.
        if traits["jump"][1] > _DUE:
            del traits["jump"]
    return traits


def _is_doubt(move: Move | None) -> bool:
    """An exact call is none: it says that the last call is true."""
    return move in (Action.OPEN, Action.PI) or isinstance(move, OpenMany)


def _call_traits(view: DaHuaView) -> dict[Trait, Callable[[Call], bool]]:
    last, hand, lowest = view.calling.last, view.dice, lowest_legal(view.calling)
    tests: dict[Trait, Callable[[Call], bool]] = {"jump": lambda call: as_call(call) not in lowest}
    if last is not None:
        if view.rules.palifico_round:
            return tests  # the face is forced, so it shows nothing
        tests["follow"] = lambda call: call.face == last.face
    if hand:
        tests["bluff"] = lambda call: is_bluff(view.rules, hand, call)
        if all(seat != view.seat for seat, _ in view.history):
            tests["first_bluff"] = tests["bluff"]
    return tests
