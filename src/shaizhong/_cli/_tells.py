"""Players' habits, drawn in the terminal or written as JSON."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, Final

from rich.cells import cell_len

from shaizhong._cli._screen import Screen
from shaizhong._cli.options import language, words
from shaizhong.coach import Evidence, Habits, Tell

_BAR_WIDTH: Final = 20


def fields_of(habits: Habits) -> dict[str, Any]:
    tells = [asdict(tell) | {"text": tell.message(language())} for tell in habits.tells]
    return asdict(habits) | {"tells": tells}


def show_players(screen: Screen, players: Mapping[str, Habits], *, own: bool) -> None:
    for name, habits in players.items():
        screen.line((name, "bold"), "  ", (words("tells.rounds", count=habits.rounds), "dim"))
        for tell in habits.tells:
            _show_tell(screen, name, tell, own=own)
            screen.line()
        notes = _notes(habits)
        for note in notes:
            screen.line("  ", words(note))
        if notes:
            screen.line()
    if not players:
        screen.line(words("tells.nobody"))
    if tells := [tell for habits in players.values() for tell in habits.tells]:
        screen.line(words("tells.note"), style="dim")
    if any(tell.cost is not None for tell in tells):
        screen.line(words("tells.cost_note"), style="dim")


def _show_tell(screen: Screen, name: str, tell: Tell, *, own: bool) -> None:
    shown = tell.evidence
    screen.line("  ", tell.message(language()))
    theirs, sound = shown.count / shown.spots, shown.sound / shown.spots
    _show_bars(screen, [(name, theirs, "yellow", ""), (words("tells.sound"), sound, "green", "")])
    screen.line("  ", words(f"tell.{tell.habit}.{'fix' if own else 'use'}"))
    if tell.cost is not None:
        screen.line("  ", words("tells.cost", cost=f"{tell.cost:.1f}"))
    evenings = [(number, each) for number, each in enumerate(tell.evenings, 1) if each.spots]
    if own and len(evenings) > 1:
        _show_bars(screen, [_evening_bar(number, each) for number, each in evenings])


def _notes(habits: Habits) -> list[str]:
    if habits.too_few_moves:
        return [] if habits.tells else ["tells.too_few_moves"]
    return ["tells.none"] * (not habits.tells) + ["tells.too_few_dice"] * habits.too_few_dice


def _evening_bar(number: int, shown: Evidence) -> tuple[str, float, str, str]:
    note = words("tells.trend_row", count=shown.count, spots=shown.spots, sound=round(shown.sound))
    return words("tells.evening", number=number), shown.count / shown.spots, "yellow", note


def _show_bars(screen: Screen, bars: list[tuple[str, float, str, str]]) -> None:
    """Each bar is a label, a share, a colour and a note."""
    full, empty = ("#", ".") if screen.console.options.ascii_only else ("█", "░")
    widest = max(cell_len(label) for label, *_ in bars)
    for label, share, colour, note in bars:
        length = round(share * _BAR_WIDTH)
        screen.line(
            f"    {label}{' ' * (widest - cell_len(label))}  ",
            (full * length, colour),
            (empty * (_BAR_WIDTH - length), "dim"),
            f" {share:4.0%}",
            (note and f"  {note}", "dim"),
        )
