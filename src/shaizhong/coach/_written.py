"""How the coach writes a move."""

from shaizhong.games import Move


def written(move: Move | None) -> str:
    return "wait" if move is None else str(move)
