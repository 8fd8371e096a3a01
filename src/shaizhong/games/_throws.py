"""The throws of the two old games, and their names."""

import csv
from functools import cache
from importlib.resources import files
from typing import Literal, TypeAlias

from msgspec import Struct

from shaizhong.dice import Dice

Kind: TypeAlias = Literal["win", "lose", "contest", "void"]


class Name(Struct, frozen=True):
    """A throw's name. The glosses are model-made, and ``tentative`` where the sense is obscure."""

    traditional: str
    simplified: str
    pinyin: str
    #: In English.
    gloss: str
    tentative: bool
    #: In modern Chinese.
    gloss_simplified: str = ""
    gloss_traditional: str = ""


class Throw(Struct, frozen=True):
    """What dice are worth by themselves, before any contest or a short pot."""

    #: Sorted.
    dice: Dice
    kind: Kind
    won: int = 0
    lost: int = 0
    #: What a contest throw is compared by.
    points: int | None = None
    name: Name | None = None


class Mark(Struct, frozen=True):
    """A contest throw that a later one is compared with."""

    seat: int
    points: int


class Outcome(Struct, frozen=True):
    """What came of one throw in a game."""

    seat: int
    throw: Throw
    won: int = 0
    lost: int = 0
    #: The same seat throws again.
    again: bool = False
    #: The mark that this throw was measured against, or answered.
    mark: Mark | None = None
    #: What the mark's owner pays as well.
    owner_lost: int = 0


@cache
def named_throws(game: str) -> dict[Dice, dict[str, str]]:
    """The row of ``data/<game>.tsv`` for each throw that has a name."""
    table = files("shaizhong.games").joinpath("data", f"{game}.tsv").read_text(encoding="utf-8")
    rows = csv.DictReader(table.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    return {tuple(map(int, dice)): row for row in rows for dice in row["dice"].split()}


def name_of(game: str, dice: Dice) -> Name | None:
    if (row := named_throws(game).get(dice)) is None:
        return None
    texts = {field: row[field] for field in Name.__struct_fields__ if field != "tentative"}
    return Name(**texts, tentative=row["tentative"] == "yes")
