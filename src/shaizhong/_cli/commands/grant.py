"""``shaizhong grant``."""

import time
from random import SystemRandom
from typing import TYPE_CHECKING

import click

from shaizhong._cli.database import db_option, opened
from shaizhong._cli.options import json_option, print_json, words
from shaizhong._settings import Settings
from shaizhong.dice import roll

if TYPE_CHECKING:
    from shaizhong._store import Logs
    from shaizhong._table import Table

_EXAMPLES = """\b
Examples:
  shaizhong grant K7M2QX        list the requests for seats
  shaizhong grant K7M2QX 482    grant the one whose screen shows 482
"""


@click.command(epilog=_EXAMPLES)
@click.argument("code")
@click.argument("number", type=int, required=False)
@db_option
@json_option
def command(code: str, number: int | None, db: str, as_json: bool) -> None:
    """Give a player their seat back when no host can.

    If the host is away, that player becomes the host. A server may be running.
    """
    from shaizhong._store import load
    from shaizhong._table import read_code

    code = read_code(code) or ""
    with opened(db, to_change=number is not None) as logs:
        if number is None:
            _list_claims(load(logs, code).position.table, as_json)
        else:
            _grant(logs, code, number, as_json)


def _list_claims(table: "Table", as_json: bool) -> None:
    claims = [{"claim": c.claim, "name": table.players[c.player].name} for c in table.claims]
    if as_json:
        print_json({"claims": claims})
    else:
        lines = [words("grant.claim", **claim) for claim in claims]
        click.echo("\n".join(lines) or words("grant.none"))


def _grant(logs: "Logs", code: str, number: int, as_json: bool) -> None:
    from shaizhong._store import load, refuse_if_older, row_for
    from shaizhong._table import Transaction, grant_as_operator

    refuse_if_older(logs.engine)
    rng = SystemRandom()
    # A running server may take the log's next place first.
    while True:
        position, seq = load(logs, code)
        now = round(1000 * time.time())
        tx = Transaction(position, now, Settings(), lambda n, sides: roll(n, rng, sides), rng)
        player = grant_as_operator(tx, number)
        if logs.append([row_for(tx, seq + 1, None, position.table)], None):
            break
    is_host = tx.table.host == player.id
    if as_json:
        print_json({"name": player.name, "host": is_host})
    else:
        click.echo(words("grant.host" if is_host else "grant.seat", name=player.name))
