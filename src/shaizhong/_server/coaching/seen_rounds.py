"""A table's finished rounds as one reader saw them, for the coach's process."""

from typing import Final, TypeAlias

from shaizhong._server.side.desk import Desk, Latest
from shaizhong._server.side.scheduler import Steps
from shaizhong._store import load_history
from shaizhong._table import History, RoundState, Table, record_for
from shaizhong.games import DaHua
from shaizhong.notation import Round

NumberedRounds: TypeAlias = list[tuple[int, Round]]

_KEPT: Final = 5000


class _Settled(Latest[tuple[str, int], RoundState]):
    """By table and number, the rounds that can no longer be voided."""

    def __init__(self) -> None:
        super().__init__(_KEPT)


def seen_rounds(
    desk: Desk, table: Table, token_hash: str | None, numbers: range
) -> Steps[NumberedRounds]:
    """Those that are of Da Hua, numbered as on the screens, with only the dice that were seen."""
    settled, code = desk.kept(_Settled), table.code
    found = {n: round_ for n in numbers if (round_ := settled.get((code, n)))}
    found |= {round_.number: round_ for round_ in (table.previous, table.round) if round_}
    if missing := [number for number in numbers if number not in found]:
        unread = range(missing[0], missing[-1] + 1)
        for round_ in (yield from desk.read(load_history, code, unread)).rounds:
            if round_.number in unread:
                found[round_.number] = round_
                settled.put((code, round_.number), round_)
    wanted = (found[number] for number in numbers if number in found)
    rounds = [round_ for round_ in wanted if round_.end and round_.start.game == DaHua.name]
    seen = record_for(History(table, rounds), token_hash).rounds
    return [(r.ordinal, as_seen) for r, as_seen in zip(rounds, seen, strict=True) if r.ordinal]
