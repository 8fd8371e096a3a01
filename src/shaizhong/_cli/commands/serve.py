"""``shaizhong serve``, and the QR code that it prints."""

import dataclasses
import io
import math
import os
import sys
from collections.abc import Sequence
from functools import partial
from typing import Any, Final
from urllib.parse import urlsplit

import click
import segno

from shaizhong._cli.commands.database import chosen_database
from shaizhong._cli.options import language, words
from shaizhong._cli.streams import blocks_may_be_wide
from shaizhong._server import startup
from shaizhong._server.addresses import is_loopback, server_urls
from shaizhong._settings import Settings
from shaizhong._store import Migration
from shaizhong.errors import ShaizhongError, Unreadable

_BORDER: Final = 2
_INDENT: Final = "  "


_EXAMPLES = """\b
Examples:
  shaizhong serve
  shaizhong serve --share
  shaizhong serve --port 9000 --db party.db
  SHAIZHONG_DB=postgresql://dice@localhost/dice shaizhong serve --host 127.0.0.1
"""


class _Range(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail(f"{value!r} is not a number.", param, ctx)
        return number


class _PortOption(click.Option):
    def resolve_envvar_value(self, ctx: click.Context) -> str | None:
        for name in ("SHAIZHONG_PORT", "PORT"):
            # Kubernetes sets SHAIZHONG_PORT=tcp://… for any service that is named shaizhong.
            if (value := os.environ.get(name, "").strip()) and "://" not in value:
                if not (value.isdecimal() and len(value) <= 5 and int(value) <= 65535):
                    raise Unreadable("bad_port_variable", name=name, value=value)
                return value
        return None


def _option_for(setting: dataclasses.Field[Any]) -> click.Option:
    low, high = setting.metadata["low"], setting.metadata["high"]
    kinds: dict[object, Any] = {
        str: click.STRING,
        bool: click.BOOL,
        int: click.IntRange(low, high),
        float: _Range(low, high),
    }
    levels = click.Choice(["debug", "info", "warning", "error"], case_sensitive=False)
    return (_PortOption if setting.name == "port" else click.Option)(
        ["--" + setting.name.replace("_", "-")],
        type=levels if setting.name == "log_level" else kinds[setting.type],
        metavar="TEXT" if setting.type is str else "N",
        is_flag=setting.type is bool,
        default=setting.default,
        show_default=bool(setting.default),
        envvar=f"SHAIZHONG_{setting.name.upper()}",
        help=setting.metadata["help"],
    )


@click.command(params=[*map(_option_for, dataclasses.fields(Settings))], epilog=_EXAMPLES)
def serve_command(db: str, **chosen: Any) -> None:
    """Start the table that friends join from their phones.

    Each option is also a variable: --public-url is SHAIZHONG_PUBLIC_URL.

    Without --port or --db, it reads PORT and DATABASE_URL.
    """
    settings = Settings(db=chosen_database(db), **chosen)
    if settings.share and sys.stdout.isatty():
        click.echo(words("serve.opening_tunnel"))
    # The tunnel's thread has no command line to read the language from.
    warn = partial(_warn, language())
    startup.serve(settings, _announce, _report_migration, warn)
    click.echo(words("serve.stopped"))


def _warn(language: str, trouble: ShaizhongError) -> None:
    click.echo(trouble.message(language), err=True)


def _report_migration(migration: Migration) -> None:
    click.echo(words("serve.migrated", found=migration.found))
    if migration.copy:
        click.echo(words("serve.copy_kept", copy=str(migration.copy)))


def _announce(settings: Settings, port: int, database: str) -> None:
    url, *others = server_urls(settings, port)
    lines = []
    if settings.share:
        lines.append(words("serve.shared"))
    elif is_loopback(urlsplit(url).hostname or ""):
        lines.append(words("serve.only_here"))
    elif not settings.public_url:
        lines += [words("serve.scan"), "", words("serve.trouble")]
        lines += [words("serve.try_hotspot"), words("serve.try_share")]
        lines += [words("serve.try_firewall", port=port)]
        lines += [words("serve.try_address", urls=others)] if others else []
    lines += ["", words("serve.saved_in", database=database)]
    click.echo(with_qr_code(url, words("serve.open", url=click.style(url, bold=True)), lines))


def with_qr_code(url: str, above: str, below: Sequence[str]) -> str:
    """Some lines of text, with the code among them."""
    code = segno.make(url, micro=False)
    if (sys.stdout.encoding or "").lower().startswith("utf") and not blocks_may_be_wide():
        code.terminal(drawing := io.StringIO(), border=_BORDER, compact=True)
        # The blocks are the light squares, whatever the terminal's own colours.
        rows = [
            _INDENT + click.style(row, fg="bright_white", bg="black")
            for row in drawing.getvalue().splitlines()
        ]
        return "\n".join([above, "", *rows, "", *below])
    if not _shows_colour():
        return "\n".join([above, *below])
    rows = [_INDENT + "".join(map(_square, row)) for row in code.matrix_iter(border=_BORDER)]
    # This is twice as tall. It fills a window of 30 lines, so nothing may come after it.
    return "\n".join([above, *below, "", *rows])


def _square(is_dark: int) -> str:
    return click.style("  ", bg="black" if is_dark else "bright_white")


def _shows_colour() -> bool:
    context = click.get_current_context(silent=True)
    return sys.stdout.isatty() and not (context and context.color is False)
