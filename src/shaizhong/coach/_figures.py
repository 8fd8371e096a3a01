"""The figures behind all advice, in one shape whether from a book, a fresh solve or an estimate."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Final, Literal, NamedTuple, TypeAlias

import numpy as np

from shaizhong.bots._estimation import SUITS, estimate, hands_for, suit_of
from shaizhong.coach._reasons import Reason
from shaizhong.coach._several import Counts, earlier_chances
from shaizhong.dice import Dice
from shaizhong.games import Action, Call, DaHuaView, Move
from shaizhong.odds._internal import is_bluff
from shaizhong.solver import Book, CannotSolve
from shaizhong.solver._internal import (
    WORST_TRUSTED,
    Analysis,
    MoveFigures,
    has_stored_analysis,
    numba_is_installed,
    numba_loads,
    require_numba,
    stored_analysis,
)

Source: TypeAlias = Literal["book", "solve", "estimate"]
#: What a move's value weighs: only the chance of not losing, the stakes too, or the whole match.
Scale: TypeAlias = Literal["win", "stake", "match"]

#: Moves whose values are this close are equally good, as far as the figures can tell.
TIE: Final = 0.01
#: Figures that a perfect opponent could beat by more than this are called rough.
ROUGH: Final = 0.01
#: A solve that is rougher than this has not settled. Both seats' moves then seem to win, by the
#: holes that are left in the other's strategy, so an estimate is the better guide.
UNSETTLED: Final = 0.15
#: A short solve has not finished weeding out moves that are this rare, or give up this much value.
_RARE: Final = 0.01
_WEAK: Final = 0.06
_ENDINGS: Final = (Action.OPEN, Action.GIVE_UP)
#: A bluff imitates strong hands only if they are at least this share of those that make the call.
_MIN_IMITATED: Final = 0.25


class Imitated(NamedTuple):
    """The strong hands that make a call: those that hold at least ``least`` toward it."""

    least: int
    #: Their share of the times that the call is made, and the commonest of them.
    share: float
    hand: Dice


class Figures(NamedTuple):
    """All the numbers for one position, before any are chosen or put into words."""

    source: Source
    #: A move of None lets the call stand, out of turn.
    by_move: Mapping[Move | None, MoveFigures]
    #: By seat, then face: at index n, the chance that the cup gives n. See ``counted_as``.
    counts: Mapping[int, Mapping[int, tuple[float, ...]]]
    #: How often each call is answered at once with an open or a pi.
    opened: Mapping[Call, float]
    #: For the bluffs that a book or a solve plays.
    imitated: Mapping[Call, Imitated]
    #: The chance of each call before the last that could be opened with it.
    earlier: Mapping[Call, float]
    #: Where the others might be any kind of player: the figures if each kind answers from here on,
    #: and if the calls so far are read as that kind's too.
    by_kind: tuple[Mapping[Move | None, MoveFigures], ...] = ()
    by_reading: tuple[Mapping[Move | None, MoveFigures], ...] = ()
    #: The seats whose play is known, and whom the figures are against, in words.
    known: tuple[int, ...] = ()
    notes: tuple[Reason, ...] = ()
    #: Of rough figures: the chance of winning that a perfect opponent could gain.
    gap: float = 0.0

    @property
    def reference_moves(self) -> dict[Move | None, MoveFigures]:
        """The moves that others are measured against: those played, and those that end the round.

        In an exact solution no other is worth more. One that seems to be has only found a flaw in
        a line that was hardly looked at, and would be bad advice. Among unknown players, an ending
        that is not played may be worth more on average, but is a gamble.
        """
        endings = () if self.by_kind else _ENDINGS
        return {m: o for m, o in self.by_move.items() if o.probability or m in endings}

    @property
    def reference_value(self) -> float:
        return max(option.value for option in self.reference_moves.values())

    def cost(self, move: Move | None) -> float:
        return max(self.reference_value - self.by_move[move].value, 0.0) / 2

    @property
    def best(self) -> Move | None:
        """Of the moves that are as good as any, the one most often played."""
        least = self.reference_value - TIE
        tied = {move: o for move, o in self.reference_moves.items() if o.value >= least}
        return max(tied, key=lambda move: (tied[move].probability, tied[move].value))

    @property
    def cases(self) -> list[Mapping[Move | None, MoveFigures]]:
        """The figures as expected, and against each kind of player."""
        return [self.by_move, *self.by_kind, *self.by_reading]

    def win_range(self, move: Move | None) -> tuple[float, float]:
        wins = [case[move].win for case in self.cases]
        return min(wins), max(wins)

    def is_always_best(self, move: Move | None) -> bool:
        """Whether no kind of player makes another move better."""
        return all(
            kind[move].value >= max(o.value for o in kind.values()) - TIE
            for kind in (*self.by_kind, *self.by_reading)
        )


def counted_as(view: DaHuaView, face: int) -> Call:
    """A call of this face that counts 1s as the call to beat does."""
    last = view.calling.last
    zhai = face == 1 or (last is not None and last.zhai)
    return Call(1, face, zhai and view.rules.wild == "until-zhai")


def scale_of(view: DaHuaView) -> Scale:
    rules = view.rules
    has_crowd_moves = rules.reverse or rules.open_many or rules.lose == "die"
    if rules.max_stake == 1 and not (view.players > 2 and has_crowd_moves):
        return "win"
    return "match" if rules.lose == "die" else "stake"


def suits_solver(view: DaHuaView) -> bool:
    """A solve sees one round, so it cannot weigh two dice lost against one."""
    return view.players == 2 and not view.calling.spoken and scale_of(view) != "match"


def is_solvable(view: DaHuaView) -> bool:
    return suits_solver(view) and numba_is_installed()


def is_stored(view: DaHuaView) -> bool:
    """Whether ``from_book`` has the figures at once, with nothing to compile."""
    try:
        return is_solvable(view) and has_stored_analysis(view)
    except CannotSolve:
        return False


def from_book(view: DaHuaView, book: Book | None = None) -> Figures | None:
    """None if there is no book, or the position is off it and was not solved ahead."""
    if book:
        require_numba()  # an estimate is no answer to one who names a book
    analysis = looked_up(view, book) if is_solvable(view) else None
    return _analysed(view, analysis) if analysis else None


def looked_up(view: DaHuaView, book: Book | None) -> Analysis | None:
    """What is stored for the position, or else what the book says. A named book comes first."""
    if book is None and (stored := stored_analysis(view)):
        return stored
    if not numba_loads():
        return None
    from shaizhong.solver import _analysis  # Numba is slow to import

    return _analysis.from_book(view, book)


def from_solve(view: DaHuaView) -> Figures | None:
    """None unless the position ``is_solvable``, and the solve settles."""
    if not (is_solvable(view) and numba_loads()):
        return None
    from shaizhong.solver import _analysis

    analysis = _analysis.solve_position(view)
    return _analysed(view, analysis) if analysis.exploitability <= UNSETTLED else None


def roughness(analysis: Analysis) -> float:
    """Its exploitability if that is worth a warning, and otherwise 0."""
    if analysis.from_here is None:
        return analysis.exploitability if analysis.exploitability > WORST_TRUSTED else 0.0
    return analysis.from_here if analysis.from_here > ROUGH else 0.0


def estimated(view: DaHuaView, also: Iterable[Move] = ()) -> Figures:
    """By master's method, which is quick enough for every move of a long record."""
    guess = estimate(view, also)
    earlier = earlier_chances(view, guess.counts)
    by_move = {option.move: option for option in guess.options}
    return Figures("estimate", by_move, counts_in(view, guess.counts), {}, {}, earlier)


