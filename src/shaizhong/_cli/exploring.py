"""An explored position, drawn in the terminal or written as JSON or CSV."""

import csv
import io
from typing import Any, Final

from shaizhong._cli.coaching import move_words
from shaizhong._cli.options import sentences, words
from shaizhong._cli.screen import Screen, digits
from shaizhong.coach._internal import (
    UNSETTLED,
    Exploration,
    ExploredHand,
    Overview,
    overview_of,
    percent,
    written_dice,
)

_MOST_MOVES: Final = 3


def position_fields(position: Exploration) -> dict[str, Any]:
    return {
        "rules": str(position.rules),
        "players": position.players,
        "calls": list(map(str, position.calls)),
        "source": position.source,
        "exploitability": position.exploitability,
        "rough": position.rough,
        "note": source_note(position),
        "moves": [{"move": str(move), "probability": p} for move, p in position.moves.items()],
        "hands": [
            {"dice": written_dice(hand.dice), "reach": hand.reach, "moves": _move_fields(hand)}
            for hand in position.hands
        ],
    }


def csv_text(position: Exploration) -> str:
    text = io.StringIO()
    columns = ("dice", "reach", "move", "probability", "win", "value", "source", "rough")
    writer = csv.DictWriter(text, columns, lineterminator="\n")
    writer.writeheader()
    basis = {"source": position.source, "rough": int(position.rough)}
    withheld = {"win": None, "value": None} if _is_unsettled(position) else {}
    for hand in position.hands:
        shared = basis | {"dice": written_dice(hand.dice), "reach": hand.reach}
        writer.writerows(shared | fields | withheld for fields in _move_fields(hand))
    return text.getvalue()


def source_note(position: Exploration) -> str:
    warning = "explore.unsettled" if _is_unsettled(position) else "explore.rough"
    rough = words(warning, gap=percent((position.exploitability or 0) / 2))
    return sentences(words(f"explore.source.{position.source}"), rough if position.rough else "")


def _is_unsettled(position: Exploration) -> bool:
    """Whether a book of the user's own is so rough that its chances of winning would mislead."""
    return (position.exploitability or 0) > UNSETTLED


def show_position(screen: Screen, position: Exploration, own_hand: ExploredHand | None) -> None:
    calls = list(map(move_words, position.calls))
    so_far = words("coach.calls", calls=calls) if calls else words("coach.first_call")
    screen.line(
        sentences(so_far, words("explore.turn", seat=position.seat + 1, players=position.players))
    )
    overview = overview_of(position)
    _show_kinds(screen, overview)
    _show_callers(screen, overview)
    if own_hand:
        _show_hand(screen, position, own_hand)
    screen.line()
    screen.line(source_note(position), style="dim")


def _show_kinds(screen: Screen, overview: Overview) -> None:
    listed, rows = words("list.separator").join, []
    for kind in overview.kinds:
        moves = [f"{move_words(each.of)} {percent(each.share)}" for each in kind.moves]
        if len(moves) > _MOST_MOVES:
            moves[_MOST_MOVES:] = ["…"]
        rows.append([listed(map(words, kind.traits)), percent(kind.reach), listed(moves)])
    screen.line()
    screen.table(
        rows, [words(f"explore.heading.{key}") for key in ("hand", "share", "does")], "<><"
    )


def _show_callers(screen: Screen, overview: Overview) -> None:
    rows = [
        [
            move_words(each.move),
            percent(each.share),
            *(percent(p) if p else "" for p in each.holdings),
        ]
        for each in overview.moves
    ]
    counts = map(str, range(len(overview.hands[0].dice) + 1))
    headings = [words("coach.heading.move"), words("coach.heading.play"), *counts]
    screen.line("\n", words("explore.holdings"))
    screen.table(rows, headings, "<".ljust(len(headings), ">"))


def _show_hand(screen: Screen, position: Exploration, hand: ExploredHand) -> None:
    screen.line("\n", digits(hand.dice))
    if not hand.reach:
        screen.line(words("explore.never_here"))
    has_win = not _is_unsettled(position)
    has_value = has_win and position.rules.max_stake > 1
    rows = [
        [move_words(move), percent(p)]
        + [percent(hand.win[move])] * has_win
        + [f"{hand.value[move]:+.2f}"] * has_value
        for move, p in hand.moves.items()
    ]
    win = "win" if position.players == 2 else "safe"
    columns = ["move", "play"] + [win] * has_win + ["value"] * has_value
    headings = [words(f"coach.heading.{column}") for column in columns]
    screen.table(rows, headings, "<".ljust(len(headings), ">"))


def _move_fields(hand: ExploredHand) -> list[dict[str, Any]]:
    return [
        {"move": str(move), "probability": p, "win": hand.win[move], "value": hand.value[move]}
        for move, p in hand.moves.items()
    ]
