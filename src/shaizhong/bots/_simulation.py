"""What a bot is, and the one loop in which bots play each other, in any of the games."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Protocol, TypeVar

from shaizhong.dice import Dice, roll
from shaizhong.games import Action, Game, Move, View

AnyGame = TypeVar("AnyGame", bound=Game)


class Bot(Protocol):
    """A bot that learns its table also has ``choose_with_memory(view, rng, memory)``, which is then
    called in place of ``choose`` with its seat's ``Memory``.
    """

    def choose(self, view: View, rng: Random) -> Move | None:
        """One of ``view.legal_moves``, or None to pass when play is not waiting for this seat.

        All of a bot's chance comes from ``rng``.
        """


def asking_order(game: Game) -> list[int]:
    """Seats that may move out of turn come first, from the seat on turn round, and may pass."""
    awaited = game.awaited
    return [*(seat for seat in game.actors if seat not in awaited), *awaited]


def next_move(game: Game, bots: Sequence[Bot | None], rng: Random) -> tuple[int, Move] | None:
    """The next move by a bot, with its seat, or None if play is waiting only for people.

    A person's seat holds None.
    """
    for seat in asking_order(game):
        bot = bots[seat]
        if bot is not None and (move := bot.choose(game.view(seat), rng)) is not None:
            return seat, move
    return None


def play_out(
    game: AnyGame, bots: Sequence[Bot | None], rng: Random, cups: Sequence[Random] | None = None
) -> Iterator[tuple[int, Move, Dice | None, AnyGame]]:
    """Play until the game ends or waits for a person, yielding (seat, move, dice, game after).

    With ``cups``, each seat rolls from its own generator, so its dice do not depend on the play.
    """
    while (chosen := next_move(game, bots, rng)) is not None:
        seat, move = chosen
        dice = None
        if move is Action.ROLL:
            count, sides = game.dice_to_roll(seat)
            dice = roll(count, cups[seat] if cups else rng, sides)
        game = game.apply(seat, move, dice)
        yield seat, move, dice, game