def counts_in(view: DaHuaView, counts: Counts) -> dict[int, dict[int, tuple[float, ...]]]:
    faces = range(1, view.rules.sides + 1)
    return {
        seat: {face: counts(seat, counted_as(view, face)) for face in faces}
        for seat in range(view.players)
        if seat != view.seat
    }


def _analysed(view: DaHuaView, analysis: Analysis) -> Figures:
    assert view.seat is not None
    hands = hands_for(view.rules)
    belief = np.array([analysis.belief.get(hand, 0.0) for hand in hands.all])
    counts: list[list[float]] = (belief @ hands.gives).reshape(SUITS, hands.depth).tolist()

    def chance(call: Call) -> float:
        needed = call.quantity - view.rules.count(view.dice or (), call)
        return min(sum(counts[suit_of(call)][needed:], 0.0), 1.0) if needed > 0 else 1.0

    played = _played(analysis)
    total = sum(played.values())
    by_move: dict[Move | None, MoveFigures] = {}
    for option in analysis.options:
        call = option.move if isinstance(option.move, Call) else view.calling.last
        assert call is not None
        # Sums of floats must not turn a certainty into a chance.
        win, value = max(0.0, round(option.win, 12)), round(option.value, 12)
        probability = played.get(option.move, 0) / total
        by_move[option.move] = MoveFigures(
            option.move, probability, min(win, 1.0), value, chance(call)
        )
    by_face = {
        face: tuple(counts[suit_of(counted_as(view, face))])
        for face in range(1, view.rules.sides + 1)
    }
    imitated = {
        call: strong
        for call in played
        if isinstance(call, Call) and is_bluff(view.rules, view.dice or (), call)
        if (strong := _imitated(view, call, analysis.callers(call)))
    }
    other_cup = {1 - view.seat: by_face}
    figures = Figures(analysis.source, by_move, other_cup, analysis.opened, imitated, {})
    if gap := roughness(analysis) / 2:
        return figures._replace(notes=(Reason("rough", {"gap": gap}),), gap=gap)
    return figures


def _imitated(view: DaHuaView, call: Call, callers: Mapping[Dice, float]) -> Imitated | None:
    """Of the callers that are not bluffing, those with the commonest holding or more."""
    rules = view.rules
    holding: defaultdict[int, list[Dice]] = defaultdict(list)
    for hand in callers:
        holding[rules.count(hand, call)].append(hand)
    shares = {
        count: sum(map(callers.__getitem__, hands))
        for count, hands in holding.items()
        if not is_bluff(rules, hands[0], call)
    }
    least = max(shares, key=shares.__getitem__, default=0)
    share = sum(part for count, part in shares.items() if count >= least)
    if share < _MIN_IMITATED:
        return None
    commonest = max(holding[least], key=callers.__getitem__)
    return Imitated(least, min(share, 1.0), commonest)


def _played(analysis: Analysis) -> dict[Move | None, float]:
    options = [option for option in analysis.options if option.probability > 0]
    if analysis.source == "solve":
        usual = max(option.probability for option in options)
        options = [option for option in options if option.probability >= min(_RARE, usual)]
        options = [option for option in options if option.value > options[0].value - _WEAK]
    return {option.move: option.probability for option in options}
