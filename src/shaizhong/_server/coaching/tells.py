"""Jobs for tells: of a table's finished rounds as the asker saw them, or of a pasted record."""

import dataclasses
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, partial
from hashlib import sha256
from typing import Final, NamedTuple

from cachetools import LRUCache, cached
from msgspec import Struct
from msgspec.structs import replace

from shaizhong._server.coaching.players import state_of
from shaizhong._server.side import database, give_way
from shaizhong._server.wire import write
from shaizhong._store import Logs, load_history
from shaizhong._table import History, Table, evening_starts, read_events, record_for
from shaizhong.coach import Habits
from shaizhong.coach._internal import PlayedRound, Spot, Tell, habits_of, spots_in, tells_in
from shaizhong.notation import Round, replay

_MOST_ROUNDS: Final = 300


class HabitsView(Struct, frozen=True):
    #: An id at a table, and a name in a pasted record.
    player: int | str
    rounds: int
    #: Their evenings, costs and mending are filled in for the asker's own habits alone.
    tells: list[Tell]
    too_few_moves: bool
    too_few_dice: bool


class TellsView(Struct, frozen=True):
    #: The asker comes first.
    players: list[HabitsView]
    #: The first round looked at, if earlier ones were left out.
    since: int | None


class SeenRound(NamedTuple):
    #: From 0, among the evenings that were read.
    evening: int
    #: Its players go by their ids, which a change of name leaves alone.
    round: Round
    ordinal: int | None


def of_table(table: Table, token_hash: str | None) -> str:
    end, holder = table.first_unfinished, table.holder(token_hash)
    numbers, asker = range(max(1, end - _MOST_ROUNDS), end), holder.id if holder else None
    rounds = _seen_rounds(database(), table, token_hash, numbers)
    for seen in rounds:
        give_way()
        for spot in _spots(table.code, seen.round).get(asker, ()):
            _ = spot.cost  # the slow part, which each spot keeps
    since = rounds[0].ordinal if rounds and numbers.start > 1 else None
    return write(TellsView(_players(table, rounds, asker), since))


def of_pasted(text: bytes, most_moves: int) -> str:
    find_spots = partial(_pasted_spots, sha256(text).digest())
    players = tells_in([_replayed(text)], most_moves=most_moves, find_spots=find_spots)
    return write(TellsView([_habits_view(*each, own=False) for each in players.items()], None))


_replayed = lru_cache(maxsize=16)(replay)


@lru_cache(maxsize=10_000)
def _pasted_spots(_digest: bytes, round_: Round, seat: int, guess_unseen: bool) -> Sequence[Spot]:
    """The record's digest is in the key, so that nobody can tell what another has pasted."""
    give_way()
    return spots_in(round_, seat, guess_unseen)


@cached(LRUCache(16), key=lambda _, *arguments: state_of(*arguments))
def _seen_rounds(
    logs: Logs, table: Table, token_hash: str | None, numbers: range
) -> list[SeenRound]:
    if not numbers:
        return []
    stored = load_history(logs, table.code, numbers).rounds
    rounds = [r for r in stored if r.number in numbers and r.verdict and not r.void]
    seen = record_for(History(table, rounds), token_hash).rounds

    checkpoint = logs.checkpoint(table.code, last_round=numbers.start)
    seq = checkpoint.seq if checkpoint else 0
    starts = evening_starts(read_events(logs.entries(table.code, seq), seq))
    evenings = [bisect_right(starts, round_.number) for round_ in rounds]
    # An evening with no Da Hua in it is not counted.
    places = {evening: place for place, evening in enumerate(dict.fromkeys(evenings))}
    return [
        SeenRound(
            places[evening],
            replace(as_seen, players=tuple(map(str, round_.players))),
            round_.ordinal,
        )
        for evening, round_, as_seen in zip(evenings, rounds, seen, strict=True)
    ]


def _players(table: Table, rounds: Sequence[SeenRound], asker: int | None) -> list[HabitsView]:
    """The asker, then those who are still seated."""
    played = defaultdict(list)
    for evening, round_, _ in rounds:
        for player, spots in _spots(table.code, round_).items():
            played[player].append(PlayedRound(evening, spots))
    wanted = dict.fromkeys([asker, *(player.id for player in table.seated)])
    views = []
    for player in (each for each in wanted if each is not None and each in played):
        own = player == asker
        habits = habits_of(played[player], rounds[-1].evening + 1, own=own)
        views.append(_habits_view(player, habits, own=own))
    return views


def _habits_view(player: int | str, habits: Habits, *, own: bool) -> HabitsView:
    tells = [tell if own else dataclasses.replace(tell, evenings=()) for tell in habits.tells]
    return HabitsView(player, habits.rounds, tells, habits.too_few_moves, habits.too_few_dice)


# The code is part of each key, so that no table can tell what another has asked.
@lru_cache(maxsize=3000)
def _spots(code: str, round_: Round) -> dict[int | None, tuple[Spot, ...]]:
    return {int(player): spots_in(round_, seat) for seat, player in enumerate(round_.players)}
