"""What programs may rely on. Lines may be added to the list; none that was released may go.

To see the surface as it is: python -m tests.test_public_surface
"""

import enum
import importlib
import inspect
import pkgutil
from pathlib import Path

import click

import shaizhong
from shaizhong._cli import cli

PROMISED = Path(__file__).parent / "data" / "public_surface.txt"


def public_modules(package):
    yield package
    for found in pkgutil.iter_modules(getattr(package, "__path__", [])):
        if not found.name.startswith("_"):
            yield from public_modules(importlib.import_module(f"{package.__name__}.{found.name}"))


def described(name, value):
    """A line for the name and one for each argument, so that a new argument changes no line."""
    yield name
    if not (inspect.isfunction(value) or inspect.ismethod(value)):
        return
    arguments = [a for a in inspect.signature(value).parameters.values() if a.name != "self"]
    for place, argument in enumerate(arguments, 1):
        position = "" if argument.kind is argument.KEYWORD_ONLY else f"{place}: "
        yield f"{name}({position}{argument.replace(annotation=argument.empty)})"


def members(name, class_):
    ours = [base for base in class_.__mro__ if base.__module__.startswith("shaizhong")]
    names = {n for base in ours for n in [*vars(base), *inspect.get_annotations(base)]}
    for member in sorted(n for n in names if not n.startswith("_")):
        yield from described(f"{name}.{member}", getattr(class_, member, None))
    if "__init__" in names and not issubclass(class_, enum.Enum):
        yield from list(described(name, class_.__init__))[1:]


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


if __name__ == "__main__":
    print("\n".join(sorted(set(surface()))))
