"""A table's finished rounds, and what the coach has learned from them about its players.

It learns only from cups that lifted. Those are all that anybody has seen of the others, so each
round is learned once for the whole table, and everybody's review of a move is the same.
"""

from typing import Final, TypeAlias

from cachetools import LRUCache
from msgspec.structs import replace

from shaizhong._server.side import database, give_way
from shaizhong._store import load_history
from shaizhong._table import RoundState, Table, as_shown
from shaizhong.bots import Memory
from shaizhong.bots._estimation import PlayerModel, learned_from
from shaizhong.coach._internal import Opponents, as_seen, styles_of_bots
from shaizhong.games import DaHua, DaHuaView
from shaizhong.notation import Round

#: Players are learned from at least this many of the rounds before, and fewer than twice as many.
#: The first of those rounds moves forward in steps, so that what was learned can be built on.
_ROUNDS_LEARNED: Final = 100

#: The numbers of the rounds that were learned. A round that is voided drops out of them.
_Numbers: TypeAlias = tuple[int, ...]
#: By the players' ids, which a change of name leaves alone.
_Models: TypeAlias = dict[str, PlayerModel]

# Every key has the table's code, so that no table can tell what another has asked.
#: By number, the rounds that can no longer be voided.
_settled = LRUCache[tuple[str, int], RoundState](5000)
#: By the first round learned, the memory to build on. It may take a megabyte for each player.
_memories = LRUCache[tuple[str, int], tuple[_Numbers, Memory]](128)
#: The models after each round, for reviews. Each takes a few kilobytes.
_models = LRUCache[tuple[str, _Numbers], _Models](2500)


def state_of(table: Table, *arguments: object) -> tuple[object, ...]:
    """A cache's key for a function of a table, which holds until anything at the table changes."""
    return repr(table), *arguments


def finished_rounds(table: Table, first: int, stop: int) -> list[RoundState]:
    """Those of Da Hua. They hold every cup, so the coach gets them only through ``as_shown``."""
    code, numbers = table.code, range(max(1, first), stop)
    found = {n: round_ for n in numbers if (round_ := _settled.get((code, n)))}
    found |= {round_.number: round_ for round_ in (table.previous, table.round) if round_}
    if missing := [number for number in numbers if number not in found]:
        unread = range(missing[0], missing[-1] + 1)
        for round_ in load_history(database(), code, unread).rounds:
            if round_.number in unread:
                found[round_.number] = _settled[code, round_.number] = round_
    wanted = (found[number] for number in numbers if number in found)
    return [r for r in wanted if r.end and r.ordinal and r.start.game == DaHua.name]


def shown_by_ids(table: Table, round_: RoundState, token_hash: str | None = None) -> Round:
    """``as_shown``, with the players' ids for their names, since a name may change."""
    return replace(as_shown(table, round_, token_hash), players=tuple(map(str, round_.players)))


def opponents_in(table: Table, round_: RoundState, view: DaHuaView) -> Opponents:
    """What the view's seat knew of the others in that round. Nothing is learned for a bot."""
    seated = [table.players[player] for player in round_.players]
    bots, models = [each.bot for each in seated], {}
    if not bots[view.seat or 0] and len(styles_of_bots(view, bots)) < view.players - 1:
        by_id = _models_before(table, round_.number)
        models = {each.name: by_id[str(each.id)] for each in seated if str(each.id) in by_id}
    return as_seen(view, [each.name for each in seated], models, bots)


def _models_before(table: Table, number: int) -> _Models:
    first = max(1, 1 + ((number - 1) // _ROUNDS_LEARNED - 1) * _ROUNDS_LEARNED)
    rounds = [round_ for round_ in finished_rounds(table, first, number) if not round_.void]
    code, wanted = table.code, tuple(round_.number for round_ in rounds)
    if wanted and (code, wanted) not in _models:
        done, memory = _memories.get((code, first), ((), Memory(())))
        if done != wanted[:-1][: len(done)]:
            done, memory = (), Memory(())
        for round_ in rounds[len(done) :]:
            give_way()
            done, memory = (*done, round_.number), memory.after(shown_by_ids(table, round_))
            _models[code, done] = learned_from(memory)
            _memories[code, first] = done, memory
    return _models.get((code, wanted), {})
