"""``shaizhong site``, which writes the screens that need no server as a static site."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Final

import click
import msgspec

from shaizhong._cli.options import json_option, print_json, words
from shaizhong._server.page.files import site_files
from shaizhong.errors import Unreadable

#: Holds a digest of each file that the last run wrote. No other file is ever replaced or removed.
_LISTING: Final = ".shaizhong-site.json"

_EXAMPLES = """\b
Examples:
  shaizhong site public
  python -m http.server --directory public     try it at http://localhost:8000
"""


@click.command("site", epilog=_EXAMPLES)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@json_option
def site_command(folder: Path, as_json: bool) -> None:
    """Write a static site of the screens that need no server.

    Run it again to bring the site up to date. It leaves other files in FOLDER alone.
    """
    files = site_files()
    try:
        _write(folder, files)
    except OSError as error:
        name = str(error.filename or folder)
        raise Unreadable("cannot_save", name=name, reason=error.strerror) from None
    if as_json:
        print_json({"folder": str(folder), "files": sorted(files)})
    else:
        click.echo(words("site.written", folder=str(folder), count=len(files)))


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    """Writes nothing if somebody else's file is in the way."""
    earlier = _earlier_files(folder)
    digests = {name: _digest(body) for name, body in files.items()}
    for name, digest in digests.items():
        if obstacle := _obstacle(folder, name, {digest, earlier.get(name)}):
            raise Unreadable("site_in_the_way", path=str(obstacle))
    for name, body in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(body)
    for name in earlier.keys() - files.keys():
        if (folder / name).is_file() and not _obstacle(folder, name, {earlier[name]}):
            _remove(folder, name)
    (folder / _LISTING).write_text(json.dumps(digests, indent=1), encoding="utf-8")


def _earlier_files(folder: Path) -> dict[str, str]:
    listing = folder / _LISTING
    if not listing.exists():
        return {}
    try:
        return msgspec.json.decode(listing.read_bytes(), type=dict[str, str])
    except msgspec.DecodeError:
        raise Unreadable("site_in_the_way", path=str(listing)) from None


def _obstacle(folder: Path, name: str, our_digests: set[str | None]) -> Path | None:
    """What keeps us from replacing a file: a link, or a file that we did not leave there."""
    path = folder / name
    for parent in (folder / each for each in reversed(Path(name).parents[:-1])):
        if parent.is_symlink() or parent.is_file():
            return parent
    if path.is_symlink() or path.is_dir() or not path.resolve().is_relative_to(folder.resolve()):
        return path
    return path if path.exists() and _digest(path.read_bytes()) not in our_digests else None


def _remove(folder: Path, name: str) -> None:
    """Removes a file, and the folders that this leaves empty."""
    (folder / name).unlink()
    with suppress(OSError):
        for parent in Path(name).parents[:-1]:
            (folder / parent).rmdir()


def _digest(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()
