"""Large answers are compressed where they are made, and not on the event loop."""

import gzip


def pack(text: str) -> bytes:
    return gzip.compress(text.encode(), compresslevel=6)


def unpacked_for(accepted: str, packed: bytes) -> tuple[bytes, dict[str, str]]:
    """The body and the headers for a client with this ``Accept-Encoding``."""
    if "gzip" not in accepted:
        return gzip.decompress(packed), {}
    return packed, {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
