"""From a file's bytes to its lines, whatever saved it."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Final

from shaizhong.errors import Unreadable

LARGEST_RECORD: Final = 10_000_000

# UTF-32's mark begins like UTF-16's, so it is tried first.
_MARKS: Final = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_LEGACY_ENCODINGS: Final = ("gb18030", "cp950", "cp1252")
_SAMPLE: Final = 20_000
_PADDING: Final = " \t\f\xa0\u3000\u200b\u200e\u200f\ufeff\x1a"


def lines_of(source: str | bytes, max_bytes: int) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, trimmed, with its number."""
    too_large = len(source) > max_bytes or (
        isinstance(source, str) and len(source.encode(errors="replace")) > max_bytes
    )
    if too_large:
        raise Unreadable("record_too_large", megabytes=f"{max_bytes / 1e6:g}")
    text = source if isinstance(source, str) else _decode(source)
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n")
    for number, line in enumerate(re.split("[\r\n\x85\u2028\u2029]", text), 1):
        if line := line.strip(_PADDING).strip():
            yield number, line


def _decode(data: bytes) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    sample = data[:_SAMPLE]
    if encoding is None and sample.count(0) > len(sample) // 8:
        encoding = "utf-16-le" if sample[1::2].count(0) > sample[::2].count(0) else "utf-16-be"
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding or "utf-8", errors="replace").count("\n") + 1
    readings = []
    for legacy in () if encoding else _LEGACY_ENCODINGS:
        with suppress(UnicodeDecodeError):
            readings.append(data.decode(legacy))
    if not readings:
        raise Unreadable("not_text").at_line(line)
    return min(readings, key=_strangeness)


def _strangeness(text: str) -> float:
    """The share of a text's characters, ASCII aside, that a record would hardly hold.

    The legacy encodings accept much of each other's bytes, but turn them into rare characters.
    """
    sample = re.sub(r"[ -~\s]{3,}", lambda run: f"{run[0][0]}{run[0][-1]}", text[: 10 * _SAMPLE])
    sample = f" {sample[:_SAMPLE]} "
    scores = [
        _strange(char, sample[at - 1] + sample[at + 1])
        for at, char in enumerate(sample)
        if not char.isascii()
    ]
    return sum(scores) / max(len(scores), 1)


def _strange(char: str, neighbours: str) -> float:
    in_latin_word = any(other.isascii() and other.isalpha() for other in neighbours)
    if "\xc0" <= char <= "\u017f" and char.isalpha():
        return 0 if in_latin_word else 1
    if char in "\xa0×‘’“”–—…，：、；。！？（）＃「」⚀⚁⚂⚃⚄⚅\u3000" or "０" <= char <= "９":
        return 0
    # Both standards put their everyday characters in one block.
    if b"\xb0\xa1" <= char.encode("gb2312", errors="ignore") <= b"\xd7\xf9":
        return 0.5 * in_latin_word
    if b"\xa4\x40" <= char.encode("big5", errors="ignore") <= b"\xc6\x7e":
        return 0.1 + 0.5 * in_latin_word
    return 0.9
