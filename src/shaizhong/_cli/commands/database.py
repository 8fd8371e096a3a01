"""``shaizhong export``, ``grant`` and ``prune``, which work on a server's database."""

import os
import time
from datetime import datetime
from random import SystemRandom

import click

from shaizhong._cli.files import out_option
from shaizhong._cli.options import json_option, language, print_json, words
from shaizhong._cli.streams import Refusal
from shaizhong._settings import Settings
from shaizhong._store import BadDatabase, Database, Summary, load, load_history
from shaizhong._table import Transaction, grant_as_operator, read_code, record_text
from shaizhong.dice import roll

db_option = click.option(
    "--db", default="", envvar="SHAIZHONG_DB", metavar="URL", help="The database, as for serve."
)


def chosen_database(db: str) -> str:
    """What ``--db`` or SHAIZHONG_DB names, or else DATABASE_URL, which hosting platforms set.

    Many shells have that variable for another program, whose database must be left alone.
    """
    if db or not (named := os.environ.get("DATABASE_URL", "").strip()):
        return db
    try:
        Database(named).refuse_if_foreign()
    except BadDatabase as error:
        raise Refusal(words("serve.from_database_url", reason=error.message(language()))) from None
    return named


def table_line(table: Summary) -> str:
    used = datetime.fromtimestamp(table.last_at / 1000).strftime("%Y-%m-%d %H:%M")
    return words("tables.line", table=table.code, used=used, count=table.rounds)


_EXPORT_EXAMPLES = """\b
Examples:
  shaizhong export                       list the tables
  shaizhong export K7M2QX --out evening.txt
"""


@click.command(epilog=_EXPORT_EXAMPLES)
@click.argument("code", required=False)
@db_option
@json_option
@out_option
def export_command(code: str | None, db: str, as_json: bool) -> None:
    """Print a table's record, or list the tables.

    The record is a watcher's: it holds only dice that were shown.
    """
    database = Database(chosen_database(db))
    if code is None:
        _list_tables(database, as_json)
        return
    with database.logs("read") as logs:
        record = record_text(load_history(logs, read_code(code) or ""), None)
    if as_json:
        print_json({"record": record})
    else:
        click.echo(record.encode(), nl=False)  # as UTF-8, whatever the terminal's encoding


def _list_tables(database: Database, as_json: bool) -> None:
    with database.logs("read") as logs:
        tables = logs.summaries()
    if as_json:
        print_json({"tables": [table._asdict() for table in tables]})
    else:
        click.echo("\n".join(map(table_line, tables)) or words("tables.none"))


_GRANT_EXAMPLES = """\b
Examples:
  shaizhong grant K7M2QX        list the requests for seats
  shaizhong grant K7M2QX 482    grant the one whose screen shows 482
"""


@click.command(epilog=_GRANT_EXAMPLES)
@click.argument("code")
@click.argument("number", type=int, required=False)
@db_option
@json_option
def grant_command(code: str, number: int | None, db: str, as_json: bool) -> None:
    """Give a player their seat back when no host can.

    If the host is away, that player becomes the host. A server may be running.
    """
    database, code = Database(chosen_database(db)), read_code(code) or ""
    if number is None:
        _list_claims(database, code, as_json)
    else:
        _grant(database, code, number, as_json)


def _list_claims(database: Database, code: str, as_json: bool) -> None:
    with database.logs("read") as logs:
        table = load(logs, code).table
    claims = [{"claim": c.claim, "name": table.players[c.player].name} for c in table.claims]
    if as_json:
        print_json({"claims": claims})
    else:
        lines = [words("grant.claim", **claim) for claim in claims]
        click.echo("\n".join(lines) or words("grant.none"))


def _grant(database: Database, code: str, number: int, as_json: bool) -> None:
    rng = SystemRandom()
    with database.logs("append") as logs:
        # A running server may take the log's next place first.
        while True:
            position = load(logs, code)
            now = round(1000 * time.time())
            tx = Transaction(position, now, Settings(), lambda n, sides: roll(n, rng, sides), rng)
            player = grant_as_operator(tx, number)
            if logs.append([tx.row()]):
                break
    is_host = tx.table.host == player.id
    if as_json:
        print_json({"name": player.name, "host": is_host})
    else:
        click.echo(words("grant.host" if is_host else "grant.seat", name=player.name))


_PRUNE_EXAMPLES = """\b
Examples:
  shaizhong prune --days 90 --dry-run    see what would go
  shaizhong prune --days 90
"""


@click.command(epilog=_PRUNE_EXAMPLES)
@click.option(
    "--days",
    type=click.IntRange(1, 100_000),
    required=True,
    metavar="N",
    help="Delete the tables that nobody has used for this many days.",
)
@click.option("--dry-run", is_flag=True, help="List them, and delete nothing.")
@db_option
@json_option
def prune_command(days: int, dry_run: bool, db: str, as_json: bool) -> None:
    """Delete old tables and their logs for good. A server may be running."""
    idle_since = round(1000 * (time.time() - days * 86_400))
    with Database(chosen_database(db)).logs("read" if dry_run else "delete") as logs:
        tables = logs.summaries(idle_since) if dry_run else logs.prune(idle_since)
    if as_json:
        print_json({"tables": [table._asdict() for table in tables], "deleted": not dry_run})
        return
    total = words("tables.would_prune" if dry_run else "tables.pruned", count=len(tables))
    click.echo("\n".join([*map(table_line, tables), total]))
