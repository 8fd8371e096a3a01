"""What the page looks up, so that it holds no rules: words, options, throws, sayings, lessons.

None of it depends on a table or changes while the server runs, so it is all served as files.
"""

import gzip
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Final, TypeAlias

from msgspec import Raw, Struct
from msgspec.structs import replace

from shaizhong import _messages
from shaizhong._table import GameName, Verdict, WorthView, verdict_of
from shaizhong.bots import BOTS
from shaizhong.bots._internal import CARD_SIZES, card_for, card_measurements
from shaizhong.games import GAMES, Action, Call, DaHua, DaHuaRules, parse_rules
from shaizhong.games._internal import MAX_PLAYERS, NEEDS, Kind, Need, Throw, lowest_legal
from shaizhong.notation import say
from shaizhong.odds import kind_chances, throw_chances
from shaizhong.odds._internal import BowlRules

#: The highest quantity that has sayings.
_SAYABLE: Final = 99


def look_up(name: str) -> object | None:
    """What the page's ``useData(name)`` gets, or None if there is no such thing."""
    match name.split("/"):
        case ["words", part, language] if language in _messages.LANGUAGES:
            return _words(part, language)
        case ["setup"]:
            return Setup({game: _game_setup(game) for game in GAMES}, BOTS, MAX_PLAYERS)
        case ["sheet", game] if game in GAMES:
            return _sheet_layout(game)
        case ["throws", game, rules]:
            return _throws(game, rules)
        case ["sayings", most] if most in map(str, range(_SAYABLE + 1)):
            return {k: ways for q in range(1, int(most) + 1) for k, ways in _sayings(q).items()}
        case ["cards", language, *own] if language in _messages.LANGUAGES:
            return {rules: _cards(rules, language) for rules in own[:1] or card_measurements()}
        case ["puzzles"]:  # as scripts/puzzle_bank.py wrote them
            return Raw(gzip.decompress((files("shaizhong") / "web/puzzles.json.gz").read_bytes()))
        case ["lesson"]:
            return _lesson()
    return None


#: The message files that come whole with the first load, as the part ``core``.
_CORE_PARTS: Final = ("page", "page-options", "page-play", "page-table", *GAMES)
#: The page also gets the messages of Python's own files whose keys begin like these.
_SHARED_KEYS: Final = (
    "bot.",
    "error.",
    "game.",
    "hint.",
    "kind.",
    "list.",
    "move.",
    "option.",
    "preset.",
)


def _words(part: str, language: str) -> dict[str, str] | None:
    """Any part but ``core`` is the file ``page-PART``, with Python's ``PART`` if there is one."""
    if part != "core" and f"page-{part}" not in _messages.part_names():
        return None
    wanted = _CORE_PARTS if part == "core" else sorted({f"page-{part}", part} - set(GAMES))
    own = [name for name in wanted if name in _messages.part_names()]
    entries = {key: texts for name in own for key, texts in _messages.part(name).items()}
    if part == "core":
        for name in _messages.part_names():
            if not name.startswith("page"):
                shared = _messages.part(name).items()
                entries |= {key: texts for key, texts in shared if _is_in_core(key)}
    elif part == "sheet":
        entries |= {k: texts for k, texts in _messages.part("options").items() if _explains(k)}
    return {key: texts[language] for key, texts in entries.items()}


def _is_in_core(key: str) -> bool:
    return key.startswith(_SHARED_KEYS) and not _explains(key)


def _explains(key: str) -> bool:
    """What each option means comes with the rules sheet, as the part ``sheet``."""
    return key.startswith("option.") and key.endswith(".note")


class Range(Struct, frozen=True):
    low: int
    high: int


class GameSetup(Struct, frozen=True):
    presets: dict[str, dict[str, str]]
    choices: dict[str, Sequence[str] | Range]


class Setup(Struct, frozen=True):
    """Each game's presets and the values of its options, the bots, and a table's seats."""

    games: dict[GameName, GameSetup]
    bots: Sequence[str]
    seats: int


def _game_setup(game: str) -> GameSetup:
    rules = parse_rules(game)
    choices = {option: rules.choices(option) for option in rules.options()}
    return GameSetup(
        presets={preset: rules.parse(preset).options() for preset in rules.PRESETS},
        choices={
            option: Range(values[0], values[-1]) if isinstance(values, range) else values
            for option, values in choices.items()
        },
    )


class SheetLayout(Struct, frozen=True):
    """How the rules sheet lays options out: their groups, what each needs, and when it matters."""

    #: Each option's value in the usual game.
    usual: Mapping[str, str]
    #: A game with few options has one group, with no name.
    groups: Mapping[str, Sequence[str]]
    needs: Sequence[Need] = ()
    #: An option here makes no difference unless each of those others has one of those values.
    matters_if: Mapping[str, Mapping[str, Sequence[str]]] = {}


