"""How a command fails: one line on standard error, and exit status 2."""

from typing import Any

import click


class Refusal(click.ClickException):
    exit_code = 2

    def show(self, file: Any = None) -> None:
        click.echo(f"shaizhong: {self.message}", err=True)
