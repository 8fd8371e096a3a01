"""The bytes of a book. docs/solver.md describes the layout."""

import hashlib
import struct
import zlib
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Annotated, BinaryIO, Final

import msgspec
import numpy as np

from shaizhong.errors import BadBook, BadRules
from shaizhong.games import DaHuaRules
from shaizhong.solver._games import hands_of, has_exact_calls, is_match
from shaizhong.solver._strategy import Array, Strategy

MAGIC: Final = b"shaizhong book\r\n"
#: The format that is written. Older ones have the same layout, and their rules have fewer options.
VERSION: Final = 3
#: Chances are stored as whole numbers of one part in this many.
SCALE: Final = 1 << 16
MOST_BYTES: Final = 1 << 29

_PREFIX = struct.Struct(f"<{len(MAGIC)}sII")
_LONGEST_HEADER = 1 << 16
_DIGEST = hashlib.sha256().digest_size


class _Section(msgspec.Struct, frozen=True):
    nodes: Annotated[int, msgspec.Meta(ge=1, le=1 << 26)]
    entries: Annotated[int, msgspec.Meta(ge=0, le=1 << 28)]
    bytes: Annotated[int, msgspec.Meta(ge=0)]


class Header(msgspec.Struct, frozen=True, omit_defaults=True):
    rules: str
    value: tuple[float, float]
    #: A round's book has two strategies. A match's has instead a whole book of each of these sizes.
    seats: tuple[_Section, ...] = ()
    rounds: tuple[Annotated[int, msgspec.Meta(ge=0)], ...] = ()


def encode(rules: DaHuaRules, strategies: Sequence[Strategy], value: tuple[float, float]) -> bytes:
    """Chances must be whole multiples of ``1 / SCALE``."""
    packed = [_pack(strategy) for strategy in strategies]
    first, second = (
        _Section(len(strategy.move), len(strategy.hand), len(section))
        for strategy, section in zip(strategies, packed, strict=True)
    )
    return _framed(Header(rules.in_full(), value, (first, second)), packed)


def encode_match(rules: DaHuaRules, books: Sequence[bytes], value: tuple[float, float]) -> bytes:
    return _framed(Header(rules.in_full(), value, rounds=tuple(map(len, books))), books)


def _framed(header: Header, parts: Sequence[bytes]) -> bytes:
    written = msgspec.json.encode(header)
    body = b"".join([_PREFIX.pack(MAGIC, VERSION, len(written)), written, *parts])
    return body + hashlib.sha256(body).digest()


def read_header(file: BinaryIO, name: str) -> tuple[Header, DaHuaRules]:
    """Leaves the file at the first section. The checksum is not looked at."""
    prefix = file.read(_PREFIX.size)
    if not prefix.startswith(MAGIC):
        raise BadBook("not_a_book", name=name)
    if len(prefix) < _PREFIX.size:
        raise BadBook("book_damaged", name=name)
    _, version, length = _PREFIX.unpack(prefix)
    if version > VERSION:
        raise BadBook("book_too_new", name=name, version=version, known=VERSION)
    try:
        header = msgspec.json.decode(file.read(min(length, _LONGEST_HEADER)), type=Header)
        rules = DaHuaRules.parse(header.rules)
        rules.dice_per_seat(2)
    except (msgspec.DecodeError, UnicodeError, BadRules):
        raise BadBook("book_damaged", name=name) from None
    parts_fit = is_match(rules) and not header.seats if header.rounds else len(header.seats) == 2
    if not parts_fit or has_exact_calls(rules):
        raise BadBook("book_damaged", name=name)
    return header, rules


def checksum(data: bytes) -> bytes:
    """The checksum that a file ends with, whether or not it is right."""
    return data[-_DIGEST:]


def sections(data: bytes, header: Header, offset: int, name: str) -> list[memoryview]:
    """Each seat's compressed strategy, or each round's book, once the checksum has held."""
    body = memoryview(data)[:-_DIGEST]
    sizes = header.rounds or [seat.bytes for seat in header.seats]
    edges = list(accumulate(sizes, initial=offset))
    if edges[-1] != len(body) or hashlib.sha256(body).digest() != checksum(data):
        raise BadBook("book_damaged", name=name)
    return [body[start:end] for start, end in pairwise(edges)]


def unpack(
    section: memoryview, header: Header, rules: DaHuaRules, seat: int, name: str
) -> Strategy:
    nodes, entries = header.seats[seat].nodes, header.seats[seat].entries
    length = 4 * (nodes + entries)
    try:
        raw = zlib.decompressobj().decompress(section, length + 1)
    except zlib.error:
        raw = b""
    if len(raw) != length:
        raise BadBook("book_damaged", name=name)
    move, depth, *sizes = np.frombuffer(raw, np.uint8, 4 * nodes).reshape(4, nodes)
    planes = np.frombuffer(raw, np.uint8, offset=4 * nodes).reshape(4, entries)
    size, steps = _join(*sizes), _join(*planes[:2])
    descent = np.diff(depth.astype(np.int16))
    is_tree = depth[0] == 0 and depth[1:].all() and not (descent > 1).any()
    if not is_tree or size[0] or size[depth % 2 == seat].any() or size.sum() != entries:
        raise BadBook("book_damaged", name=name)
    # Sums in 16 bits wrap around, but their differences within a run are right.
    running = np.zeros(entries + 1, np.uint16)
    np.cumsum(steps + np.uint16(1), out=running[1:])
    hand = running[1:] - np.repeat(running[np.cumsum(size, dtype=np.int64) - size], size)
    hand -= 1
    if max(steps.max(initial=0), hand.max(initial=0)) >= len(hands_of(rules, seat)):
        raise BadBook("book_damaged", name=name)
    chance = (_join(*planes[2:]) + np.float32(1)) / np.float32(SCALE)
    return Strategy(seat, move.copy(), depth.copy(), size, hand, chance)


def _pack(strategy: Strategy) -> bytes:
    hand = strategy.hand.astype(np.int32)
    steps = np.diff(hand, prepend=0) - 1
    firsts = strategy.start[:-1][strategy.size > 0]
    steps[firsts] = hand[firsts]
    weights = np.rint(strategy.chance * SCALE).astype(np.int32) - 1
    planes = [strategy.move, strategy.depth]
    for numbers in (strategy.size, steps, weights):
        planes += [numbers & 255, numbers >> 8]
    # The bytes are nearly independent of their neighbours, so a long search for matches is wasted.
    packer = zlib.compressobj(4, strategy=zlib.Z_FILTERED)
    blocks = [
        packer.compress(plane.astype(np.uint8).tobytes()) + packer.flush(zlib.Z_FULL_FLUSH)
        for plane in planes
    ]
    return b"".join(blocks) + packer.flush()


def _join(low: Array, high: Array) -> Array:
    joined: Array = low | high.astype(np.uint16) << 8
    return joined
