"""A solved game, and how to play from it."""

import io
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from shaizhong.errors import BadBook
from shaizhong.games import Action, DaHuaRules, DaHuaView, Move
from shaizhong.solver import _format
from shaizhong.solver._games import canonical_rules, hands_of, rounds_of
from shaizhong.solver._strategy import Strategy, policy_of
from shaizhong.solver._system import reason_of, replacing


@dataclass(frozen=True)
class Guarantee:
    """How a strategy fares against a perfect opponent, per round, or per match if that is what
    was solved: a win is +1 and a loss -1.

    As first caller it gets at least ``value[0]``, and as second it concedes at most ``value[1]``.
    So the game's value for the first caller lies between the two.
    """

    value: tuple[float, float]

    @property
    def exploitability(self) -> float:
        """What a perfect opponent gains per round, taking each seat in turn."""
        return (self.value[1] - self.value[0]) / 2


class Book:
    """A strategy for both seats of a two-player game. Get one from ``find_book`` or ``load``.

    A book for ``lose=die`` plays every round of the match, and its guarantee is for the match.
    """

    def __init__(self, data: bytes, *, name: str = "<bytes>") -> None:
        """A book from the contents of its file. Errors call it ``name``."""
        stream = io.BytesIO(data)
        self._header, self._rules = _format.read_header(stream, name)
        self._sections = _format.sections(data, self._header, stream.tell(), name)
        self._data, self.name = data, name
        self._strategies: dict[int, Strategy] = {}
        #: Of a match: each round's book, by its canonical rules.
        self._rounds = self._read_rounds() if self._header.rounds else {}

    @classmethod
    def load(cls, path: str | os.PathLike[str], rules: DaHuaRules | str | None = None) -> Self:
        """Read a book's file. Given ``rules``, refuse a book for any other game."""
        name = os.fspath(path)
        try:
            with Path(path).open("rb") as file:
                data = file.read(len(_format.MAGIC))
                if data == _format.MAGIC:
                    if os.fstat(file.fileno()).st_size > _format.MOST_BYTES:
                        raise BadBook("book_too_large", name=name, limit=_format.MOST_BYTES >> 20)
                    data += file.read()
        except OSError as error:
            raise BadBook("book_unreadable", name=name, reason=reason_of(error)) from None
        book = cls(data, name=name)
        if rules is not None:
            book._for_round(DaHuaRules.parse(rules), 0)
        return book

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the book's file. What was there stays until the new one is whole."""
        with replacing(Path(path)) as file:
            file.write(self._data)

    @property
    def rules(self) -> DaHuaRules:
        return self._rules

    @property
    def guarantee(self) -> Guarantee:
        """The guarantee that the file states. ``certify`` works it out afresh."""
        return Guarantee(self._header.value)

    def policy(self, view: DaHuaView) -> dict[Move, float]:
        """How often to make each move, or nothing if the view's seat has no move to make.

        The guarantee is for a seat that draws every move of the round from this.
        """
        book, seat = self._book_and_seat(view)
        if not view.legal_moves:
            return {}
        if view.shaking:
            return {Action.ROLL if Action.ROLL in view.legal_moves else Action.KEEP: 1.0}
        policy = book._policy(seat, view, [move for _, move in view.history])
        if min(policy.values()) < 0 or not policy.keys() <= set(view.legal_moves):
            raise BadBook("book_damaged", name=self.name)
        return policy

    def covers(self, view: DaHuaView) -> bool:
        """Whether the view's seat has played as the book might have, so far this round.

        If it has not, ``policy`` still gives legal moves, but they mean nothing.
        """
        book, seat = self._book_and_seat(view)
        if view.shaking or view.dice is None:
            return True
        if book.rules.straight == "reshake" and book.rules.is_straight(view.dice):
            return False
        strategy, moves = book._strategy(seat), [move for _, move in view.history]
        path = strategy.path(moves)
        for made in range(seat, len(moves), 2):
            if moves[made] is Action.OPEN:
                return Action.OPEN in book._policy(seat, view, moves[:made])
            hand, hands = book._hand(seat, view)
            if len(path) <= made + 1 or not strategy.chances(path[made + 1], hands)[hand]:
                return False
        return True

    @property
    def _checksum(self) -> bytes:
        return _format.checksum(self._data)

    def _strategy(self, seat: int) -> Strategy:
        if seat not in self._strategies:
            self._strategies[seat] = _format.unpack(
                self._sections[seat], self._header, self._rules, seat, self.name
            )
        return self._strategies[seat]

    def _policy(self, seat: int, view: DaHuaView, moves: list[Move]) -> dict[Move, float]:
        """For the view's hand, after these moves."""
        hand, hands = self._hand(seat, view)
        return policy_of(self._strategy(seat).mix(moves, hands), hand)

    def _hand(self, seat: int, view: DaHuaView) -> tuple[int, int]:
        """The number of the view's hand, and how many hands the seat has."""
        if not view.dice:
            raise BadBook("book_needs_a_seat")
        hands = hands_of(self._rules, seat)
        return hands[tuple(sorted(view.dice))], len(hands)

    def _book_and_seat(self, view: DaHuaView) -> tuple["Book", int]:
        """The round's own book, and 0 if the view is the first caller's, else 1."""
        seat, starter = seat_of(view)
        return self._for_round(view.rules, starter), seat

    def _for_round(self, rules: DaHuaRules, starter: int) -> "Book":
        """Itself, or the part of a match's book that plays this round."""
        game, rounds = canonical_rules(rules, starter), self._rounds
        if book := (rounds or {canonical_rules(self._rules): self}).get(game):
            return book
        wanted = game if rules == self._rules else rules
        raise BadBook(
            "book_for_other_rules", name=self.name, rules=str(self._rules), wanted=str(wanted)
        )

    def _read_rounds(self) -> dict[DaHuaRules, "Book"]:
        games = rounds_of(self._rules)
        if len(games) != len(self._sections) or self._rules.max_stake > 1:
            raise BadBook("book_damaged", name=self.name)
        parts = [bytes(section) for section in self._sections]
        if any(_format.read_header(io.BytesIO(part), self.name)[0].rounds for part in parts):
            raise BadBook("book_damaged", name=self.name)
        books = (Book(part, name=self.name) for part in parts)
        rounds = {canonical_rules(book.rules): book for book in books}
        if rounds.keys() != set(games):
            raise BadBook("book_damaged", name=self.name)
        return rounds

    def __bytes__(self) -> bytes:
        return self._data

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self._data,)

    def __repr__(self) -> str:
        return f"<Book {self._rules}: exploitability {self.guarantee.exploitability:.5f}>"


def seat_of(view: DaHuaView) -> tuple[int, int]:
    """0 if the view is the first caller's, else 1; and the first caller's seat at the table."""
    if view.players != 2:
        raise BadBook("book_is_for_two", players=view.players)
    if view.seat is None or view.calling.spoken:
        raise BadBook("book_needs_a_seat")
    starter = view.first_caller
    return int(view.seat != starter), starter
