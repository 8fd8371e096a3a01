"""What the page looks up, so that it holds no rules: options, throws, and ways to say a call."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import TypeAlias

import msgspec
from msgspec import Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from shaizhong import _messages
from shaizhong._server.page.files import unless_cached
from shaizhong._table import GameName, WorthView
from shaizhong.bots import BOTS
from shaizhong.games import GAMES, Call, Throw, parse_rules
from shaizhong.games._internal import MAX_PLAYERS, Kind
from shaizhong.notation import say
from shaizhong.odds import kind_chances, throw_chances
from shaizhong.odds._internal import BowlRules

_HIGHEST_SAYABLE = 99


#: By the written call, with " fei" after a wild call that leaves zhai.
Sayings: TypeAlias = dict[str, dict[str, str]]


class Range(Struct, frozen=True):
    low: int
    high: int


class GameSetup(Struct, frozen=True):
    presets: dict[str, dict[str, str]]
    choices: dict[str, Sequence[str] | Range]


class Setup(Struct, frozen=True):
    games: dict[GameName, GameSetup]
    bots: Sequence[str]
    seats: int


class ThrowRow(WorthView, frozen=True):
    """The throws that are all worth the same. A chance is a numerator and a denominator."""

    dice: Sequence[Sequence[int]]
    chance: tuple[int, int]


class ThrowTable(Struct, frozen=True):
    throws: Sequence[ThrowRow]
    kinds: dict[Kind, tuple[int, int]]


def setup(request: Request) -> Response:
    """Each game's presets and the values of its options, the bots, and a table's seats."""
    return unless_cached(request, _setup())


def throws(request: Request) -> Response:
    """An old game's throws under ``?rules=``, with their chances."""
    rules = parse_rules(request.path_params["game"], request.query_params.get("rules", ""))
    if not isinstance(rules, BowlRules):
        raise HTTPException(404)
    chances = throw_chances(rules)
    alike: dict[Throw, list[Throw]] = defaultdict(list)
    for throw in chances:
        alike[msgspec.structs.replace(throw, dice=())].append(throw)
    rows = [
        ThrowRow(
            won=worth.won,
            lost=worth.lost,
            kind=worth.kind,
            points=worth.points,
            name=worth.name,
            dice=[throw.dice for throw in group],
            chance=sum(chances[throw] for throw in group).as_integer_ratio(),
        )
        for worth, group in sorted(alike.items(), key=lambda item: _best_first(item[0]))
    ]
    kinds = {kind: chance.as_integer_ratio() for kind, chance in kind_chances(rules).items()}
    return unless_cached(request, msgspec.json.encode(ThrowTable(rows, kinds)))


def sayings(request: Request) -> Response:
    """Every call up to a quantity, as it is said in each language and in pinyin."""
    if (most := request.path_params["most"]) > _HIGHEST_SAYABLE:
        raise HTTPException(404)
    said = {key: ways for q in range(1, most + 1) for key, ways in _sayings(q).items()}
    return unless_cached(request, msgspec.json.encode(said))


@cache
def _setup() -> bytes:
    games = {game: _game(game) for game in GAMES}
    return msgspec.json.encode(Setup(games, BOTS, MAX_PLAYERS))


def _game(game: str) -> GameSetup:
    rules = parse_rules(game)
    choices = {option: rules.choices(option) for option in rules.options()}
    return GameSetup(
        presets={preset: rules.parse(preset).options() for preset in rules.PRESETS},
        choices={
            option: Range(values[0], values[-1]) if isinstance(values, range) else values
            for option, values in choices.items()
        },
    )


def _best_first(throw: Throw) -> tuple[int, ...]:
    kind = ("win", "contest", "lose", "void").index(throw.kind)
    return kind, -throw.won, throw.lost, -(throw.points or 0)


@cache
def _sayings(quantity: int) -> Sayings:
    def ways(call: Call, after: Call | None = None) -> dict[str, str]:
        return {way: say(call, way, after=after) for way in (*_messages.LANGUAGES, "pinyin")}

    said: Sayings = {}
    for face in range(1, 7):
        wild, zhai = Call(quantity, face), Call(quantity, face, zhai=True)
        said |= {str(wild): ways(wild), str(zhai): ways(zhai), f"{wild} fei": ways(wild, zhai)}
    return said
