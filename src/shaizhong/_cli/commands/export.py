"""``shaizhong export``."""

import click

from shaizhong._cli._out_file import out_option
from shaizhong._cli.database import db_option, opened, table_line
from shaizhong._cli.options import json_option, print_json, words

_EXAMPLES = """\b
Examples:
  shaizhong export                       list the tables
  shaizhong export K7M2QX --out evening.txt
"""


@click.command(epilog=_EXAMPLES)
@click.argument("code", required=False)
@db_option
@json_option
@out_option
def command(code: str | None, db: str, as_json: bool) -> None:
    """Print a table's record, or list the tables.

    The record is a watcher's: it holds only dice that were shown.
    """
    from shaizhong._store import load_history
    from shaizhong._table import read_code, record_text

    with opened(db) as logs:
        if code is None:
            tables = logs.summaries()
            if as_json:
                print_json({"tables": [table._asdict() for table in tables]})
            else:
                click.echo("\n".join(map(table_line, tables)) or words("tables.none"))
            return
        record = record_text(load_history(logs, read_code(code) or ""), None)
    if as_json:
        print_json({"record": record})
    else:
        click.echo(record.encode(), nl=False)  # as UTF-8, whatever the terminal's encoding
