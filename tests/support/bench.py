"""A table without a server. People go by their names, which also stand for their tokens."""

from random import Random

import msgspec

from shaizhong._settings import Settings
from shaizhong._table import (
    Command,
    NewTable,
    Position,
    Sockets,
    Table,
    Transaction,
    bot_turn,
    create_table,
    decide,
    fold_history,
    note_presence,
    play_bots,
    record_text,
    table_view,
    think,
    your_view,
)
from shaizhong.bots import get_bot
from shaizhong.dice import read_dice, roll

CODE = "K7M2QX"


class Bench:
    def __init__(self, people="AB", *, seed=0, limits=None, **request):
        self.settings = Settings(**limits or {})
        self.position = Position(Table(CODE))
        self.entries = []
        self.now = 1_000_000
        self.rng = Random(seed)
        self._loaded = []
        host, *others = people
        wanted = msgspec.convert({"name": host, **request}, NewTable)
        self.transact(lambda tx: create_table(tx, host, wanted))
        for name in others:
            self.send(name, "join", name=name)

    @property
    def table(self):
        return self.position.table

    @property
    def view(self):
        return as_sent(table_view(self.position, self.settings))

    @property
    def round(self):
        return self.view["round"]

    def you(self, who):
        return as_sent(your_view(self.position, who))

    def id(self, name):
        return next(player.id for player in self.table.players.values() if player.name == name)

    def tally(self, game="dahua"):
        rows = self.table.tally.get(game, {})
        return {self.table.players[p].name: (row.won, row.lost) for p, row in rows.items()}

    def transact(self, decide):
        tx = Transaction(self.position, self.now, self.settings, self._roll, self.rng)
        decide(tx)
        self.entries.append(tx.row())
        self.position = tx.position

    def send(self, who, kind, /, **fields):
        """The round and the step are the current ones unless they are given."""
        round_ = self.table.round
        here = {"round": self.table.round_number, "step": round_.step if round_ else 0}
        message = {"type": kind, "id": "x"} | here | fields
        command = msgspec.convert(message, Command)
        self.transact(lambda tx: decide(tx, who, command))

    def connect(self, *people, closed_at=None, running=None):
        """These people have a socket now, and nobody else does."""
        sockets = Sockets("one", set(people), closed_at or {}, running)
        self.transact(lambda tx: note_presence(tx, sockets))

    def grant(self, claimant, player):
        self.send(claimant, "claim", player=player)
        host = self.table.players[self.table.host].token_hash
        self.send(host, "answer_claim", claim=self.you(claimant)["own_claim"], grant=True)

    def load(self, *rolls):
        self._loaded += map(read_dice, rolls)

    def start(self, *rolls):
        self.load(*rolls)
        host = self.table.players[self.table.host].token_hash
        self.send(host, "start", round=self.table.round_number + 1)

    def play(self, *moves):
        """Moves such as ``"A 3x4"``."""
        for move in moves:
            who, written = move.split(" ", 1)
            self.send(who, "move", move=written)

    def let_bots_move(self):
        """Returns whether any did."""
        if (turn := bot_turn(self.position, 1)) is None:
            return False
        moves = think(self.position, turn, lambda _, b, v: get_bot(b).choose(v, self.rng))
        self.now = max(self.now, turn.due)
        self.transact(lambda tx: play_bots(tx, turn, moves))
        return bool(moves)

    def reread(self):
        return Position(Table(CODE)).after(self.entries)

    def history(self):
        return fold_history(Position(Table(CODE)), self.entries)

    def record(self, reader=None):
        return record_text(self.history(), reader)

    def _roll(self, count, sides):
        return self._loaded.pop(0) if self._loaded else roll(count, self.rng, sides)


def as_sent(view):
    return msgspec.json.decode(msgspec.json.encode(view))
