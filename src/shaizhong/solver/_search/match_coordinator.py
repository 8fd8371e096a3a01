"""The searches for all the rounds of a match."""

from contextlib import ExitStack
from typing import Final, Self

from shaizhong.games import DaHuaRules
from shaizhong.solver import _format
from shaizhong.solver._book import Book, Guarantee
from shaizhong.solver._match_states import rounds_of
from shaizhong.solver._proof.match import match_guarantee
from shaizhong.solver._search.coordinator import Coordinator

#: Each round counts as if it added at least this part of its exploitability to the match's. Some
#: add none, and are played only when a larger match has come down to two.
_LEAST_WEIGHT: Final = 0.04
#: What an iteration costs besides its nodes, in nodes.
_OVERHEAD: Final = 500
_NUDGE: Final = 1e-3


class MatchCoordinator:
    """Shares the work between a match's rounds, as a ``Coordinator`` does between two seats."""

    def __init__(self, rules: DaHuaRules, *, threads: int) -> None:
        self.rules, self._open = rules, ExitStack()
        self.rounds = {
            game: self._open.enter_context(Coordinator(game, threads=threads))
            for game in rounds_of(rules)
        }
        self._weights: dict[DaHuaRules, float] = {}
        self._advances = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def begin(self) -> None:
        for round_ in self.rounds.values():
            round_.begin()

    @property
    def bracket(self) -> Guarantee:
        return match_guarantee(self.rules, self._brackets())

    @property
    def iterations(self) -> int:
        return sum(round_.iterations for round_ in self.rounds.values())

    @property
    def nodes(self) -> int:
        return sum(round_.nodes for round_ in self.rounds.values())

    @property
    def bytes(self) -> int:
        return sum(round_.bytes for round_ in self.rounds.values())

    def advance(self, target: float) -> None:
        """Work on the round whose error is cheapest to cut, as error falls with one over work."""
        brackets = self._brackets()
        if self._advances % len(self.rounds) == 0:
            self._weights = self._weights_at(brackets)
        self._advances += 1

        def gain_for_work(game: DaHuaRules) -> float:
            round_ = self.rounds[game]
            work = round_.iterations * (round_.nodes + _OVERHEAD)
            return self._weights[game] * brackets[game].exploitability / work

        game = max(self.rounds, key=gain_for_work)
        # Every round's error must fall in the same proportion as the match's.
        share = target / max(match_guarantee(self.rules, brackets).exploitability, target, 1e-12)
        self.rounds[game].advance(share * brackets[game].exploitability)

    def book(self) -> Book:
        books = {game: round_.book() for game, round_ in self.rounds.items()}
        whole = match_guarantee(self.rules, {game: book.guarantee for game, book in books.items()})
        return Book(_format.encode_match(self.rules, list(map(bytes, books.values())), whole.value))

    def _brackets(self) -> dict[DaHuaRules, Guarantee]:
        return {game: round_.bracket for game, round_ in self.rounds.items()}

    def _weights_at(self, brackets: dict[DaHuaRules, Guarantee]) -> dict[DaHuaRules, float]:
        """How much of each round's exploitability the match's would take on, were all solved."""
        middles = {game: sum(bracket.value) / 2 for game, bracket in brackets.items()}
        solved = {game: Guarantee((value, value)) for game, value in middles.items()}

        def weight(game: DaHuaRules) -> float:
            nudged = solved | {game: Guarantee((middles[game] - _NUDGE, middles[game] + _NUDGE))}
            return match_guarantee(self.rules, nudged).exploitability / _NUDGE

        return {game: max(weight(game), _LEAST_WEIGHT) for game in brackets}
