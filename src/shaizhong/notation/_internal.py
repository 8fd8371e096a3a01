"""What the other packages may use besides the public names. No release promises any of it."""

from shaizhong.notation._headers import read_game_name
from shaizhong.notation._lines import (
    LARGEST_RECORD,
    LONGEST_LINE,
    bare,
    read_player_line,
    with_colon,
)
from shaizhong.notation._moves import is_fei, read_move_in
from shaizhong.notation._names import LONGEST_NAME, Seating, check_names, is_longer, name_key
from shaizhong.notation._refereeing import (
    Lineup,
    Replay,
    apply_entry,
    as_seen,
    game_after,
    with_dice_kept,
)
from shaizhong.notation._writer import write_commented
