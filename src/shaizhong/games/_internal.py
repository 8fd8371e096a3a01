"""What the other packages may use besides the public names. No release promises any of it."""

from shaizhong.games._bowl import BowlGame, Kind, Name, Outcome, Throw
from shaizhong.games._interface import (
    MAX_PLAYERS,
    MIN_PLAYERS,
    ORDER,
    UNSEEN,
    Step,
    check_players,
    check_seat,
    checked_dice,
    hidden_rolls,
    part_in,
)
from shaizhong.games._moves import SHAKES, NamedMove, as_call, lifts_cups, reversal_of, written_move
from shaizhong.games._registry import GAME_TYPES, AnyRules, game_type, game_type_of
from shaizhong.games.dahua._calling import lowest_after, lowest_legal, lowest_of_each
from shaizhong.games.dahua._ladder import REVERSE_BY
from shaizhong.games.dahua._match import match_after
from shaizhong.games.dahua._round import straights_shown
from shaizhong.games.dahua._rules import NEEDS, Need
from shaizhong.games.dahua._unseen import Report, after_step, awaits_outcome, reported
from shaizhong.games.honghei import Lift
