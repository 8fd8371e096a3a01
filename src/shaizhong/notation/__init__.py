"""Calls as people say them, and records of play."""

from shaizhong.notation._moves import read_move, say
from shaizhong.notation._reader import replay
from shaizhong.notation._record import Entry, Record, Round
from shaizhong.notation._refereeing import play
from shaizhong.notation._writer import write_record

__all__ = ["Entry", "Record", "Round", "play", "read_move", "replay", "say", "write_record"]
