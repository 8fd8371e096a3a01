"""``shaizhong prune``."""

import time

import click

from shaizhong._cli.database import db_option, opened, table_line
from shaizhong._cli.options import json_option, print_json, words

_EXAMPLES = """\b
Examples:
  shaizhong prune --days 90 --dry-run    see what would go
  shaizhong prune --days 90
"""


@click.command(epilog=_EXAMPLES)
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
def command(days: int, dry_run: bool, db: str, as_json: bool) -> None:
    """Delete old tables and their logs for good. A server may be running."""
    idle_since = round(1000 * (time.time() - days * 86_400))
    with opened(db, to_change=not dry_run) as logs:
        tables = logs.summaries(idle_since=idle_since) if dry_run else logs.prune(idle_since)
    if as_json:
        print_json({"tables": [table._asdict() for table in tables], "deleted": not dry_run})
        return
    total = words("tables.would_prune" if dry_run else "tables.pruned", count=len(tables))
    click.echo("\n".join([*map(table_line, tables), total]))
