"""A table's record and its pages of rounds, as a side process writes them."""

from shaizhong._server.packing import pack
from shaizhong._server.side.desk import Desk
from shaizhong._server.side.scheduler import Steps
from shaizhong._server.wire import write
from shaizhong._store import Logs, load_history
from shaizhong._table import record_text, round_view


def record(desk: Desk, code: str, token_hash: str | None) -> Steps[bytes]:
    def read(logs: Logs) -> bytes:
        return pack(record_text(load_history(logs, code), token_hash))

    return desk.read(read)


def page(desk: Desk, code: str, numbers: range) -> Steps[bytes]:
    def read(logs: Logs) -> bytes:
        rounds = reversed(load_history(logs, code, numbers).rounds)
        views = [round_view(round_, whole=True) for round_ in rounds if round_.number in numbers]
        return pack(write({"rounds": views, "more": numbers.start > 1}))

    return desk.read(read)
