"""Dice as records have them: ``rolls 13356``, ``had 1 3 3 5 6``, ``手上是⚀⚂⚂⚄⚅``, ``33???``."""

import re
from typing import Final

from shaizhong.dice import Dice, read_dice
from shaizhong.errors import IllegalMove
from shaizhong.games import Action, DaHua, Game
from shaizhong.games._internal import UNSEEN
from shaizhong.notation._moves import quantity_and_face

ROLLS: Final = re.compile(
    r"(?:re-?)?(?:roll(?:s|ed)?|throws|shakes)|重?[摇搖掷擲][出了到]?", re.IGNORECASE
)
_DIE: Final = re.compile("[1-6⚀-⚅一二三四五六幺?]")
DICE: Final = re.compile(rf"(?:{_DIE.pattern}|[\s,、./()\[\]。\-\ufe0e\ufe0f])+")
#: Three or more dice, either all together or all apart. "Player 1 13356" has five.
CUP: Final = re.compile(rf"{_DIE.pattern}{{3,}}|{_DIE.pattern}(?:[\s,、]+{_DIE.pattern}){{2,}}")
#: The words that may stand between a name and its dice, or between the last two dice.
_AROUND_DICE: Final = re.compile(
    rf"^(?:(?:{ROLLS.pattern}|['’]s|dice|hand|cup|mine|ha[dsv]e?|got|held|holds?"
    r"|show(?:ed|s)|threw|shook|were|was|are|is|[骰色]子|[点點][数數]|手[上里裡]|手?牌"
    r"|[拿得][到了着著]?|[的有是系係了])[\s:=]*(?:a\b\s*)?)+|\band\b|[&和]",
    re.IGNORECASE,
)
#: No call is written with this many digits.
_TOO_LONG_FOR_A_CALL: Final = 4


def dice_in(text: str) -> str:
    """The 13356 of "had 13356", "'s dice were 13356" or 手上是13356."""
    return _AROUND_DICE.sub("", text).strip()


def looks_like_a_throw(line: str) -> bool:
    *name, dice = ROLLS.split(line)
    return bool(name) and re.fullmatch(r"(?:[\s:,、]*[1-6⚀-⚅?]){4,6}", dice) is not None


def read_roll(text: str, game: Game, seat: int) -> tuple[Dice, Dice]:
    """A roll's dice, and those that are known of it if it is ``UNSEEN``."""
    text = dice_in(text) if isinstance(game, DaHua) else text
    is_partly_known = isinstance(game, DaHua) and "?" in text and re.search(r"[^?\s,、]", text)
    if not is_partly_known:
        is_unseen = game.has_secrets and re.fullmatch(r"\?[?\s,、]*", text)
        return UNSEEN if is_unseen else read_dice(text), ()
    shown = text.replace("?", " ")
    known = read_dice(shown) if _DIE.search(shown) or not DICE.fullmatch(text) else ()
    given, (size, _) = len(known) + text.count("?"), game.dice_to_roll(seat)
    if given != size:
        raise IllegalMove("dice_count", count=size, given=given)
    return UNSEEN, known


def is_roll(text: str, game: Game, seat: int) -> bool:
    """Whether what follows a name in Da Hua is a roll, though "rolls" does not say so."""
    assert isinstance(game, DaHua)
    if not DICE.fullmatch(dice := dice_in(text)):
        return False
    written, (size, _) = len(_DIE.findall(dice)), game.dice_to_roll(seat)
    if "?" in dice:
        # From somebody whose dice are known, "34???" is a call made in doubt.
        may_roll = not game.cups[seat] or Action.ROLL in game.legal_moves(seat)
        return (may_roll and written == size) or not _reads_as_call(text, game)
    fits = written == size or written >= _TOO_LONG_FOR_A_CALL or dice != text
    return fits and not _reads_as_call(text, game)


def _reads_as_call(text: str, game: DaHua) -> bool:
    """Two digits are always a call. More are one if the table could hold that quantity."""
    call = quantity_and_face(text)
    return call is not None and call[0] <= max(game.rules.most_quantity(game.players), 9)
