"""Who plays a record's next round, and under what rules, unless a header says otherwise."""

from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from shaizhong.errors import IllegalMove
from shaizhong.games import DaHua, DaHuaRules, Game, Match
from shaizhong.games._internal import AnyRules, game_type
from shaizhong.notation._record import Entry, Round


class Lineup(Struct, frozen=True):
    """The reader and the writer each follow one, so the writer knows what it may leave unsaid."""

    rules: AnyRules
    #: The whole table, with any who are out of the match.
    players: tuple[str, ...]
    starter: int = 0
    #: The match, from when a round of it has counted until it is won.
    match: Match | None = None

    @classmethod
    def leading_to(cls, round_: Round, expected: "Lineup | None") -> "Lineup":
        """The expected lineup if this round is its own, and otherwise one that starts with it."""
        if expected and expected.round() == replace(round_, entries=(), void=False):
            return expected
        return cls(round_.rules, round_.players, round_.starter)

    @property
    def playing(self) -> tuple[str, ...]:
        if self.match is None:
            return self.players
        return tuple(self.players[seat] for seat in self.match.seats)

    def round(self, *entries: Entry) -> Round:
        if self.match is None:
            return Round(self.rules, self.players, entries, self.starter)
        game = self.match.next_round()
        return Round(game.rules, self.playing, entries, game.starter)

    def seat_in_round(self, seat: int) -> int:
        if self.match is None:
            return seat
        if not self.match.dice[seat]:
            raise IllegalMove("out_of_the_match", player=self.players[seat])
        return self.match.seats.index(seat)

    def after(self, game: Game) -> Self:
        """Once this lineup's round has got as far as ``game``."""
        starter = game_type(game.name).next_starter(game)
        if starter is None:
            return self
        if not (isinstance(self.rules, DaHuaRules) and self.rules.lose == "die"):
            return replace(self, starter=starter)
        assert isinstance(game, DaHua)
        match = self.match or Match.start(len(self.players), self.rules, starter=self.starter)
        match = match.after(game)
        going_on = None if match.over else match
        return replace(self, rules=match.rules, starter=match.starter, match=going_on)
