"""What the other packages may use besides the public names. No release promises any of it."""

from shaizhong.bots._arena import Standing
from shaizhong.bots._card import CARD_SIZES, card_for, card_measurements
from shaizhong.bots._games import default_move, good_move, is_awaited, odds_for
from shaizhong.bots._memory import Players, WithMemory, has_memory
from shaizhong.bots._roster import master_exploitability
from shaizhong.bots._simulation import asking_order, next_move, play_out
