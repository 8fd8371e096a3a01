"""Da Hua in a record."""

import dataclasses
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Final

from msgspec.structs import replace

from shaizhong.dice import Dice, read_dice
from shaizhong.errors import IllegalMove, ShaizhongError
from shaizhong.games import UNSEEN, Action, Call, DaHua, DaHuaRules, Move
from shaizhong.games._internal import SHAKES, AnyRules, awaits_outcome, opened, reported, shaken
from shaizhong.notation._games import NotationPart
from shaizhong.notation._move_formatter import is_fei
from shaizhong.notation._move_parser import read_any_length
from shaizhong.notation._outcomes import Outcome, read_verdict
from shaizhong.notation._record import Entry, Round

_DIE: Final = re.compile("[1-6⚀-⚅一二三四五六幺?]")
_DICE: Final = re.compile(rf"(?:{_DIE.pattern}|[\s,、./()\[\]。\-\ufe0e\ufe0f])+")
#: No call is written with this many digits.
_TOO_LONG_FOR_A_CALL: Final = 4
_FROM_MEMORY_FORMAT: Final = 2


class _DaHuaNotation(NotationPart[DaHua]):
    from_memory = True

    def read_move(self, text: str, game: DaHua) -> Move:
        return read_any_length(text, game.calling)

    def has_move_words(self, text: str) -> bool:
        return super().has_move_words(text) or bool(_DICE.fullmatch(text) or read_verdict(text, 0))

    def is_dice(self, text: str, game: DaHua, seat: int) -> bool:
        if not _DICE.fullmatch(text):
            return False
        written, (size, _) = len(_DIE.findall(text)), game.dice_to_roll(seat)
        if "?" in text:
            # From somebody whose dice are known, "34???" is a call made in doubt.
            may_roll = game.over or not game.cups[seat] or Action.ROLL in game.legal_moves(seat)
            return (may_roll and written == size) or not _reads_as_call(text, game)
        fits = written == size or written >= _TOO_LONG_FOR_A_CALL
        return fits and not _reads_as_call(text, game)

    def read_roll(self, text: str, game: DaHua, seat: int) -> tuple[Dice, Dice]:
        if "?" not in text or not re.search(r"[^?\s,、]", text):
            return super().read_roll(text, game, seat)
        shown = text.replace("?", " ")
        known = read_dice(shown) if _DIE.search(shown) or not _DICE.fullmatch(text) else ()
        given, (size, _) = len(known) + text.count("?"), game.dice_to_roll(seat)
        if given != size:
            raise IllegalMove("dice_count", count=size, given=given)
        return UNSEEN, known

    def write_move(self, move: Move, before: Move | None) -> str:
        flies = isinstance(move, Call) and isinstance(before, Call) and is_fei(move, before)
        return f"{move}{' fei' * flies}"

    def check_line(self, game: DaHua, *, rolls: bool) -> None:
        if rolls and game.history:
            raise IllegalMove("rolls_in_round")

    def may_begin(self, game: DaHua, entry: Entry) -> bool:
        return isinstance(entry.move, Call)

    def rolls_left_out(self, game: DaHua) -> Sequence[Entry]:
        if game.history:
            return ()
        return [Entry(at, Action.ROLL, UNSEEN) for at, cup in enumerate(game.cups) if cup is None]

    def has_unseen_dice(self, game: DaHua) -> bool:
        return not all(game.cups)

    def awaits_outcome(self, game: DaHua) -> bool:
        return awaits_outcome(game)

    def with_outcome(
        self, game: DaHua, last: Entry, outcome: Outcome, players: Sequence[str]
    ) -> tuple[DaHua, Entry]:
        loser = outcome.loser
        if outcome.winner is not None and (game.over or game.calling.over):
            duel = {game.calling.caller, game.calling.challenger}
            if outcome.winner not in duel:
                raise IllegalMove("not_in_the_duel", player=players[outcome.winner])
            [loser] = duel - {outcome.winner}
        game = _reported(game, outcome.count, loser, players)
        result = game.result
        assert result is not None
        if outcome.stake not in (None, result.stake):
            raise IllegalMove("other_stake", given=outcome.stake, stake=result.stake)
        if result.ending != "open" or all(game.cups):
            return game, last
        loser = result.loser if result.count is None else None
        return game, replace(last, count=result.count, loser=loser)

    def record_format(self, round_: Round) -> int:
        entries = round_.entries
        cups = {entry.seat: entry.dice for entry in entries if entry.move is Action.ROLL}
        uncounted = any(entry.move is Action.OPEN for entry in entries) and not all(cups.values())
        if uncounted or any(e.known or (e.count, e.loser) != (None, None) for e in entries):
            return _FROM_MEMORY_FORMAT
        return super().record_format(round_)

    def applied(self, game: DaHua, entry: Entry, players: Sequence[str]) -> DaHua:
        if entry.move is Action.ROLL:
            return shaken(game, entry.seat, entry.dice, entry.known)
        seat, move = entry.seat, entry.move
        game = opened(game, seat) if move is Action.OPEN else game.apply(seat, move)
        if entry.count is None and entry.loser is None:
            return game
        return _reported(game, entry.count, entry.loser, players)

    def prepared(self, game: DaHua, entry: Entry, players: Sequence[str]) -> DaHua:
        return game if game.history or entry.move in SHAKES else with_dice_kept(game, players)

    def cup_size(self, round_: Round, at: int) -> int:
        assert isinstance(round_.rules, DaHuaRules)
        dice = round_.rules.dice
        return dice if isinstance(dice, int) else dice[round_.entries[at].seat]

    def turned(self, rules: AnyRules, first: int) -> AnyRules:
        assert isinstance(rules, DaHuaRules)
        if isinstance(rules.dice, int):
            return rules
        return dataclasses.replace(rules, dice=rules.dice[first:] + rules.dice[:first])


PART: Final = _DaHuaNotation()


def _reads_as_call(text: str, game: DaHua) -> bool:
    """Two digits always do. More do if the table could hold so many."""
    with suppress(ShaizhongError):
        call = read_any_length(text)
        most = game.rules._most_quantity(game.players)
        return isinstance(call, Call) and call.quantity <= max(most, 9)
    return False


def _reported(game: DaHua, count: int | None, loser: int | None, players: Sequence[str]) -> DaHua:
    """Refusals speak of players by name."""
    try:
        return reported(game, count, loser)
    except IllegalMove as error:
        if error.code != "cannot_have_lost" or loser is None:
            raise
        if loser not in (game.calling.caller, game.calling.challenger) and game.history:
            raise IllegalMove("not_in_the_duel", player=players[loser]) from None
        raise IllegalMove("did_not_lose", player=players[loser]) from None


def with_dice_kept(game: DaHua, players: Sequence[str]) -> DaHua:
    """Records leave keeping unsaid: the first call shows that everybody has."""
    if game.over:
        return game
    if missing := [name for name, cup in zip(players, game.cups, strict=True) if cup is None]:
        raise IllegalMove("rolls_missing", players=missing)
    for seat in game.view(None).shaking:
        game = game.apply(seat, Action.KEEP)
    return game
