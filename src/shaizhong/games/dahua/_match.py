"""A match: rounds under ``lose=die``, until one player is left."""

import dataclasses
from typing import Self

from msgspec import Struct

from shaizhong.errors import BadRules, IllegalMove
from shaizhong.games._interface import Game
from shaizhong.games.dahua._ladder import CROWD
from shaizhong.games.dahua._round import DaHua
from shaizhong.games.dahua._rules import DaHuaRules


class Match(Struct, frozen=True):
    """Where a match stands between rounds. Make one with ``start``.

    A round seats only those who are still in: its seat ``n`` is the match's ``seats[n]``.
    """

    rules: DaHuaRules
    #: What each seat holds. A seat with none is out.
    dice: tuple[int, ...]
    #: Who starts the next round, or once the match is over the next match.
    starter: int = 0
    #: The next round is a palifico round.
    palifico: bool = False
    #: The seats that have been down to one die. Each brings about at most one palifico round.
    had_one_die: tuple[int, ...] = ()

    @classmethod
    def start(cls, players: int = 2, rules: DaHuaRules | str = "dudo", *, starter: int = 0) -> Self:
        """With full cups, unless the rules give ``dice-left``."""
        rules = DaHua.start(players, rules, starter=starter).rules
        if rules.lose != "die":
            raise BadRules("not_a_match", needed="lose=die")
        dice, full = rules.dice_per_seat(players), rules.full_cups(players)
        fallen = tuple(seat for seat in range(players) if dice[seat] == 1 < full[seat])
        return cls(rules.at_match_start(), dice, starter, rules.palifico_round, fallen)

    @property
    def players(self) -> int:
        return len(self.dice)

    @property
    def seats(self) -> tuple[int, ...]:
        """Those who are still in."""
        return tuple(seat for seat, held in enumerate(self.dice) if held)

    @property
    def over(self) -> bool:
        return len(self.seats) == 1

    @property
    def winner(self) -> int | None:
        return self.seats[0] if self.over else None

    def next_round(self) -> DaHua:
        """The round to be played now, in which nobody has shaken yet."""
        if self.over:
            raise IllegalMove("match_over")
        seats, full = self.seats, self.rules.dice
        rules = dataclasses.replace(
            self.rules,
            dice=full if isinstance(full, int) else tuple(full[seat] for seat in seats),
            dice_left=tuple(self.dice[seat] for seat in seats),
            palifico_round=self.palifico,
        )
        return DaHua.start(len(seats), rules, starter=seats.index(self.starter))

    def after(self, finished: DaHua) -> "Match":
        """The match once the round from ``next_round`` has been played out."""
        due, seats = self.next_round(), self.seats
        if (finished.rules, finished.players) != (due.rules, due.players):
            raise IllegalMove("round_of_another_match")
        if finished.result is None or (chosen := finished.next_starter()) is None:
            raise IllegalMove("round_not_over")
        starter, dice = seats[chosen], list(self.dice)
        for seat, score in zip(seats, finished.scores, strict=True):
            dice[seat] -= score.lost
        if finished.result.loser is None:
            dice[starter] = min(dice[starter] + 1, self.rules.full_cups(self.players)[starter])
        elif self.rules.starter == "next" and finished.result.ending != "exact":
            starter = (seats[finished.starter] + 1) % self.players
        fallen = [s for s in seats if dice[s] == 1 < self.dice[s] and s not in self.had_one_die]
        still_in = sum(map(bool, dice))
        palifico = bool(self.rules.palifico and fallen) and still_in >= CROWD
        if palifico:
            starter = fallen[0]
        while still_in > 1 and not dice[starter]:
            starter = (starter + 1) % self.players
        return Match(self.rules, tuple(dice), starter, palifico, (*self.had_one_die, *fallen))

    def next_match(self) -> "Match":
        """A new match at the same table, with full cups."""
        if not self.over:
            raise IllegalMove("match_not_over")
        return Match.start(self.players, self.rules, starter=self.starter)


def match_after(game: Game) -> Match | None:
    """The dice that a finished round of a match leaves its own seats. None for any other game."""
    if not (isinstance(game, DaHua) and game.over and game.rules.lose == "die"):
        return None
    return Match.start(game.players, game.rules, starter=game.starter).after(game)
