"""The explorer: what the player on turn does with every hand, and with each kind of hand."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias, TypeVar

from msgspec import structs

from shaizhong.bots._estimation import Source, estimates, likely_hands
from shaizhong.coach._figures import analysis_of, roughness, win_as_shown
from shaizhong.coach._opponents import Opponents, strangers
from shaizhong.coach._position import read_calls, read_position
from shaizhong.coach._reasons import CannotCoach
from shaizhong.dice import Dice
from shaizhong.games import Calling, DaHuaRules, DaHuaView, Move
from shaizhong.solver import Book
from shaizhong.solver._internal import PositionFigures

_K = TypeVar("_K")


@dataclass(frozen=True)
class ExploredHand:
    """One hand that the player on turn might hold."""

    dice: Dice
    #: The chance that they hold it, given their calls so far.
    reach: float
    #: How often it makes each move, the commonest first. With no ``reach``, its best move.
    moves: Mapping[Move, float]
    #: The chance of not losing after a move, and its value. A book or a solve has them for every
    #: legal move, and an estimate for those that it looked at.
    win: Mapping[Move, float] = field(repr=False)
    value: Mapping[Move, float] = field(repr=False)


@dataclass(frozen=True)
class Exploration:
    """What the player on turn does with each hand, after some calls."""

    rules: DaHuaRules
    players: int
    calls: tuple[Move, ...]
    #: The seat on turn. Seat 0 made the first call.
    seat: int
    source: Source
    #: Of the book over whole rounds, or of the solve from this position. An estimate has none.
    exploitability: float | None
    #: Whether that is too high for the mixes to be taken as more than a sketch.
    rough: bool
    hands: tuple[ExploredHand, ...] = field(repr=False)
    #: The chance of each hand in the cup of the player who spoke last.
    other_cup: Mapping[Dice, float] = field(repr=False)

    @property
    def moves(self) -> dict[Move, float]:
        """How often each move is made, over all the hands, the commonest first."""
        return mix_of(self.hands)

    def hand(self, dice: str | Iterable[int]) -> ExploredHand:
        """The one of ``hands`` that has these dice, in any order."""
        seen = read_position(dice, self.calls, players=self.players, rules=self.rules).dice or ()
        return next(hand for hand in self.hands if hand.dice == tuple(sorted(seen)))

    def callers(self, move: Move) -> dict[Dice, float]:
        """The hands that make a move, each with its share of the times, the commonest first."""
        return _shares({hand.dice: hand.reach * hand.moves.get(move, 0) for hand in self.hands})


#: The ``hands`` and the ``other_cup`` of an ``Exploration``.
_BothCups: TypeAlias = tuple[list[ExploredHand], Mapping[Dice, float]]


def explore(
    calls: str | Iterable[str | Move] = "",
    *,
    players: int | None = None,
    rules: DaHuaRules | str = "",
    book: Book | None = None,
) -> Exploration:
    """What the next to speak after ``calls`` does with each hand.

    There are two players, unless ``rules`` give dice to more seats. The figures have the source
    that advice on the position would have: the book, a solve or an estimate.
    """
    return explored(read_line(calls, players, rules or (book.rules if book else "")), book)


def read_line(
    calls: str | Iterable[str | Move], players: int | None, rules: DaHuaRules | str
) -> DaHuaView:
    """The view of the next to speak. Its dice only stand in for those of every hand."""
    rules = DaHuaRules.parse(rules)
    players = rules.fixed_players or 2 if players is None else players
    calling, moves, speakers = read_calls(calls, Calling.start(players, rules))
    if len(names := {name.casefold() for name in speakers if name}) > players:
        raise CannotCoach("more_names_than_seats", names=len(names), players=players)
    any_hand = [1] * rules.dice_per_seat(players)[calling.turn]
    return read_position(any_hand, moves, players=players, rules=rules)


def explored(view: DaHuaView, book: Book | None = None, effort: float = 1) -> Exploration:
    opponents = strangers(view)
    analysis = analysis_of(view, opponents, book, effort)
    hands, other_cup = _analysed(view, analysis) if analysis else _estimated(view, opponents)
    return Exploration(
        rules=view.rules,
        players=view.players,
        calls=tuple(move for _, move in view.history),
        seat=view.calling.turn,
        source=analysis.source if analysis else "estimate",
        exploitability=analysis.exploitability if analysis else None,
        rough=bool(analysis and roughness(analysis)),
        hands=tuple(hands),
        other_cup=_shares(other_cup),
    )


def rules_to_explore(view: DaHuaView) -> DaHuaRules | None:
    """The rules under which the view's calls lead the explorer to its position, if they can.

    In the explorer seat 0 calls first and everybody speaks in turn.
    """
    if view.calling.spoken or view.shaking or view.seat != view.calling.turn:
        return None
    calling = Calling.start(view.players, view.rules, starter=view.first_caller)
    for seat, move in view.history:
        if seat != calling.turn:
            return None
        calling = calling.apply(seat, move)
    return view.rules.turned(view.first_caller)


def _analysed(view: DaHuaView, analysis: PositionFigures) -> _BothCups:
    reach, hands = (analysis.reach / analysis.reach.sum()).tolist(), []
    for dice, number in analysis.hands.items():
        figures = {move: analysis.values[move][:, number].tolist() for move in view.legal_moves}
        value = {move: round(worth, 12) for move, (worth, _) in figures.items()}
        holding = structs.replace(view, dice=dice)
        win = {move: win_as_shown(holding, move, won) for move, (_, won) in figures.items()}
        moves = _shares(analysis.policy(number))
        hands.append(ExploredHand(dice, reach[number], moves, win, value))
    return hands, analysis.other_cup


def _estimated(view: DaHuaView, opponents: Opponents) -> _BothCups:
    seat, models, hands = view.calling.turn, opponents.models, []
    last_speaker = view.history[-1][0] if view.history else view.players - 1
    reaches = likely_hands(view, models, seat)
    total = sum(reaches.values())
    for (dice, reach), figures in zip(
        reaches.items(), estimates(view, models, list(reaches)), strict=True
    ):
        options = {move: each for move, each in figures.by_move.items() if move}
        moves = _shares({move: each.probability for move, each in options.items()})
        win = {move: win_as_shown(figures.view, move, each.win) for move, each in options.items()}
        value = {move: each.value for move, each in options.items()}
        hands.append(ExploredHand(dice, reach / total, moves, win, value))
    return hands, likely_hands(view, models, last_speaker)


def mix_of(hands: Iterable[ExploredHand]) -> dict[Move, float]:
    """How often some hands make each move between them, the commonest first."""
    weights: defaultdict[Move, float] = defaultdict(float)
    for hand in hands:
        for move, probability in hand.moves.items():
            weights[move] += hand.reach * probability
    return _shares(weights)


def _shares(weights: Mapping[_K, float]) -> dict[_K, float]:
    total = sum(weights.values())
    largest_first = sorted(weights.items(), key=lambda item: -item[1])
    return {key: weight / total for key, weight in largest_first if weight}
