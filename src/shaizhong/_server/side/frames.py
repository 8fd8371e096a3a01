"""Messages between a server process and its own side processes: a length, then a pickle."""

import pickle
from typing import Final

HEADER_BYTES: Final = 4


def framed(message: object) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return len(data).to_bytes(HEADER_BYTES) + data


class Fault(Exception):
    """Stands for a job's exception by its type alone, since its words could hold dice."""
