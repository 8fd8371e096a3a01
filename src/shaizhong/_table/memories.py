"""What a table's bots remember: its rounds of Da Hua that count, as each seat saw them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from shaizhong._table.state import RoundState, Table
from shaizhong.bots import Memory
from shaizhong.notation import Round
from shaizhong.notation._internal import as_seen


class PastRound(NamedTuple):
    number: int
    #: It holds every cup. Players go by their ids, which a change of name leaves alone.
    round: Round


def remembered(rounds: Iterable[RoundState]) -> tuple[PastRound, ...]:
    """Those of these rounds that a bot may learn from."""
    return tuple(
        PastRound(r.number, Round(r.rules, _names(r), r.entries(), _starter(r)))
        for r in rounds
        if r.verdict and not r.void
    )


def settled_numbers(table: Table) -> range:
    """The rounds that can no longer be voided. The table itself holds the later ones."""
    return range(1, table.round_number - 1)


class Memories:
    """Makes each seat's ``Memory`` from its last, so that a bot learns a round only once.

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


def _starter(round_: RoundState) -> int:
    return round_.players.index(round_.start.starter)
