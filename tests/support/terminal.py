"""The ``shaizhong`` command, run in this process as a script would run it."""

import json

from click.testing import CliRunner

from shaizhong._cli import cli

PLAIN = dict.fromkeys(("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG", "FORCE_COLOR")) | {
    "COLUMNS": "100"
}


def run(*args, typed=None, **env):
    return CliRunner().invoke(
        cli, [str(arg) for arg in args], input=typed, env=PLAIN | env, catch_exceptions=False
    )


def printed(*args, **options):
    result = run(*args, **options)
    assert (result.exit_code, result.stderr) == (0, "")
    return result.stdout


def fields(*args, **options):
    """With --json, standard output is one object and nothing else."""
    result = run(*args, "--json", **options)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def complaint(*args, **options):
    """Bad input exits 2 with one line on standard error."""
    result = run(*args, **options)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    return result.stderr
