"""What the other packages may use besides the public names. No release promises any of it."""

from shaizhong.bots._blind import blind_move
from shaizhong.bots._roster import master_exploitability
from shaizhong.bots._simulation import next_move, play_out
from shaizhong.bots._turn import is_awaited

__all__ = ["blind_move", "is_awaited", "master_exploitability", "next_move", "play_out"]