_FULL_CUP: Final = {"dice": ("5",), "sides": ("6",)}
_WITH_ZHAI: Final = {"wild": ("until-zhai",)}
_IN_A_MATCH: Final = {"lose": ("die",)}
_DA_HUA: Final = SheetLayout(
    usual=parse_rules("dahua").options(),
    groups={
        "losing": ("lose", "exact", "palifico", "starter"),
        "calling": ("opening", "wild", "ones", "order", "reverse"),
        "zhai": ("zhai", "to-zhai", "fei", "say-fei"),
        "opening": ("open", "open-many", "max-stake"),
        "hands": ("straight", "straight-is", "five-bonus"),
        "dice": ("dice", "sides"),
    },
    needs=(
        *NEEDS,
        Need("straight", ("reshake", "zero"), _FULL_CUP),
        Need("five-bonus", ("yes",), _FULL_CUP),
    ),
    matters_if={
        "exact": _IN_A_MATCH,
        "palifico": _IN_A_MATCH,
        "zhai": _WITH_ZHAI,
        "to-zhai": _WITH_ZHAI,
        "fei": _WITH_ZHAI,
        "say-fei": {**_WITH_ZHAI, "fei": ("plus-two", "double")},
        "straight-is": {"straight": ("reshake", "zero")},
    },
)


def _sheet_layout(game: str) -> SheetLayout:
    if game == "dahua":
        return _DA_HUA
    usual = parse_rules(game).options()
    return SheetLayout(usual, {"": tuple(usual)})


class ThrowRow(WorthView, frozen=True):
    """The throws that are all worth the same. A chance is a numerator and a denominator."""

    dice: Sequence[Sequence[int]]
    chance: tuple[int, int]


class ThrowTable(Struct, frozen=True):
    throws: Sequence[ThrowRow]
    kinds: dict[Kind, tuple[int, int]]


def _throws(game: str, written_rules: str) -> ThrowTable | None:
    rules = parse_rules(game, written_rules)
    if not isinstance(rules, BowlRules):
        return None
    chances = throw_chances(rules)
    alike: dict[Throw, list[Throw]] = defaultdict(list)
    for throw in chances:
        alike[replace(throw, dice=())].append(throw)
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
    return ThrowTable(rows, kinds)


def _best_first(throw: Throw) -> tuple[int, ...]:
    kind = ("win", "contest", "lose", "void").index(throw.kind)
    return kind, -throw.won, throw.lost, -(throw.points or 0)


#: How each call is said in each language and in pinyin. The key is the written call, with " fei"
#: after a wild call that follows a zhai one.
Sayings: TypeAlias = dict[str, dict[str, str]]


@cache
def _sayings(quantity: int) -> Sayings:
    def ways(call: Call, after: Call | None = None) -> dict[str, str]:
        return {way: say(call, way, after=after) for way in (*_messages.LANGUAGES, "pinyin")}

    said: Sayings = {}
    for face in range(1, 7):
        wild, zhai = Call(quantity, face), Call(quantity, face, zhai=True)
        said |= {str(wild): ways(wild), str(zhai): ways(zhai), f"{wild} fei": ways(wild, zhai)}
    return said


_TEACHER, _LEARNER = 0, 1
_CUPS = ("13356", "23555")
_CALLS = (Call(3, 3), Call(3, 5), Call(4, 3), Call(4, 5), Call(5, 3))


class LessonTurn(Struct, frozen=True):
    last: str
    #: The lowest legal calls.
    calls: list[str]
    #: The call to make, or None to open.
    answer: str | None = None


class LessonEnding(Struct, frozen=True):
    """The fields of a table's round that the lesson shows."""

    last: str
    caller: int
    wild: bool
    most: int
    options: dict[str, str]
    result: Verdict


class LessonScript(Struct, frozen=True):
    """The learner's dice and turns, and the round as it ends."""

    dice: tuple[int, ...]
    turns: list[LessonTurn]
    round: LessonEnding


def _lesson() -> LessonScript:
    """A newcomer's first game: the standard example, played through the referee."""
    game = DaHua.deal(_CUPS)
    turns: list[LessonTurn] = []
    for call in _CALLS:
        game = game.apply(game.turn, call)
        if game.turn == _LEARNER:
            turns.append(LessonTurn(str(call), list(map(str, lowest_legal(game.calling)))))
        else:
            turns[-1] = replace(turns[-1], answer=str(call))
    game, last = game.apply(_LEARNER, Action.OPEN), _CALLS[-1]
    dice, result = game.cups[_LEARNER], verdict_of(game, (_TEACHER, _LEARNER))
    assert dice is not None
    assert result is not None
    ending = LessonEnding(
        last=str(last),
        caller=_TEACHER,
        wild=game.rules.is_wild(last),
        most=game.rules.most_quantity(game.players),
        options=game.rules.options(),
        result=result,
    )
    return LessonScript(dice, turns, ending)


class CardText(Struct, frozen=True):
    advice: list[str]
    #: Whose card it is, and what it gains.
    notes: list[str]


def _cards(rules: str, language: str) -> dict[int, CardText]:
    """For each size of table that these rules allow."""
    fixed = DaHuaRules.parse(rules).fixed_players
    cards = (card_for(size, rules) for size in CARD_SIZES if fixed in (None, size))
    return {card.players: CardText(card.advice(language), card.notes(language)) for card in cards}
