"""Jobs for tells: of a table's finished rounds as the asker saw them, or of a pasted record."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache, partial
from hashlib import sha256
from itertools import accumulate, groupby
from typing import Final

from cachetools import LRUCache, cached
from msgspec import Struct

from shaizhong._server.coaching.players import shown_by_ids, state_of
from shaizhong._server.side import database, give_way
from shaizhong._server.wire import write
from shaizhong._store import load_history
from shaizhong._table import Table
from shaizhong.coach import Habits
from shaizhong.coach._internal import Spot, habits_in, players_in, rounds_that_count, spots_in
from shaizhong.games import Call
from shaizhong.notation import Round, replay

_MOST_ROUNDS: Final = 300


class TellsView(Struct, frozen=True):
    #: Each goes by an id at a table, where the asker comes first, and by name in a pasted record.
    players: list[tuple[int | str, Habits]]
    #: The first round looked at, if earlier ones were left out.
    since: int | None


def of_table(table: Table, token_hash: str | None) -> str:
    """Of the asker, and then of those who are still seated."""

    def find_spots(round_: Round, seat: int, guess_unseen: bool) -> Sequence[Spot]:
        spots = _spots(table.code, round_, seat, guess_unseen)
        for spot in spots if round_.players[seat] == asker else ():
            give_way()
            _ = spot.cost  # the slow part, which each spot keeps
        return spots

    evenings, since = _evenings(table, token_hash)
    holder = table.holder(token_hash)
    asker = str(holder.id) if holder else None
    ids = dict.fromkeys(str(player.id) for player in (holder, *table.seated) if player)
    found = habits_in(evenings, ids, asker, find_spots=find_spots)
    return write(TellsView([(int(id_), each) for id_, each in found.items() if each.rounds], since))


def of_pasted(text: bytes, most_calls: int) -> str:
    """Of the record's latest rounds, up to so many calls."""
    players, rounds = _read(text)
    sizes = [sum(isinstance(entry.move, Call) for entry in round_.entries) for round_ in rounds]
    kept = sum(total <= most_calls for total in accumulate(reversed(sizes)))
    find_spots = partial(_spots, sha256(text).hexdigest())
    found = habits_in([rounds[len(rounds) - kept :]], players, find_spots=find_spots)
    return write(TellsView(list(found.items()), None))


@lru_cache(maxsize=16)
def _read(text: bytes) -> tuple[list[str], list[Round]]:
    replayed = replay(text)
    return players_in(replayed.record.rounds), rounds_that_count(replayed)


@cached(LRUCache(16), key=state_of)
def _evenings(table: Table, token_hash: str | None) -> tuple[list[list[Round]], int | None]:
    """The latest rounds by evening, and the first of them if there were earlier ones."""
    stop = table.first_unfinished
    numbers = range(max(1, stop - _MOST_ROUNDS), stop)
    _, stored, starts = load_history(database(), table.code, numbers)
    rounds = [r for r in stored if r.number in numbers and r.verdict and not r.void]
    evenings = [
        [shown_by_ids(table, round_, token_hash) for round_ in evening]
        for _, evening in groupby(rounds, lambda round_: bisect_right(starts, round_.number))
    ]
    return evenings, rounds[0].ordinal if rounds and numbers.start > 1 else None


@lru_cache(maxsize=20_000)
def _spots(_code: str, round_: Round, seat: int, guess_unseen: bool) -> Sequence[Spot]:
    """A table's code or a record's digest is in the key, so none can tell what another asked."""
    give_way()
    return spots_in(round_, seat, guess_unseen)
