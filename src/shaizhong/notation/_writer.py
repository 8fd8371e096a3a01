"""Writing a record."""

import dataclasses
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate

from msgspec.structs import replace

from shaizhong.errors import ShaizhongError
from shaizhong.games import Action, Call, DaHua, DaHuaRules, ZuiLuRules
from shaizhong.games._internal import AnyRules
from shaizhong.notation._lines import FORMAT, is_keyword
from shaizhong.notation._move_formatter import is_fei
from shaizhong.notation._names import check_writable, quote
from shaizhong.notation._record import Record, Round
from shaizhong.notation._refereeing import game_after


def write_record(record: Record) -> str:
    """A record as text. The moves are written as they stand, legal or not.

    A ``players:`` line names the starter first, so seats may read back turned round the table.
    An unfinished round of Da Hua is written as void if another follows it.
    """
    return write_commented(record, [()] * len(record.rounds))


def write_commented(record: Record, comments: Sequence[Sequence[str]]) -> str:
    """``comments`` has the lines to put after each round."""
    rounds = [round_ for round_ in record.rounds if round_.entries] or record.rounds[-1:]
    # A round that is left out passes its comments to the one before it, or to the first.
    after: list[list[str]] = [[] for _ in rounds]
    written = accumulate(bool(round_.entries) for round_ in record.rounds)
    for so_far, texts in zip(written, comments, strict=True):
        after[max(so_far - 1, 0)] += (f"# {text}" for text in texts)
    blocks = []
    header: dict[str, str] = {}
    #: The players and the starter that a reader would take the next round to have.
    expected: tuple[tuple[str, ...], int | None] | None = None
    seated_from = 0
    for number, round_ in enumerate(rounds, 1):
        is_dahua = isinstance(round_.rules, DaHuaRules)
        same_game = is_dahua and header.get("game") == "dahua"
        reseated = not same_game or (round_.players, round_.starter) != expected
        if reseated:
            seated_from = round_.starter if is_dahua else 0
        old, header = header, _header(round_, seated_from)
        lines = [f"game: {header['game']}"] if not same_game else []
        if not same_game or header["rules"] != old["rules"]:
            lines.append(f"rules: {header['rules']}")
        if reseated:
            lines.append(f"players: {header['players']}")
        if number == 1:
            lines.insert(0, f"format: {FORMAT}")
        game = _refereed(round_) if is_dahua and number < len(rounds) else None
        if game is not None and not game.over:
            round_ = replace(round_, void=True)
        blocks += ["\n".join(lines), "\n".join([*_body(round_), *after[number - 1]])]
        loser = game.result.loser if game and game.result else None
        expected = round_.players, round_.starter if round_.void else loser
    return ("\n\n".join(filter(None, blocks)) or f"format: {FORMAT}") + "\n"


def _refereed(round_: Round) -> DaHua | None:
    # A round that the referee refuses is still written, and the next starter is then spelled out.
    with suppress(ShaizhongError):
        if isinstance(game := game_after(round_), DaHua):
            return game
    return None


def _header(round_: Round, first: int) -> dict[str, str]:
    rules, players = round_.rules, round_.players
    if isinstance(rules, DaHuaRules) and isinstance(rules.dice, tuple):
        rules = dataclasses.replace(rules, dice=rules.dice[first:] + rules.dice[:first])
    names = ", ".join(map(_name, players[first:] + players[:first]))
    return {"game": _game_name(rules), "rules": str(rules), "players": names}


def _game_name(rules: AnyRules) -> str:
    if isinstance(rules, DaHuaRules):
        return "dahua"
    return "zuilu" if isinstance(rules, ZuiLuRules) else "chuhong"


def _body(round_: Round) -> Iterator[str]:
    names = [_name(name) for name in round_.players]
    last: Call | None = None
    for entry in round_.entries:
        move = entry.move
        if move is Action.KEEP:
            continue
        if move is Action.ROLL:
            dice = "".join(map(str, entry.dice or ())) or _unseen(round_.rules, entry.seat)
            line = f"{names[entry.seat]} rolls {dice}{' for order' * entry.for_order}"
        else:
            line = f"{names[entry.seat]}: {move}"
        if isinstance(move, Call):
            line += " fei" * is_fei(move, last)
            last = move
        yield line + " (spoken)" * entry.spoken + " (auto)" * entry.auto
    if round_.void and round_.entries:
        yield "void"


def _unseen(rules: AnyRules, seat: int) -> str:
    dice = rules.dice if isinstance(rules, DaHuaRules) else 5
    return "?" * (dice if isinstance(dice, int) else dice[seat])


def _name(name: str) -> str:
    check_writable(name)
    plain = re.fullmatch(r"\w+(?: \w+)*", name) and unicodedata.is_normalized("NFKC", name)
    return name if plain and not is_keyword(name) else quote(name)
