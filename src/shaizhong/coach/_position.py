"""A position from what a player can type: their dice, and the calls so far."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Final, NamedTuple

from shaizhong.coach._errors import CannotCoach
from shaizhong.dice import read_dice
from shaizhong.errors import Unreadable
from shaizhong.games import UNSEEN, Action, Calling, DaHua, DaHuaRules, DaHuaView, Move
from shaizhong.notation import read_move

_LONGEST_CALLS: Final = 10_000
_MOST_WORDS_IN_A_CALL: Final = 8
_BETWEEN_CALLS: Final = re.compile(
    r"[,;、。/|\n→>]+|->|\.(?!\S)|\b(?:and then|and|then)\b|然[后後]", re.IGNORECASE
)
_SPEAKER: Final = re.compile(r"([^\s:]+)\s*:")
_QUOTED_NAME: Final = r'"[^":]+"|“[^”:]+”'
# A name may follow a Chinese call with no gap, but Bo is not the end of Jumbo, nor 明 of 阿明.
_NOT_INSIDE_A_NAME: Final = r"(?:(?<!\w)|(?<=[个個][一二三四五六幺1-6])|(?<=[斋齋飞飛劈]))"
# Chinese needs no gap between calls: 三个三四个五.
_UNMARKED_GAP: Final = re.compile(
    r"([个個][一二三四五六幺1-6][斋齋飞飛]?)(?=[一二两兩俩倆三仨四五六七八九十\d]+[个個]|加|[劈开開])"
)

# A move may be said twice over, but two pis in a list are two moves.
_PI_AFTER_PI: Final = re.compile(r"(\bpi(?: back)?|劈)\s*(?=(?:fan )?pi\b|反?劈)", re.IGNORECASE)


class _Speaker(NamedTuple):
    name: str


def read_position(
    dice: str | Iterable[int],
    calls: str | Iterable[str | Move] = "",
    *,
    players: int | None = None,
    rules: DaHuaRules | str = "",
) -> DaHuaView:
    """The view of the player who holds ``dice`` and is next to speak after ``calls``.

    Seat 0 made the first call. There are two players, unless ``rules`` give dice to more seats.
    """
    return read_named_position(dice, calls, players, rules)[0]


def read_named_position(
    dice: str | Iterable[int],
    calls: str | Iterable[str | Move],
    players: int | None,
    rules: DaHuaRules | str,
    names: Sequence[str] = (),
) -> tuple[DaHuaView, list[str | None]]:
    """Also the name given before each move, and then any that is left waiting for the next.

    A name with a space or a comma is read whole if it is quoted, or is one of ``names``.
    """
    rules = DaHuaRules.parse(rules)
    if players is None:
        players = len(rules.dice) if isinstance(rules.dice, tuple) else 2
    hand = read_dice(dice)
    calling, moves = Calling.start(players, rules), []
    speakers: list[str | None] = [None]
    for said in _each_said(calls, names):
        if isinstance(said, _Speaker):
            speakers[-1] = said.name
            continue
        speakers.append(None)
        move = read_move(said, calling) if isinstance(said, str) else said
        calling = calling.apply(calling.turn, move)
        moves.append(move)
    if calling.over:
        raise CannotCoach("advice_too_late", move=str(calling.ending))

    game = DaHua.start(players, rules)
    for seat in range(players):
        game = game.apply(seat, Action.ROLL, hand if seat == calling.turn else UNSEEN)
    for seat in game.view(None).shaking:
        game = game.apply(seat, Action.KEEP)
    for move in moves:
        game = game.apply(game.turn, move)
    return game.view(game.turn), speakers


def read_calls(
    calls: str | Iterable[str | Move], calling: Calling
) -> tuple[Calling, list[Move], set[str]]:
    """The calling after some calls, the moves that they are, and any names given before them."""
    moves, names = [], set()
    for said in _each_said(calls, ()):
        if isinstance(said, _Speaker):
            names.add(said.name.casefold())
        else:
            moves.append(read_move(said, calling) if isinstance(said, str) else said)
            calling = calling.apply(calling.turn, moves[-1])
    return calling, moves, names


def before_keeping(view: DaHuaView) -> DaHuaView | None:
    """The view in which the seat chose to keep its dice, if they could still be shaken again."""
    rules, hand = view.rules, view.dice or ()
    if view.history or rules.straight != "reshake" or not rules.is_straight(hand):
        return None
    game = DaHua.start(view.players, rules)
    for seat in range(view.players):
        game = game.apply(seat, Action.ROLL, hand if seat == view.seat else UNSEEN)
    return game.view(view.seat)


def _each_said(
    calls: str | Iterable[str | Move], names: Sequence[str]
) -> Iterator[str | Move | _Speaker]:
    if not isinstance(calls, str):
        yield from calls
        return
    if len(calls) > _LONGEST_CALLS:
        raise Unreadable("calls_too_long", limit=_LONGEST_CALLS)
    whole = (re.escape(unicodedata.normalize("NFKC", name)) for name in names)
    either = "|".join([_QUOTED_NAME, *whole])
    speaker = re.compile(rf"{_NOT_INSIDE_A_NAME}({either})\s*:", re.IGNORECASE)
    for place, piece in enumerate(speaker.split(unicodedata.normalize("NFKC", calls))):
        yield from [_Speaker(piece.strip('"“”'))] if place % 2 else _said_in(piece)


def _said_in(text: str) -> Iterator[str | _Speaker]:
    text = _UNMARKED_GAP.sub(r"\1,", text)
    for part in _BETWEEN_CALLS.split(_PI_AFTER_PI.sub(r"\1,", text)):
        for place, speech in enumerate(_SPEAKER.split(part)):
            if place % 2:
                yield _Speaker(speech)
            elif any(map(str.isalnum, speech)) or re.search("[⚀-⚅]", speech):
                yield from _cut_at_spaces(speech.split())


def _cut_at_spaces(words: list[str]) -> Iterator[str]:
    """The longest run of words that is a move, again and again. What is left over is not one."""
    while words:
        sizes = range(min(len(words), _MOST_WORDS_IN_A_CALL), 0, -1)
        size = next((n for n in sizes if _is_move(" ".join(words[:n]))), len(words))
        yield " ".join(words[:size])
        words = words[size:]


def _is_move(text: str) -> bool:
    try:
        read_move(text)
    except ValueError as error:
        # The rest are faults of a move in its place, which reading it there will judge.
        return getattr(error, "code", "") in ("no_call_to_add_to", "ones_never_wild")
    return True
