"""What the coach knows of a table's players in one round, whenever it is asked and by whom.

It learns only from cups that lifted. Those are all that anybody has seen of the others, so each
round is learned once for the whole table, and everybody's review of a move is the same.
"""

from typing import Final, TypeAlias

from msgspec.structs import replace

from shaizhong._server.coaching.seen_rounds import as_shown, finished_rounds
from shaizhong._server.side.desk import Desk, Latest
from shaizhong._server.side.scheduler import Steps
from shaizhong._table import RoundState, Table
from shaizhong.bots import Memory
from shaizhong.bots._estimation import PlayerModel, learned_from
from shaizhong.coach._internal import Opponents, as_seen, styles_of_bots
from shaizhong.games import DaHuaView

#: Players are learned from at least this many of the rounds before, and fewer than twice as many.
#: The first of them moves in steps, so that what was learned can be built on.
_ROUNDS_LEARNED: Final = 100
#: A memory may take a megabyte for each player, and a model takes a few kilobytes.
_MEMORIES_KEPT: Final = 128
_MODELS_KEPT: Final = 2500

#: The numbers of the rounds that were learned. A round that is voided drops out of them.
_Numbers: TypeAlias = tuple[int, ...]
#: By the players' ids, which a change of name leaves alone.
_Models: TypeAlias = dict[str, PlayerModel]


class _Learned:
    """By table: the memory to build on, and the models after each round, for reviews."""

    def __init__(self) -> None:
        self.memories = Latest[str, tuple[_Numbers, Memory]](_MEMORIES_KEPT)
        self.models = Latest[tuple[str, _Numbers], _Models](_MODELS_KEPT)


def opponents_in(desk: Desk, table: Table, round_: RoundState, view: DaHuaView) -> Steps[Opponents]:
    """A bot asks for no hints, so nobody is learned for the sake of its moves."""
    seated = [table.players[player] for player in round_.players]
    bots, models = [each.bot for each in seated], {}
    if not bots[view.seat or 0] and len(styles_of_bots(view, bots)) < view.players - 1:
        by_id = yield from _models_before(desk, table, round_.number)
        models = {each.name: by_id[str(each.id)] for each in seated if str(each.id) in by_id}
    return as_seen(view, [each.name for each in seated], models, bots)


def _models_before(desk: Desk, table: Table, number: int) -> Steps[_Models]:
    first = 1 + ((number - 1) // _ROUNDS_LEARNED - 1) * _ROUNDS_LEARNED
    rounds = [r for r in (yield from finished_rounds(desk, table, first, number)) if not r.void]
    learned, code, wanted = desk.kept(_Learned), table.code, tuple(r.number for r in rounds)
    done: _Numbers = ()
    memory = Memory(())
    while wanted and (code, wanted) not in learned.models:
        # Another of the table's questions may have got further, even between two steps.
        ahead, kept = learned.memories.get(code) or (done, memory)
        if len(ahead) > len(done) and ahead == wanted[:-1][: len(ahead)]:
            done, memory = ahead, kept
        round_ = rounds[len(done)]
        shown = replace(as_shown(table, round_), players=tuple(map(str, round_.players)))
        done, memory = (*done, round_.number), memory.after(shown)
        learned.models.put((code, done), learned_from(memory))
        learned.memories.put(code, (done, memory))
        if done != wanted:
            yield None
    return learned.models.get((code, wanted)) or {}
