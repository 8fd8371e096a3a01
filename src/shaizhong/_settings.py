"""What the host of a server can set. Each field is a flag of ``serve`` and a variable."""

from dataclasses import dataclass, field
from typing import Any


def _setting(default: Any, meaning: str, low: float | None = None, high: int = 10**9) -> Any:
    return field(default=default, metadata={"help": meaning, "low": low, "high": high})


@dataclass(frozen=True, kw_only=True)
class Settings:
    host: str = _setting("0.0.0.0", "The address to listen on.")
    port: int = _setting(8866, "The port to listen on; 0 takes a free one.", 0, 65535)
    db: str = _setting(
        "", "A SQLite file, or a PostgreSQL URL or string. The default is your own file."
    )
    workers: int = _setting(1, "Server processes; more than one needs PostgreSQL.", 1, 256)
    share: bool = _setting(False, "Get a public https address, through a Cloudflare tunnel.")
    public_url: str = _setting(
        "", "The address that players use, such as https://example.org/dice."
    )
    trusted_proxies: str = _setting("", "Addresses or networks whose X-Forwarded-For is believed.")
    log_level: str = _setting("info", "debug, info, warning or error.")

    max_watchers: int = _setting(50, "Watchers at one table.", 1)
    max_people: int = _setting(100, "Players that one table remembers, seated or not.", 12)
    max_turns: int = _setting(100, "Turns each in Zui Lü and Chu Hong.", 1)
    code_length: int = _setting(6, "Characters in a new table's code.", 6, 16)
    max_name_length: int = _setting(24, "Characters in a name.", 12)
    max_call_length: int = _setting(200, "Characters in a typed call.", 10)
    max_message_bytes: int = _setting(4096, "Bytes in a socket message or a request.", 512)
    messages_per_second: int = _setting(20, "Messages from one connection.", 1)
    tables_per_minute: int = _setting(60, "New tables from one address.", 1)
    megabytes_per_day: int = _setting(1000, "What one address may make the server store.", 1)
    wrong_codes_per_minute: int = _setting(60, "Wrong table codes from one address.", 1)
    advice_per_minute: int = _setting(240, "Questions to the coach from one address.", 1)
    advice_queue: int = _setting(32, "Questions to the coach that may wait.", 1)
    solve_queue: int = _setting(8, "Fresh solves that may wait; 0 turns them off.", 0)
    side_processes: int = _setting(4, "Processes for bots, advice and history.", 0, 4)
    review_moves: int = _setting(200, "Moves in one review; the latest are judged.", 1)

    solve_wait_seconds: float = _setting(3.0, "When an answer stops waiting for a solve.", 0)
    idle_seconds: float = _setting(1800.0, "When a table with nobody at it leaves memory.", 0)
    host_away_seconds: float = _setting(120.0, "When an absent host is replaced.", 0)
    away_grace_seconds: float = _setting(5.0, "When a lost connection shows as away.", 0)
    silent_seconds: float = _setting(30.0, "When a connection that is silent counts as lost.", 0.1)
    request_seconds: float = _setting(20.0, "When an unfinished request is dropped.", 0.1)
    slow_reader_seconds: float = _setting(10.0, "When a client that reads nothing is dropped.", 0)
    pace: float = _setting(1.0, "A factor on the bots' pauses.", 0, 100)
