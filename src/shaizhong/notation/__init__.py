"""Calls as people say them, and records of play."""

from shaizhong.notation._moves import read_move, say
from shaizhong.notation._reader import read_record, replay
from shaizhong.notation._record import Entry, Record, Round
from shaizhong.notation._refereeing import Replay, play
from shaizhong.notation._writer import write_record

__all__ = [
    "Entry",
    "Record",
    "Replay",
    "Round",
    "play",
    "read_move",
    "read_record",
    "replay",
    "say",
    "write_record",
]
