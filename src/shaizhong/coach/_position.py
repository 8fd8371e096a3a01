"""A position from what a player can type: their dice, and the calls so far."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Final, NamedTuple

from shaizhong.coach._errors import CannotCoach
from shaizhong.dice import Dice, read_dice
from shaizhong.errors import Unreadable
from shaizhong.games import UNSEEN, Action, Calling, DaHua, DaHuaRules, DaHuaView, Move
from shaizhong.games._internal import check_seat
from shaizhong.notation import read_move

_LONGEST_CALLS: Final = 10_000
_MOST_WORDS_IN_A_CALL: Final = 8
_BETWEEN_CALLS: Final = re.compile(
    r"[,;、。/|\n→>]+|->|\.(?!\S)|\b(?:and then|and|then)\b|然[后後]", re.IGNORECASE
)
# "Six 3s and reverse" is one move.
_BEFORE_REVERSE: Final = re.compile(
    r"(?:,|\band\b)\s*(?=(?:reverse|反[弹彈])\s*(?:$|[,;、。/|\n→>]))", re.IGNORECASE
)
_SPEAKER: Final = re.compile(r"([^\s:]+)\s*:")
_QUOTED_NAME: Final = r'"[^":]+"|“[^”:]+”'
# A name may follow a Chinese call with no gap, but Bo is not the end of Jumbo, nor 明 of 阿明.
_NOT_INSIDE_A_NAME: Final = r"(?:(?<!\w)|(?<=[个個][一二三四五六幺1-6])|(?<=[斋齋飞飛劈弹彈]))"
# Chinese needs no gap between calls: 三个三四个五.
_UNMARKED_GAP: Final = re.compile(
    r"([个個][一二三四五六幺1-6][斋齋飞飛]?(?:反[弹彈])?)"
    r"(?=[一二两兩俩倆三仨四五六七八九十\d]+[个個]|加|[连連]?[劈开開]|通[杀殺]|[刚剛]好)"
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
    seat: int | None = None,
) -> DaHuaView:
    """The view of the player who holds ``dice`` after ``calls``: ``seat``, or the next to speak.

    Seat 0 made the first call. There are two players, unless ``rules`` give dice to more seats.
    """
    return read_named_position(dice, calls, players, rules, seat=seat)[0]


def read_named_position(
    dice: str | Iterable[int],
    calls: str | Iterable[str | Move],
    players: int | None,
    rules: DaHuaRules | str,
    names: Sequence[str] = (),
    seat: int | None = None,
) -> tuple[DaHuaView, list[str | None]]:
    """Also the name given before each move, and then any that is left waiting for the next.

    A name with a space or a comma is read whole if it is quoted, or is one of ``names``.
    """
    rules = DaHuaRules.parse(rules)
    if players is None:
        players = rules.fixed_players or 2
    hand = read_dice(dice)
    calling, moves, speakers = read_calls(calls, Calling.start(players, rules), names)
    seat = calling.turn if seat is None else seat
    game = _shaken(rules, players, seat, hand)
    for shaker in game.view(None).shaking:
        game = game.apply(shaker, Action.KEEP)
    for move in moves:
        game = game.apply(game.turn, move)
    return game.view(seat), speakers


def read_calls(
    calls: str | Iterable[str | Move], calling: Calling, names: Sequence[str] = ()
) -> tuple[Calling, list[Move], list[str | None]]:
    """The calling after some calls that leave it open, their moves, and the names before them."""
    moves: list[Move] = []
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
        raise CannotCoach("advice_too_late", move=str(moves[-1]))
    return calling, moves, speakers


def before_keeping(view: DaHuaView) -> DaHuaView | None:
    """The view in which the seat chose to keep its dice, if they could still be shaken again."""
    rules, hand = view.rules, view.dice or ()
    if view.history or rules.straight != "reshake" or not rules.is_straight(hand):
        return None
    assert view.seat is not None
    return _shaken(rules, view.players, view.seat, hand).view(view.seat)


def _shaken(rules: DaHuaRules, players: int, seat: int, hand: Dice) -> DaHua:
    """A round in which only this seat's dice are known."""
    check_seat(seat, players)
    cups = rules.dice_per_seat(players)
    if len(hand) != cups[seat] and (len(set(cups)) > 1 or rules.lose == "die"):
        code = "cup_of_seat" if rules.fixed_players else "cups_are_full"
        raise CannotCoach(code, seat=seat + 1, held=cups[seat], given=len(hand))
    game = DaHua.start(players, rules)
    for each in range(players):
        game = game.apply(each, Action.ROLL, hand if each == seat else UNSEEN)
    return game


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
    text = _UNMARKED_GAP.sub(r"\1,", _BEFORE_REVERSE.sub(" ", text))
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
