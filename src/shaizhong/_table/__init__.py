"""A table: seats, host and clock. Commands become events, and events become views. No I/O."""

from shaizhong._table.automatic import BotTurn, alarm, bot_turn, play_bots, play_clock, think
from shaizhong._table.commands import Command, NewTable, create_table, decide
from shaizhong._table.events import Row, Verdict
from shaizhong._table.games import GameName, RoundView, part_for
from shaizhong._table.games.bowl import WorthView
from shaizhong._table.games.dahua import verdict_of
from shaizhong._table.history import (
    History,
    Memories,
    as_shown,
    fold_history,
    record_text,
    remembered,
    settled_numbers,
)
from shaizhong._table.hosting import AnswerClaim, Claim, Sockets, grant_as_operator, note_presence
from shaizhong._table.playing import void_round
from shaizhong._table.seating import Join, clean_label, new_code, read_code
from shaizhong._table.state import RoundState, Table, read_checkpoint
from shaizhong._table.transaction import CommandId, Position, Refused, Roller, Transaction
from shaizhong._table.views import TableView, YouView, round_view, table_view, your_view
