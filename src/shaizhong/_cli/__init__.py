"""The ``shaizhong`` command."""

import importlib
from typing import Any

import click

from shaizhong._cli.commands import COMMANDS
from shaizhong._cli.help import Context, summary, usage_message
from shaizhong._cli.options import LANG_OPTION, language, note_language
from shaizhong._cli.streams import Refusal, enable_escapes, prepare_streams
from shaizhong.errors import ShaizhongError, Unreadable

_EXAMPLES = """\b
Examples:
  shaizhong                              start a table for your friends' phones
  shaizhong play dahua --bots 2          play here, against two bots
  shaizhong odds dahua --dice 13356 --players 4 --call "seven 3s"
  shaizhong score chuhong 4 5 6 6        name a throw of real dice
  shaizhong replay evening.txt           referee a record
"""


class _Commands(click.Group):
    """Imports a command when it is named, and turns bad input into one line on standard error."""

    context_class = Context

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Only its name and summary, for the list of commands and the shell's completion."""
        if cmd_name not in COMMANDS:
            return None
        return click.Command(cmd_name, short_help=summary(cmd_name))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        note_language(ctx, args)
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            raise Refusal(usage_message(error, ctx)) from None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, *rest = args
        if name not in COMMANDS:
            if ctx.resilient_parsing:
                return None, None, rest
            raise Unreadable("unknown_command", command=name, choices=self.list_commands(ctx))
        module = importlib.import_module(f"{__name__}.commands.{COMMANDS[name]}")
        command: click.Command = getattr(module, f"{name}_command")
        command.name, command.context_class = name, Context
        if LANG_OPTION not in command.params:
            command.params.append(LANG_OPTION)
        return name, command, rest

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ShaizhongError as error:
            raise Refusal(error.message(language())) from None
        except click.UsageError as error:
            raise Refusal(usage_message(error, ctx)) from None
        except KeyboardInterrupt:
            click.echo(err=True)
            ctx.exit(130)


@click.group(
    "shaizhong",
    cls=_Commands,
    invoke_without_command=True,
    params=[LANG_OPTION],
    epilog=_EXAMPLES,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="shaizhong", message="%(prog)s %(version)s")
@click.pass_context
def cli(context: click.Context) -> None:
    """Da Hua, the liar's dice of Chinese bars, and other Chinese dice games.

    With no command, runs serve.
    """
    if context.invoked_subcommand is None:
        _, serve, _ = cli.resolve_command(context, ["serve"])
        assert serve is not None
        with serve.make_context("serve", [], parent=context) as serving:
            serve.invoke(serving)


def main() -> None:
    prepare_streams()
    cli(prog_name="shaizhong", color=None if enable_escapes() else False)
