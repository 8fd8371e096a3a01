"""An explored position, drawn in the terminal or written as JSON or CSV."""

import csv
import io
from collections.abc import Mapping
from typing import Any, Final

from shaizhong._cli.coaching import move_words
from shaizhong._cli.options import sentences, words
from shaizhong._cli.screen import Screen, digits
from shaizhong.coach._internal import (
    UNSETTLED,
    Exploration,
    ExploredHand,
    holdings,
    kinds_in,
    last_call,
    percent,
)
from shaizhong.dice import Dice
from shaizhong.games import Call, Move

#: The tables leave out moves that are rarer than this, and kinds of hand that are.
_RARE: Final = 0.005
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
            {"dice": _written(hand.dice), "reach": hand.reach, "moves": _move_fields(hand)}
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
        shared = basis | {"dice": _written(hand.dice), "reach": hand.reach}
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
    screen.line()
    _show_kinds(screen, position)
    screen.line()
    _show_callers(screen, position)
    if own_hand:
        screen.line()
        _show_hand(screen, position, own_hand)
    screen.line()
    screen.line(source_note(position), style="dim")


def _show_kinds(screen: Screen, position: Exploration) -> None:
    rows = [
        (_listed(*map(words, kind.traits)), percent(kind.reach), _commonest(kind.moves))
        for kind in kinds_in(position)
        if kind.reach >= _RARE
    ]
    headings = ("explore.heading.hand", "explore.heading.share", "explore.heading.does")
    screen.table(rows, list(map(words, headings)), "<><")


def _show_callers(screen: Screen, position: Exploration) -> None:
    screen.line(words("explore.holdings"))
    rows = []
    for move, share in position.moves.items():
        call = move if isinstance(move, Call) else last_call(position)
        if call and share >= _RARE:
            held = holdings(position.rules, position.callers(move), call)
            rows.append(
                [move_words(move), percent(share), *(percent(p) if p else "" for p in held)]
            )
    counts = list(map(str, range(len(position.hands[0].dice) + 1)))
    headings = [words("coach.heading.move"), words("coach.heading.play"), *counts]
    screen.table(rows, headings, "<".ljust(len(headings), ">"))


def _show_hand(screen: Screen, position: Exploration, hand: ExploredHand) -> None:
    screen.line(digits(hand.dice))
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


def _commonest(moves: Mapping[Move, float]) -> str:
    shown = [f"{move_words(move)} {percent(p)}" for move, p in moves.items() if p >= _RARE]
    return _listed(*shown[:_MOST_MOVES], *["…"] * (len(shown) > _MOST_MOVES))


def _listed(*items: str) -> str:
    return words("list.separator").join(items)


def _move_fields(hand: ExploredHand) -> list[dict[str, Any]]:
    return [
        {"move": str(move), "probability": p, "win": hand.win[move], "value": hand.value[move]}
        for move, p in hand.moves.items()
    ]


def _written(dice: Dice) -> str:
    return "".join(map(str, dice))
