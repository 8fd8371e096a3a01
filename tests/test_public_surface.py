"""What programs may rely on. Lines may be added to the list; none that was released may go.

To see the surface as it is: python -m tests.test_public_surface
"""

import enum
import hashlib
import importlib
import inspect
import pkgutil
import re
from pathlib import Path

import click
import msgspec
import pytest

import shaizhong
from shaizhong._cli import cli

_PRIVATE = re.compile(r"\((\d+: )?_")
DATA = Path(__file__).parent / "data"
PROMISED = DATA / "public_surface.txt"
#: The surface of each release, which is never edited. The name ends in the release's commit.
RELEASED = {"public_surface-5d37ffc.txt": "e7764b160cf4fe43"}


def public_modules(package):
    yield package
    for found in pkgutil.iter_modules(getattr(package, "__path__", [])):
        if not found.name.startswith("_"):
            yield from public_modules(importlib.import_module(f"{package.__name__}.{found.name}"))


def described(name, value):
    """A line for the name and one for each argument, so that a new argument changes no line."""
    yield name
    if inspect.isfunction(value) or inspect.ismethod(value):
        yield from arguments_of(name, value)


def arguments_of(name, value):
    arguments = [a for a in inspect.signature(value).parameters.values() if a.name != "self"]
    for place, argument in enumerate(arguments, 1):
        position = "" if argument.kind is argument.KEYWORD_ONLY else f"{place}: "
        yield f"{name}({position}{argument.replace(annotation=argument.empty)})"


def members(name, class_):
    ours = [base for base in class_.__mro__ if base.__module__.startswith("shaizhong")]
    names = {n for base in ours for n in [*vars(base), *inspect.get_annotations(base)]}
    for member in sorted(n for n in names if not n.startswith("_")):
        yield from described(f"{name}.{member}", getattr(class_, member, None))
    if issubclass(class_, msgspec.Struct | tuple):
        yield from (line for line in arguments_of(name, class_) if not _PRIVATE.search(line))
    elif "__init__" in names and not issubclass(class_, enum.Enum):
        yield from arguments_of(name, class_.__init__)


def surface():
    seen = {}
    for module in reversed(list(public_modules(shaizhong))):
        for name in getattr(module, "__all__", []):
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            if seen.setdefault(id(value), path) != path:
                yield path
                continue
            yield from described(path, value)
            if inspect.isclass(value):
                yield from members(path, value)
    context = click.Context(cli)
    for name in cli.list_commands(context):
        for parameter in cli.get_command(context, name).params:
            yield from (f"$ shaizhong {name} {flag}" for flag in parameter.opts)


def test_the_public_surface_is_the_promised_one():
    assert set(surface()) == set(PROMISED.read_text("utf-8").splitlines())


@pytest.mark.parametrize(("file", "digest"), RELEASED.items())
def test_no_line_of_a_release_has_gone(file, digest):
    lines = (DATA / "released" / file).read_text("utf-8").splitlines()
    assert hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16] == digest
    assert set(lines) - set(surface()) == set()


def test_the_order_of_a_constructors_arguments_is_promised():
    lines = {line.partition("Call")[2] for line in surface() if ".Call(" in line}
    assert lines == {"(1: quantity)", "(2: face)", "(3: zhai=False)"}


if __name__ == "__main__":
    print("\n".join(sorted(set(surface()))))
