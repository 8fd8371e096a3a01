"""What hints have learned of the players at each table, so that a round is learned only once."""

from collections.abc import Hashable, Sequence
from typing import Final

from shaizhong._server.side.desk import Desk, Latest
from shaizhong._server.side.scheduler import Steps
from shaizhong.bots import Memory
from shaizhong.bots._estimation import PlayerModel, learned_from
from shaizhong.notation import Round

#: Each may take a megabyte for each player.
_KEPT: Final = 64


class _Memories(Latest[Hashable, Memory]):
    def __init__(self) -> None:
        super().__init__(_KEPT)


def learned_players(
    desk: Desk, reader: Hashable, rounds: Sequence[Round]
) -> Steps[dict[str, PlayerModel]]:
    """The same as ``read_players``. A void or a new name means learning afresh."""
    memories = desk.kept(_Memories)
    memory = memories.get(reader)
    if memory is None or memory.rounds != tuple(rounds[: len(memory.rounds)]):
        memory = Memory(())
    for round_ in rounds[len(memory.rounds) :]:
        learned_from(memory := memory.after(round_))
        yield None
    memories.put(reader, memory)
    return {name: each.model() for name, each in learned_from(memory).items()}
