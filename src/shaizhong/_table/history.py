"""A table's past rounds: by evening, as a record for people, and as a memory for its bots."""

from collections.abc import Iterable
from typing import NamedTuple

from shaizhong._table.events import Row, Started, read_events
from shaizhong._table.reducer import evolve
from shaizhong._table.state import RoundState, SeatChange, Table
from shaizhong._table.transaction import Position, Refused
from shaizhong.bots import Memory
from shaizhong.notation import Record, Round
from shaizhong.notation._internal import as_seen, write_commented


class History(NamedTuple):
    #: As it stood after the last event.
    table: Table
    rounds: list[RoundState]
    #: The first round of each evening, in order.
    evening_starts: list[int]


def fold_history(start: Position, rows: Iterable[Row]) -> History:
    """Every round that ``start`` still holds or that these rows add, oldest first."""
    table, rounds, starts = start.table, [], set()
    for at, event in read_events(rows, start.seq):
        # A round is final once two more have started: until then it can be voided.
        if isinstance(event, Started) and table.previous:
            rounds.append(table.previous)
        table = evolve(table, event, at)
        starts.add(table.evening.first_round)
    rounds += [round_ for round_ in (table.previous, table.round) if round_]
    return History(table, rounds, sorted(starts))


def as_shown(table: Table, round_: RoundState, token_hash: str | None = None) -> Round:
    """With only the dice that this token's holder saw, or without a token that everybody did."""
    reader = table.holder(token_hash)
    seen = round_.seen_by(reader.id if reader and reader.held(round_) else None)
    names = tuple(table.players[player].name for player in round_.players)
    return Round(round_.rules, names, seen.entries(), round_.starter_seat, round_.void)


def record_text(past: History, token_hash: str | None) -> str:
    table, rounds, _ = past
    if not rounds:
        raise Refused("nothing_played")
    record = Record(tuple(as_shown(table, round_, token_hash) for round_ in rounds))
    comments = [[_told(table, moved, r.ordinal) for moved in r.seat_changes] for r in rounds]
    comments[-1] += [_told(table, moved, table.last_ordinal + 1) for moved in table.seat_changes]
    return write_commented(record, comments)


def _told(table: Table, moved: SeatChange, ordinal: int | None) -> str:
    name, when = table.players[moved.player].name, "during" if moved.in_play else "before"
    played = f"round {ordinal}" if ordinal else "a game"
    told = f"{name}'s seat moved to another browser {when} {played}"
    return told + ", which made it void" * moved.voided


def remembered(rounds: Iterable[RoundState]) -> dict[int, Round]:
    """By number, those of these rounds that a bot may learn from.

    They hold every cup. Players go by their ids, which a change of name leaves alone.
    """
    counted = (round_ for round_ in rounds if round_.verdict and not round_.void)
    return {r.number: Round(r.rules, _names(r), r.entries(), r.starter_seat) for r in counted}


def settled_numbers(table: Table) -> range:
    """The rounds that can no longer be voided. The table itself holds the later ones."""
    return range(1, table.round_number - 1)


class Memories:
    """Builds each seat's ``Memory`` on its previous one, so that a bot learns a round only once.

    What it keeps only saves time, so threads may share it.
    """

    def __init__(self) -> None:
        #: By reader: its latest memory and the one before, to go back to if a round is voided.
        self._kept: dict[str | None, tuple[_Kept, ...]] = {}

    def of(self, table: Table, player: int, settled: dict[int, Round]) -> Memory:
        """The memory for this player's seat in the round in play."""
        assert table.round is not None
        players = _names(table.round)
        past = settled | remembered([table.previous] if table.previous else [])
        numbers = tuple(past)
        # A stand-in's moves could tell of its owner's hidden dice, so it has only a watcher's past.
        reader = str(player) if table.players[player].bot else None
        usable = (k for k in self._kept.get(reader, ()) if k.numbers == numbers[: len(k.numbers)])
        last = next(usable, _Kept((), Memory(players)))
        if (last.numbers, last.memory.players) == (numbers, players):
            return last.memory
        new = (_seen_by(reader, past[number]) for number in numbers[len(last.numbers) :])
        memory = last.memory.after(*new, players=players)
        self._kept[reader] = _Kept(numbers, memory), last
        return memory


class _Kept(NamedTuple):
    numbers: tuple[int, ...]
    memory: Memory


def _seen_by(reader: str | None, round_: Round) -> Round:
    return as_seen(round_, round_.players.index(reader) if reader in round_.players else None)


def _names(round_: RoundState) -> tuple[str, ...]:
    return tuple(map(str, round_.players))
