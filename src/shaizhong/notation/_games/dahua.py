"""Da Hua in a record. It alone may be in shorthand, for which the reader calls functions here."""

import dataclasses
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Final

from msgspec.structs import replace

from shaizhong.dice import Dice, read_dice
from shaizhong.errors import IllegalMove, ShaizhongError
from shaizhong.games import EXACT, Action, Call, DaHua, DaHuaRules, Move, Reversal
from shaizhong.games._internal import (
    SHAKES,
    UNSEEN,
    AnyRules,
    Report,
    as_call,
    lifts_cups,
    opened,
    shaken,
)
from shaizhong.notation._games import NotationPart
from shaizhong.notation._moves import is_fei, read_any_length
from shaizhong.notation._outcomes import read_verdict, reported_by_name
from shaizhong.notation._record import Entry, Round
from shaizhong.notation._shorthand import DICE, DIE, dice_in

#: No call is written with this many digits.
_TOO_LONG_FOR_A_CALL: Final = 4


class _DaHuaNotation(NotationPart[DaHua]):
    def read_move(self, text: str, game: DaHua, seat: int | None = None) -> Move:
        return read_any_length(text, game.calling, seat)

    def has_move_words(self, text: str) -> bool:
        is_dice = DICE.fullmatch(dice_in(text))
        return super().has_move_words(text) or bool(is_dice or read_verdict(text, 0))

    def read_roll(self, text: str, game: DaHua, seat: int) -> tuple[Dice, Dice]:
        text = dice_in(text)
        if "?" not in text or not re.search(r"[^?\s,、]", text):
            return super().read_roll(text, game, seat)
        shown = text.replace("?", " ")
        known = read_dice(shown) if DIE.search(shown) or not DICE.fullmatch(text) else ()
        given, (size, _) = len(known) + text.count("?"), game.dice_to_roll(seat)
        if given != size:
            raise IllegalMove("dice_count", count=size, given=given)
        return UNSEEN, known

    def write_move(self, move: Move, before: Move | None) -> str:
        if isinstance(move, Call) and isinstance(before, Call) and is_fei(move, before):
            return f"{as_call(move)} fei{' reverse' * isinstance(move, Reversal)}"
        return str(move)

    def check_line(self, game: DaHua, *, rolls: bool) -> None:
        if rolls and game.history:
            raise IllegalMove("rolls_in_round")

    def applied(self, game: DaHua, entry: Entry, players: Sequence[str]) -> DaHua:
        if entry.move is Action.ROLL:
            return shaken(game, entry.seat, entry.dice, entry.known)
        seat, move = entry.seat, entry.move
        game = opened(game, seat, move) if lifts_cups(move) else game.apply(seat, move)
        reports = _reports(entry)
        return reported_by_name(game, reports, players) if reports else game

    def prepared(self, game: DaHua, entry: Entry, players: Sequence[str]) -> DaHua:
        return game if game.history or entry.move in SHAKES else with_dice_kept(game, players)

    def cup_size(self, round_: Round, at: int) -> int:
        assert isinstance(round_.rules, DaHuaRules)
        return round_.rules.dice_per_seat(len(round_.players))[round_.entries[at].seat]

    def turned(self, rules: AnyRules, first: int) -> AnyRules:
        assert isinstance(rules, DaHuaRules)
        dice, left = rules.dice, rules.dice_left
        dice = dice if isinstance(dice, int) else dice[first:] + dice[:first]
        return dataclasses.replace(rules, dice=dice, dice_left=left[first:] + left[:first])


PART: Final = _DaHuaNotation()


def is_dice(text: str, game: DaHua, seat: int) -> bool:
    """Whether what follows a name is a roll, though "rolls" does not say so."""
    if not DICE.fullmatch(dice := dice_in(text)):
        return False
    written, (size, _) = len(DIE.findall(dice)), game.dice_to_roll(seat)
    if "?" in dice:
        # From somebody whose dice are known, "34???" is a call made in doubt.
        may_roll = not game.cups[seat] or Action.ROLL in game.legal_moves(seat)
        return (may_roll and written == size) or not _reads_as_call(text, game)
    fits = written == size or written >= _TOO_LONG_FOR_A_CALL or dice != text
    return fits and not _reads_as_call(text, game)


def _reads_as_call(text: str, game: DaHua) -> bool:
    """Two digits are always a call. More are one if the table could hold that quantity."""
    with suppress(ShaizhongError):
        call = read_any_length(text)
        most = game.rules.most_quantity(game.players)
        return isinstance(call, Call) and call.quantity <= max(most, 9)
    return False


def shown_starter(players: int, entries: Sequence[Entry]) -> int | None:
    """Whoever calls first, unless every cup is known: such a round must follow the rules."""
    known: dict[int, bool] = {}
    for entry in entries:
        if entry.move is Action.ROLL:
            known[entry.seat] = bool(entry.dice)
        elif entry.move not in SHAKES:
            is_first_call = isinstance(entry.move, Call) and not entry.spoken
            return entry.seat if is_first_call and sum(known.values()) < players else None
    return None


def rolls_left_out(game: DaHua) -> list[Entry]:
    """The rolls that a move shows to have been made, though they have no line."""
    return [Entry(at, Action.ROLL, UNSEEN) for at, cup in enumerate(game.cups) if cup is None]


def missing_outcome(game: DaHua) -> IllegalMove:
    """The refusal of a line that comes where the round's outcome should."""
    if (duels := len(game.calling.standing)) > 1:
        return IllegalMove("outcomes_missing", duels=duels)
    return IllegalMove("exact_needs_count" if game.calling.ending is EXACT else "outcome_missing")


def with_outcome(last: Entry, game: DaHua) -> Entry:
    """A round's last entry, with as much of the result as its dice do not give."""
    is_told = lifts_cups(game.calling.ending) and not all(game.cups)
    duels = game.result.duels if game.result and is_told else ()
    told = [(duel.count, duel.loser if duel.count is None else None) for duel in duels]
    (count, loser), *earlier = told or [(None, None)]
    return replace(last, count=count, loser=loser, earlier=tuple(earlier))


def _reports(entry: Entry) -> list[Report]:
    if entry.count is None and entry.loser is None and not entry.earlier:
        return []
    told = enumerate([(entry.count, entry.loser), *entry.earlier])
    return [Report(duel, *each) for duel, each in told if each != (None, None)]


def with_dice_kept(game: DaHua, players: Sequence[str]) -> DaHua:
    """The round once every player has kept their dice, which a record leaves unsaid."""
    if game.over:
        return game
    if missing := [name for name, cup in zip(players, game.cups, strict=True) if cup is None]:
        raise IllegalMove("rolls_missing", players=missing)
    for seat in game.view(None).shaking:
        game = game.apply(seat, Action.KEEP)
    return game
