"""A table's finished rounds of Da Hua, for the coach's process."""

from typing import Final

from shaizhong._server.side.desk import Desk, Latest
from shaizhong._server.side.scheduler import Steps
from shaizhong._store import load_history
from shaizhong._table import History, RoundState, Table, record_for
from shaizhong.games import DaHua
from shaizhong.notation import Round

_KEPT: Final = 5000


class _Settled(Latest[tuple[str, int], RoundState]):
    """By table and number, the rounds that can no longer be voided."""

    def __init__(self) -> None:
        super().__init__(_KEPT)


def finished_rounds(desk: Desk, table: Table, first: int, stop: int) -> Steps[list[RoundState]]:
    """They hold every cup, so the coach gets them only through ``as_shown``."""
    settled, code, numbers = desk.kept(_Settled), table.code, range(max(1, first), stop)
    found = {n: round_ for n in numbers if (round_ := settled.get((code, n)))}
    found |= {round_.number: round_ for round_ in (table.previous, table.round) if round_}
    if missing := [number for number in numbers if number not in found]:
        unread = range(missing[0], missing[-1] + 1)
        for round_ in (yield from desk.read(load_history, code, unread)).rounds:
            if round_.number in unread:
                found[round_.number] = round_
                settled.put((code, round_.number), round_)
    wanted = (found[number] for number in numbers if number in found)
    return [r for r in wanted if r.end and r.ordinal and r.start.game == DaHua.name]


def as_shown(table: Table, round_: RoundState, token_hash: str | None = None) -> Round:
    """With only the dice that this token's holder saw, or without a token that everybody did."""
    return record_for(History(table, [round_]), token_hash).rounds[0]
