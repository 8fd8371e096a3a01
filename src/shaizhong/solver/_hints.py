"""Figures worked out ahead for the start of a round, and for each first call of a few dice.

Those are the positions that take longest to solve, and the first that a player asks about. Each
shipped book of one round has a file of them beside it, which ``scripts/first_hints.py`` writes.
"""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Final, Literal

import msgspec
import numpy as np

from shaizhong.games import Call, DaHuaView, Move, move_from_id
from shaizhong.solver._book import Book
from shaizhong.solver._book_lookup import SHIPPED, trusted_book
from shaizhong.solver._position import Position, PositionFigures
from shaizhong.solver._strategy import Array
from shaizhong.solver._system import replacing

SUFFIX: Final = ".hints"


class Entry(msgspec.Struct, frozen=True):
    """What a file's index says of one position. Moves are given by their ids."""

    source: Literal["book", "solve"]
    exploitability: float
    from_here: float
    legal: list[int]
    made: list[int]
    #: A call that is missing here is always opened.
    opened: dict[int, float]


class _Index(msgspec.Struct, frozen=True):
    #: The checksum of the book that the beliefs come from.
    book: bytes
    #: By the first call's id, or 0 for the start.
    entries: dict[int, Entry]


def from_hints(view: DaHuaView) -> PositionFigures | None:
    """None unless the view's position is stored, for the book that the coach would use."""
    position = Position.of(view)
    book = trusted_book(position.rules) if len(position.moves) <= 1 else None
    return stored_figures(book, position) if book else None


@lru_cache(maxsize=64)
def stored_figures(book: Book, position: Position) -> PositionFigures | None:
    path = _shipped().get(book._checksum)
    return read(path, position) if path else None


def checksum_in(path: Path) -> bytes:
    """Of the book that a file was made for."""
    with np.load(path) as arrays:
        return _index(arrays).book


def read(path: Path, position: Position) -> PositionFigures | None:
    with np.load(path) as arrays:
        if len(position.moves) > 1 or not (entry := _index(arrays).entries.get(_key(position))):
            return None
        table = arrays[str(_key(position))].astype(np.float64)
    (belief, reach), chances, values = np.split(table, [2, 2 + len(entry.made)])
    values = values.reshape(len(entry.legal), -1, len(reach))
    if values.shape[1] == 1:
        values = np.concatenate([values, (values + 1) / 2], axis=1)
    made, legal = _by_move(entry.made, chances), _by_move(entry.legal, values)
    opened = {move: entry.opened.get(move.id, 1.0) for move in legal if isinstance(move, Call)}
    errors = entry.exploitability, entry.from_here
    return PositionFigures(position, entry.source, *errors, belief, reach, made, legal, opened)


def write(path: Path, book: Book, found: dict[Position, PositionFigures]) -> None:
    """A ZIP of arrays: the index as JSON, and a table with a column for each hand by position."""
    entries, arrays = {}, dict[str, Any]()
    for position, figures in found.items():
        key = _key(position)
        legal, made = ([move.id for move in moves] for moves in (figures.values, figures.chances))
        opened = {move.id: chance for move, chance in figures.opened.items()}
        errors = figures.exploitability, figures.from_here
        entries[key] = Entry(figures.source, *errors, legal, made, opened)
        # Without pi, the chance of winning follows from the value.
        values = [by[: 1 if position.rules.max_stake == 1 else 2] for by in figures.values.values()]
        rows = [figures.belief, figures.reach, *figures.chances.values(), *values]
        arrays[str(key)] = np.vstack(rows).astype(np.float32)
    index = np.frombuffer(msgspec.json.encode(_Index(book._checksum, entries)), np.uint8)
    with replacing(path) as file:
        np.savez_compressed(file, index=index, **arrays)


def _key(position: Position) -> int:
    return position.moves[0].id if position.moves else 0


@cache
def _shipped() -> dict[bytes, Path]:
    return {checksum_in(path): path for path in SHIPPED.glob(f"*{SUFFIX}")}


def _index(arrays: Any) -> _Index:
    return msgspec.json.decode(arrays["index"].tobytes(), type=_Index)


def _by_move(moves: list[int], rows: Array) -> dict[Move, Array]:
    return dict(zip(map(move_from_id, moves), rows, strict=True))
