"""Playing in the terminal. Each game's module here names its ``InteractivePlay`` as ``PART``."""

from contextlib import suppress
from pathlib import Path

from shaizhong._cli.files import claim_file, write_file
from shaizhong._cli.options import words
from shaizhong._cli.play.interactive import Quit
from shaizhong._cli.play.session import Session, take_seats
from shaizhong._cli.results import game_title
from shaizhong._cli.screen import Screen, is_interactive
from shaizhong._text import quotable
from shaizhong.bots._internal import has_memory
from shaizhong.games._internal import game_type
from shaizhong.notation import replay, write_record
from shaizhong.notation._internal import Replay

__all__ = ["Session", "play", "take_seats"]


def play(session: Session, rounds: int | None, save: Path | None, *, to_stderr: bool) -> Replay:
    """Play until the game or the input ends. However it ends, the record is kept."""
    if save:
        claim_file(save, "--save")
    screen, game = Screen(stderr=to_stderr), session.game
    screen.line(game_title(game), style="bold")
    screen.line(words("term.seated", players=[seat.title for seat in session.seats]))
    screen.line(words("term.how_to_ask"), style="dim")
    steps = game_type(game.name).part(__name__)(session, screen).play(rounds)
    try:
        with suppress(Quit):
            for _ in steps:
                # A person may close the window at any time, so their record is saved as they go.
                if save and is_interactive():
                    write_file(save, write_record(session.record()).encode())
    finally:
        if save:
            write_file(save, write_record(session.record()).encode())
        screen.line()
        session.tally().show(screen)
        if save:
            screen.line(words("term.saved", path=quotable(str(save))))
    replayed = replay(session.record())
    if any(has_memory(seat.bot) for seat in session.seats):
        from shaizhong._cli.play.coach import show_habits  # NumPy is slow to import

        show_habits(screen, replayed, session.at_keyboard)
    return replayed
