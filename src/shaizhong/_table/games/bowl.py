"""Zui Lü and Chu Hong at a table."""

from collections.abc import Sequence
from typing import ClassVar, Final, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import asdict, replace

from shaizhong._settings import Settings
from shaizhong._table import events
from shaizhong._table.games import RoundView, TablePart
from shaizhong._table.state import RoundState
from shaizhong._table.transaction import Refused
from shaizhong.games import ChuHong, Mark, ZuiLu
from shaizhong.games._internal import ORDER, Kind, Name
from shaizhong.odds._internal import BowlRules

_Bowl: TypeAlias = ZuiLu | ChuHong

_THROWS_SHOWN: Final = 12


class MarkView(Struct, frozen=True):
    player: int
    points: int


class OrderThrowView(Struct, frozen=True):
    player: int
    face: int


class PayView(Struct, frozen=True):
    won: int
    lost: int


class WorthView(PayView, frozen=True):
    kind: Kind
    points: int | None
    name: Name | None


class ThrowView(WorthView, frozen=True):
    step: int
    player: int
    dice: Sequence[int]
    auto: bool
    again: bool
    mark: MarkView | None
    owner_lost: int
    worth: PayView


class BowlRoundView(RoundView, frozen=True):
    phase: Literal["order", "throwing", "over"]
    order: Sequence[Sequence[int]]
    order_throws: Sequence[OrderThrowView]
    lap: int
    ante: int
    pot: int | None
    mark: MarkView | None
    throws: Sequence[ThrowView]


class _BowlTable(TablePart[_Bowl]):
    view_type = BowlRoundView
    pauses_ms: ClassVar = {ORDER: (900, 1400), "throwing": (1900, 2400)}

    def view(
        self, common: RoundView, seen: RoundState, game: _Bowl | None, whole: bool
    ) -> RoundView:
        bowl = _standing(game, seen) if game else seen.end and seen.end.bowl
        faces = {m.player: m.dice[0] for m in seen.moves if m.for_order and m.dice}
        mark = _with_player(game.mark, seen) if game else None
        steps = range(0 if whole else max(seen.step - _THROWS_SHOWN, 0), seen.step)
        return BowlRoundView(
            **asdict(common),
            **asdict(bowl or events.Bowl((seen.players,), 1, None)),
            order_throws=[OrderThrowView(*thrown) for thrown in faces.items()],
            ante=seen.ante,
            mark=MarkView(*mark) if mark else None,
            throws=[_throw_view(seen, step) for step in steps if seen.moves[step].thrown],
        )

    def check_rules(self, rules: BowlRules, settings: Settings) -> None:
        if rules.turns > settings.max_turns:
            raise Refused("too_many_turns", limit=settings.max_turns)

    def with_outcome(self, moved: events.Moved, after: _Bowl, round_: RoundState) -> events.Moved:
        if (outcome := after.last) is None or moved.for_order:
            return moved
        throw, mark = outcome.throw, _with_player(outcome.mark, round_)
        thrown = events.Thrown(
            throw.kind,
            throw.points,
            outcome.won,
            outcome.lost,
            outcome.again,
            mark,
            outcome.owner_lost,
        )
        return replace(moved, thrown=thrown)

    def ending(self, game: _Bowl, round_: RoundState) -> events.Ended:
        return events.Ended(bowl=_standing(game, round_))

    def uses_penalty(self, game: str) -> bool:
        return game != ChuHong.name


PART: Final = _BowlTable()


def _standing(game: _Bowl, round_: RoundState) -> events.Bowl:
    view = game.view(None)
    order = tuple(tuple(round_.players[seat] for seat in group) for group in view.order)
    return events.Bowl(order, view.lap, view.pot)


def _with_player(mark: Mark | None, round_: RoundState) -> tuple[int, int] | None:
    return (round_.players[mark.seat], mark.points) if mark else None


def _throw_view(round_: RoundState, step: int) -> ThrowView:
    moved, rules = round_.moves[step], round_.rules
    assert isinstance(rules, BowlRules)
    assert moved.thrown is not None
    assert moved.dice is not None
    thrown, throw = asdict(moved.thrown), rules.score(moved.dice)
    mark = thrown.pop("mark")
    return ThrowView(
        **thrown,
        mark=MarkView(*mark) if mark else None,
        step=step,
        player=moved.player,
        dice=moved.dice,
        auto=moved.auto,
        name=throw.name,
        worth=PayView(throw.won, throw.lost),
    )
