"""``shaizhong tells``: each player's habits, over any number of records."""

import click

from shaizhong._cli._files import record_limit_options, replay_file
from shaizhong._cli._out_file import out_option
from shaizhong._cli.options import json_option, language, print_json
from shaizhong._text import quotable
from shaizhong.errors import ShaizhongError, Unreadable
from shaizhong.notation import Replay

_EXAMPLES = """\b
Examples:
  shaizhong tells evening.txt
  shaizhong tells march.txt april.txt may.txt --player Lan
"""


@click.command(epilog=_EXAMPLES)
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--player", metavar="NAME", help="Your own report: what each habit costs, and its trend."
)
@record_limit_options
@json_option
@out_option
def command(
    files: tuple[str, ...], player: str | None, max_bytes: int, max_name: int, as_json: bool
) -> None:
    """Find each player's habits in Da Hua records.

    Each FILE is one evening, oldest first, or - for standard input.
    """
    from shaizhong._cli import _reviewing, _tells
    from shaizhong._cli._screen import Screen
    from shaizhong.coach._internal import tells_in

    def read(path: str) -> Replay:
        try:
            return replay_file(path, max_bytes, max_name)
        except ShaizhongError as error:
            if len(files) == 1 or "path" in error.fields:
                raise
            reason = error.message(language())
            raise Unreadable("in_file", path=quotable(path), reason=reason) from None

    # An evening that was counted twice would pass for twice the evidence.
    replays = list({each.record: each for each in map(read, dict.fromkeys(files))}.values())
    with _reviewing.progress_bar() as track:
        players = tells_in(replays, player, track)
    if as_json:
        print_json({"players": {name: _tells.fields_of(each) for name, each in players.items()}})
    else:
        _tells.show_players(Screen(), players, own=player is not None)
