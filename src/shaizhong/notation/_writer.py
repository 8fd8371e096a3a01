"""Writing a record."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import Final

from msgspec.structs import replace

from shaizhong.errors import ShaizhongError
from shaizhong.games import Action, Call, DaHuaRules, Game, Move, Reversal
from shaizhong.games._internal import as_call, game_type_of
from shaizhong.notation._lines import FORMAT, is_keyword
from shaizhong.notation._moves import is_fei
from shaizhong.notation._names import check_writable, quote
from shaizhong.notation._record import Entry, Record, Round
from shaizhong.notation._refereeing import Lineup, game_after, shown_starter

#: The starter after a round that the referee refuses. It makes the next round get a header.
_NOBODY: Final = -1


def write_record(record: Record) -> str:
    """A record as text. The moves are written as they stand, legal or not.

    Where every cup is known, a ``players:`` line names the starter first, so seats may read back
    turned round the table.
    An unfinished round is written as void if another follows it. A match has one header, and a
    round that does not follow from the one before gets its own, with the dice that are left.
    """
    return write_commented(record, [()] * len(record.rounds))


def write_commented(record: Record, comments: Sequence[Sequence[str]]) -> str:
    """``write_record``, with the comment lines to put after each round."""
    rounds = [round_ for round_ in record.rounds if round_.entries] or record.rounds[-1:]
    # A round that is left out passes its comments to the one before it, or to the first.
    after: list[list[str]] = [[] for _ in rounds]
    written = accumulate(bool(round_.entries) for round_ in record.rounds)
    for so_far, texts in zip(written, comments, strict=True):
        after[max(so_far - 1, 0)] += (f"# {text}" for text in texts)
    format_line = f"format: {FORMAT}"
    blocks = []
    # What a reader would take the next round to be, and the seat that it would count from.
    lineup: Lineup | None = None
    seated_from = 0
    for number, round_ in enumerate(rounds, 1):
        in_rounds = game_type_of(round_.rules).in_rounds
        lines = [format_line] if number == 1 else []
        expected = lineup and lineup.with_starter_of(round_)
        lineup = Lineup.leading_to(round_, expected)
        if lineup != expected or not in_rounds:
            header, seated_from = _header(round_, expected, seated_from)
            lines += header
        game = _refereed(round_) if in_rounds and number < len(rounds) else None
        if game is not None and not game.over:
            round_ = replace(round_, void=True)
        blocks += ["\n".join(lines), "\n".join([*_body(round_), *after[number - 1]])]
        if not round_.void:
            lineup = lineup.after(game) if game else replace(lineup, starter=_NOBODY)
    return ("\n\n".join(filter(None, blocks)) or format_line) + "\n"


def _refereed(round_: Round) -> Game | None:
    # A round that the referee refuses is still written.
    with suppress(ShaizhongError):
        return game_after(round_)
    return None


def _header(round_: Round, expected: Lineup | None, seated_from: int) -> tuple[list[str], int]:
    """The lines that set this round up in place of the expected one, and the first seat named."""
    kind, players = game_type_of(round_.rules), round_.players
    rules_in_force, reseated = None, True
    # Only a game line can break off a match.
    if expected and game_type_of(expected.rules) is kind and kind.in_rounds and not expected.match:
        rules_in_force = expected.rules.turned(seated_from)
        reseated = (players, round_.starter) != (expected.players, expected.starter)
    if reseated:
        names_the_starter = kind.in_rounds and shown_starter(round_) != round_.starter
        seated_from = round_.starter if names_the_starter else 0
    lines = [f"game: {kind.name}"] if rules_in_force is None else []
    if (rules := round_.rules.turned(seated_from)) != rules_in_force:
        lines.append(f"rules: {rules}")
    if reseated:
        names = ", ".join(map(_name, players[seated_from:] + players[:seated_from]))
        lines.append(f"players: {names}")
    return lines, seated_from


def _body(round_: Round) -> Iterator[str]:
    names = [_name(name) for name in round_.players]
    before: Move | None = None
    for at, entry in enumerate(round_.entries):
        if entry.move is Action.KEEP:
            continue
        if entry.move is Action.ROLL:
            dice = "".join(map(str, entry.dice or entry.known))
            dice = dice if entry.dice else dice.ljust(_cup_size(round_, at), "?")
            line = f"{names[entry.seat]} rolls {dice}{' for order' * entry.for_order}"
        else:
            line, before = f"{names[entry.seat]}: {_move(entry.move, before)}", entry.move
        yield line + _spoken_mark(entry) + " (auto)" * entry.auto
        for count, loser in ((entry.count, entry.loser), *entry.earlier):
            if count is not None:
                yield f"count {count}"
            if loser is not None:
                yield f"{names[loser]} loses"
    if round_.void and round_.entries:
        yield "void"


def _cup_size(round_: Round, at: int) -> int:
    """How many dice the unseen roll at this place in the round had."""
    seat = round_.entries[at].seat
    if isinstance(round_.rules, DaHuaRules):
        return round_.rules.dice_per_seat(len(round_.players))[seat]
    game = _refereed(replace(round_, entries=round_.entries[:at]))
    return game.dice_to_roll(seat)[0] if game and not game.over else 5


def _move(move: Move, before: Move | None) -> str:
    if isinstance(move, Call) and isinstance(before, Call) and is_fei(move, before):
        return f"{as_call(move)} fei{' reverse' * isinstance(move, Reversal)}"
    return str(move)


def _spoken_mark(entry: Entry) -> str:
    if entry.spoken and entry.reversals:
        return f" (spoken after {entry.reversals} reversal{'s' * (entry.reversals > 1)})"
    return " (spoken)" * entry.spoken


def _name(name: str) -> str:
    check_writable(name)
    plain = re.fullmatch(r"\w+(?: \w+)*", name) and unicodedata.is_normalized("NFKC", name)
    return name if plain and not is_keyword(name) else quote(name)
