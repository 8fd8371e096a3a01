"""How a command fails: one line on standard error, and exit status 2."""

import re
from typing import Any, Final

import click

#: A complaint may quote a database's login that came without its quotes, or without ``--db``.
_PASSWORD: Final = re.compile(r"(password\s*=\s*).*|(://[^\s:/]*:).*(?=@)", re.IGNORECASE)


class Refusal(click.ClickException):
    exit_code = 2

    def show(self, file: Any = None) -> None:
        click.echo("shaizhong: " + _PASSWORD.sub(r"\1\2***", self.message), err=True)
