"""A table's past rounds: by evening, as a record for people, and as a memory for its bots."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from shaizhong import notation
from shaizhong._table.events import Event, NightEnded, Started
from shaizhong._table.reducer import evolve
from shaizhong._table.state import LONGEST_BREAK_MS, RoundState, SeatChange, Table
from shaizhong._table.transaction import Refused
from shaizhong.bots import Memory
from shaizhong.notation import Round
from shaizhong.notation._internal import as_seen, write_commented


class History(NamedTuple):
    #: As it stood after the last event.
    table: Table
    rounds: list[RoundState]


def fold_history(table: Table, events: Iterable[tuple[int, Event]]) -> History:
    """Every round that ``table`` still holds or that these events add, oldest first."""
    rounds = []
    for at, event in events:
        # A round is final once two more have started: until then it can be voided.
        if isinstance(event, Started) and table.previous:
            rounds.append(table.previous)
        table = evolve(table, event, at)
    return History(table, rounds + [round_ for round_ in (table.previous, table.round) if round_])


def evening_starts(events: Iterable[tuple[int, Event]]) -> list[int]:
    """The numbers of the rounds that came after the end of an evening, or after a long break."""
    starts, started_at, ended = [], None, False
    for at, event in events:
        if isinstance(event, NightEnded):
            ended = True
        elif isinstance(event, Started):
            if ended or (started_at is not None and at - started_at > LONGEST_BREAK_MS):
                starts.append(event.number)
            started_at, ended = at, False
    return starts


def record_for(past: History, token_hash: str | None) -> notation.Record:
    """The record as this token's holder may see it: other dice only where they were shown."""
    table, reader = past.table, past.table.holder(token_hash)
    return notation.Record(
        tuple(
            _as_seen(table, round_, reader.id if reader and reader.held(round_) else None)
            for round_ in past.rounds
        )
    )


def record_text(past: History, token_hash: str | None) -> str:
    if not past.rounds:
        raise Refused("nothing_played")
    table = past.table
    comments = [[_told(table, moved, r.ordinal) for moved in r.seat_changes] for r in past.rounds]
    comments[-1] += [_told(table, moved, table.last_ordinal + 1) for moved in table.seat_changes]
    return write_commented(record_for(past, token_hash), comments)


def _told(table: Table, moved: SeatChange, ordinal: int | None) -> str:
    name, when = table.players[moved.player].name, "during" if moved.in_play else "before"
    played = f"round {ordinal}" if ordinal else "a game"
    told = f"{name}'s seat moved to another browser {when} {played}"
    return told + ", which made it void" * moved.voided


def _as_seen(table: Table, round_: RoundState, reader: int | None) -> notation.Round:
    names = tuple(table.players[player].name for player in round_.players)
    entries = round_.seen_by(reader).entries()
    return notation.Round(round_.rules, names, entries, round_.starter_seat, round_.void)


class PastRound(NamedTuple):
    number: int
    #: It holds every cup. Players go by their ids, which a change of name leaves alone.
    round: Round


def remembered(rounds: Iterable[RoundState]) -> tuple[PastRound, ...]:
    """Those of these rounds that a bot may learn from."""
    return tuple(
        PastRound(r.number, Round(r.rules, _names(r), r.entries(), r.starter_seat))
        for r in rounds
        if r.verdict and not r.void
    )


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

    def of(self, table: Table, player: int, settled: Sequence[PastRound]) -> Memory:
        """The memory for this player's seat in the round in play."""
        assert table.round is not None
        players = _names(table.round)
        past = (*settled, *remembered([table.previous] if table.previous else []))
        numbers = tuple(number for number, _ in past)
        # A stand-in's moves could tell of its owner's hidden dice, so it has only a watcher's past.
        reader = str(player) if table.players[player].bot else None
        usable = (k for k in self._kept.get(reader, ()) if k.numbers == numbers[: len(k.numbers)])
        last = next(usable, _Kept((), Memory(players)))
        if (last.numbers, last.memory.players) == (numbers, players):
            return last.memory
        new = (_seen_by(reader, round_) for _, round_ in past[len(last.numbers) :])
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
