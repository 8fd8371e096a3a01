"""A position from what a player can type: their dice, the calls so far, and who made them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Final, NamedTuple, TypeAlias

from shaizhong.coach._reasons import CannotCoach, Reason
from shaizhong.dice import Dice, read_dice
from shaizhong.errors import ShaizhongError, Unreadable
from shaizhong.games import Action, Calling, DaHua, DaHuaRules, DaHuaView, Move
from shaizhong.games._internal import UNSEEN, check_seat
from shaizhong.notation import Record, Round, read_move
from shaizhong.notation._internal import Lineup, Replay, name_key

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

# A record reads "pi pi" as one move said twice. In a list of calls it is a pi and a pi back.
_PI_AFTER_PI: Final = re.compile(r"(\bpi(?: back)?|劈)\s*(?=(?:fan )?pi\b|反?劈)", re.IGNORECASE)
_ONESELF: Final = ("me", "i", "我")

#: The rules, and the names in seat order.
_Table: TypeAlias = tuple[DaHuaRules, tuple[str, ...]]


class NamedPosition(NamedTuple):
    view: DaHuaView
    #: By seat. None where nothing says who sits there.
    names: tuple[str | None, ...]
    #: How the names contradict the seats. The seats win: each move is by the player on turn.
    warnings: tuple[Reason, ...]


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
    return _read(dice, calls, players, rules, seat=seat)[0]


def read_named_position(
    dice: str,
    calls: str,
    *,
    players: int | None = None,
    rules: DaHuaRules | str = "",
    seat: int | None = None,
    player: str | None = None,
    past: Replay | None = None,
) -> NamedPosition:
    """Also who sits where, from the names before the calls. ``player`` is the viewer's name.

    Unless they are given, the players and the rules are those of the next round of ``past``.
    """

    def position_at(usual_rules: DaHuaRules, usual: tuple[str, ...]) -> NamedPosition:
        chosen = DaHuaRules.parse(rules or usual_rules)
        count = players if players is not None else chosen.fixed_players or len(usual) or 2
        if seat is not None and seat >= count:
            raise CannotCoach("no_such_place", seat=seat + 1, players=count)
        view, speakers = _read(dice, calls, count, chosen, usual, seat)
        return _seated(view, [*speakers[:-1], player or speakers[-1]], usual)

    if past is None:
        return position_at(DaHuaRules(), ())
    view, names, warnings = _best_fit(_next_tables(past), position_at)
    return NamedPosition(view, names, (*warnings, *_unmatched(view, names, past.record)))


def _read(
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
        # These two are moves, which may or may not be legal where they were said.
        return getattr(error, "code", "") in ("no_call_to_add_to", "ones_never_wild")
    return True


def _seated(
    view: DaHuaView, speakers: Sequence[str | None], usual: Sequence[str] = ()
) -> NamedPosition:
    """``speakers`` has the name given for each move so far, and then for the viewer.

    If the names fit the ``usual`` order round the table, it supplies those that are missing.
    """
    names: dict[int, str] = {}
    warnings = []
    assert view.seat is not None
    seats = [*(seat for seat, _ in view.history), view.seat]
    for seat, name in zip(seats, speakers, strict=True):
        if name is None:
            continue
        holder = next((s for s, other in names.items() if name_key(other) == name_key(name)), None)
        if name_key(name) in _ONESELF and name_key(name) not in map(name_key, usual):
            if seat != view.seat:
                warnings.append(Reason("not_your_seat", {"player": name, "seats": view.players}))
        elif holder is None and seat in names:
            fields = {"player": name, "other": names[seat], "seats": view.players}
            warnings.append(Reason("seat_named_twice", fields))
        elif holder is None:
            names[seat] = name
        elif holder != seat:
            warnings.append(Reason("name_in_two_seats", {"player": name, "seats": view.players}))

    keys = {seat: name_key(name) for seat, name in names.items()}
    is_usual_table = len(usual) == view.players and {*keys.values()} <= {*map(name_key, usual)}
    if names and is_usual_table and not warnings:
        for order in _rotations(usual):
            if all(name_key(order[seat]) == key for seat, key in keys.items()):
                return NamedPosition(view, order, ())
        warnings.append(Reason("not_usual_order", {"players": tuple(usual)}))
    # One slip shifts every later name, so only the first contradiction is worth telling.
    return NamedPosition(view, tuple(map(names.get, range(view.players))), tuple(warnings[:1]))


def _unmatched(view: DaHuaView, names: Sequence[str | None], record: Record) -> Iterator[Reason]:
    """Warnings of other players whom the record cannot be used for."""
    others = [name for seat, name in enumerate(names) if name and seat != view.seat]
    recorded = {name_key(name) for round_ in record.rounds for name in round_.players}
    if not others:
        yield Reason("nobody_named", {})
    elif missing := tuple(name for name in others if name_key(name) not in recorded):
        yield Reason("not_in_record", {"players": missing})


def _rotations(names: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return ((*names[first:], *names[:first]) for first in range(len(names)))


def next_round(replayed: Replay) -> Round | None:
    """The round of Da Hua that is in play or comes next, with no moves. None in an empty record."""
    lineup = None
    for round_, game in zip(replayed.record.rounds, replayed.games, strict=True):
        if isinstance(round_.rules, DaHuaRules):
            lineup = Lineup.leading_to(round_, lineup)
            lineup = lineup if round_.void else lineup.after(game)
    if lineup is None and replayed.record.rounds:
        raise CannotCoach("no_choices_to_review")
    return lineup.round() if lineup else None


def _next_tables(replayed: Replay) -> list[_Table]:
    """A position is read with its first caller in seat 0. So where the cups differ, there is a
    table for each player who might have called first, beginning with the one who was due to.
    """
    if (due := next_round(replayed)) is None:
        return [(DaHuaRules(), ())]
    rules, names = due.rules, due.players
    assert isinstance(rules, DaHuaRules)
    if not rules.fixed_players:
        return [(rules, names)]
    firsts = ((due.starter + step) % len(names) for step in range(len(names)))
    return [(rules.turned(first), names[first:] + names[:first]) for first in firsts]


def _best_fit(
    tables: Sequence[_Table],
    position_at: Callable[[DaHuaRules, tuple[str, ...]], NamedPosition],
) -> NamedPosition:
    """The position at the table whose seats the typed names fit, or else at the first."""
    for rules, names in tables if len(tables) > 1 else ():
        with suppress(ShaizhongError):
            if (position := position_at(rules, names)).names == names:
                return position
    rules, names = tables[0]
    position = position_at(rules, names)
    # The same players in another order would each be given somebody else's number of dice.
    if len(tables) > 1 and position.view.rules == rules and {*position.names} == {*names}:
        raise CannotCoach("cups_do_not_fit", players=list(names))
    return position
