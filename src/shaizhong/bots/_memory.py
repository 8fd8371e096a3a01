"""What a seat has been shown at its table. The table keeps it, and hands it to the seat's bot."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from random import Random
from typing import Any, TypeVar

from shaizhong.bots._simulation import Bot
from shaizhong.games import Move, View
from shaizhong.notation import Round
from shaizhong.notation._internal import as_seen

_Summary = TypeVar("_Summary")


class Memory:
    """One seat's earlier rounds of Da Hua, with only the dice that it saw. It never changes.

    A name stands for the same player in ``players`` and in every round.
    """

    def __init__(self, players: Sequence[str], rounds: Iterable[Round] = ()) -> None:
        self._players, self._rounds = tuple(players), tuple(rounds)
        #: For each ``fold``: the first round that it took in, the next to take, and its result.
        self._summaries: dict[Hashable, tuple[int, int, Any]] = {}

    @property
    def players(self) -> tuple[str, ...]:
        """Who sits in each seat of the round in play."""
        return self._players

    @property
    def rounds(self) -> tuple[Round, ...]:
        """The finished rounds that count, oldest first."""
        return self._rounds

    def after(self, *rounds: Round, players: Sequence[str] | None = None) -> "Memory":
        """The memory with these rounds added, for a next round with these ``players``."""
        later = Memory(self._players if players is None else players, self._rounds + rounds)
        later._summaries = dict(self._summaries)
        return later

    def fold(
        self, step: Callable[[_Summary, Round], _Summary], start: _Summary, first: int = 0
    ) -> _Summary:
        """``functools.reduce`` over ``rounds[first:]``, which goes on from where it last stopped.

        So ``step`` must not change its arguments, and must always come with the same ``start``.
        """
        summary: _Summary
        begun, done, summary = self._summaries.get(step, (first, first, start))
        if begun != first:
            done, summary = first, start
        for round_ in self._rounds[done:]:
            summary = step(summary, round_)
        self._summaries[step] = first, len(self._rounds), summary
        return summary


def has_memory(bot: object) -> bool:
    return callable(getattr(bot, "choose_with_memory", None))


class WithMemory:
    """A bot together with its seat's memory, for one round."""

    def __init__(self, bot: Bot, memory: Memory) -> None:
        self._bot: Any = bot
        self._memory = memory

    def choose(self, view: View, rng: Random) -> Move | None:
        if not has_memory(self._bot):
            plain: Move | None = self._bot.choose(view, rng)
            return plain
        move: Move | None = self._bot.choose_with_memory(view, rng, self._memory)
        return move


class Players:
    """The bots at one table by name, with None for a person, and what each bot has seen."""

    def __init__(self, bots: Mapping[str, Bot | None]) -> None:
        self.bots = bots
        self._memories = {name: Memory(()) for name, bot in bots.items() if has_memory(bot)}

    def seated(self, names: Sequence[str]) -> list[Bot | None]:
        """The bot in each seat of a new round, with its memory if it has one."""
        seated = dict(self.bots)
        for name, bot in self.bots.items():
            if bot and name in self._memories:
                self._memories[name] = self._memories[name].after(players=names)
                seated[name] = WithMemory(bot, self._memories[name])
        return [seated[name] for name in names]

    def remember(self, round_: Round) -> None:
        """A bot that is out of the match goes on watching."""
        for name, memory in self._memories.items():
            seat = round_.players.index(name) if name in round_.players else None
            self._memories[name] = memory.after(as_seen(round_, seat))
