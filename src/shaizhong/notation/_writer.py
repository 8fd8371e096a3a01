"""Writing a record."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate

from msgspec.structs import replace

from shaizhong.errors import ShaizhongError
from shaizhong.games import Action, Game, Move
from shaizhong.games._internal import game_type_of
from shaizhong.notation._games import part_for
from shaizhong.notation._lines import is_keyword
from shaizhong.notation._names import check_writable, quote
from shaizhong.notation._record import Record, Round
from shaizhong.notation._refereeing import game_after


def write_record(record: Record) -> str:
    """A record as text. The moves are written as they stand, legal or not.

    A ``players:`` line names the starter first, so seats may read back turned round the table.
    An unfinished round is written as void if another follows it.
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
    kinds = [game_type_of(round_.rules) for round_ in rounds]
    formats = (part_for(k.name).record_format(r) for r, k in zip(rounds, kinds, strict=True))
    format_line = f"format: {max(formats, default=1)}"
    blocks = []
    header: dict[str, str] = {}
    #: The players and the starter that a reader would take the next round to have.
    expected: tuple[tuple[str, ...], int | None] | None = None
    seated_from = 0
    for number, (round_, kind) in enumerate(zip(rounds, kinds, strict=True), 1):
        same_game = kind.in_rounds and header.get("game") == kind.name
        reseated = not same_game or (round_.players, round_.starter) != expected
        if reseated:
            seated_from = round_.starter if kind.in_rounds else 0
        old, header = header, _header(round_, kind.name, seated_from)
        lines = [f"game: {header['game']}"] if not same_game else []
        if not same_game or header["rules"] != old["rules"]:
            lines.append(f"rules: {header['rules']}")
        if reseated:
            lines.append(f"players: {header['players']}")
        if number == 1:
            lines.insert(0, format_line)
        game = _refereed(round_) if kind.in_rounds and number < len(rounds) else None
        if game is not None and not game.over:
            round_ = replace(round_, void=True)
        blocks += ["\n".join(lines), "\n".join([*_body(round_, kind.name), *after[number - 1]])]
        starter = None if game is None else kind.next_starter(game)
        expected = round_.players, round_.starter if round_.void else starter
    return ("\n\n".join(filter(None, blocks)) or format_line) + "\n"


def _refereed(round_: Round) -> Game | None:
    # A round that the referee refuses is still written, and the next starter is then spelled out.
    with suppress(ShaizhongError):
        return game_after(round_)
    return None


def _header(round_: Round, game: str, first: int) -> dict[str, str]:
    rules, players = part_for(game).turned(round_.rules, first), round_.players
    names = ", ".join(map(_name, players[first:] + players[:first]))
    return {"game": game, "rules": str(rules), "players": names}


def _body(round_: Round, game: str) -> Iterator[str]:
    names, part = [_name(name) for name in round_.players], part_for(game)
    before: Move | None = None
    for at, entry in enumerate(round_.entries):
        if entry.move is Action.KEEP:
            continue
        if entry.move is Action.ROLL:
            dice = "".join(map(str, entry.dice or entry.known))
            dice = dice if entry.dice else dice.ljust(part.cup_size(round_, at), "?")
            line = f"{names[entry.seat]} rolls {dice}{' for order' * entry.for_order}"
        else:
            line, before = f"{names[entry.seat]}: {part.write_move(entry.move, before)}", entry.move
        yield line + " (spoken)" * entry.spoken + " (auto)" * entry.auto
        if entry.count is not None:
            yield f"count {entry.count}"
        if entry.loser is not None:
            yield f"{names[entry.loser]} loses"
    if round_.void and round_.entries:
        yield "void"


def _name(name: str) -> str:
    check_writable(name)
    plain = re.fullmatch(r"\w+(?: \w+)*", name) and unicodedata.is_normalized("NFKC", name)
    return name if plain and not is_keyword(name) else quote(name)
