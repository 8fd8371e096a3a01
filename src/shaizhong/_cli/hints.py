"""Asking the coach in the middle of a game, and what it says after one against ``shark``."""

from collections.abc import Sequence
from functools import partial

from shaizhong._cli import coaching
from shaizhong._cli.screen import Screen
from shaizhong._cli.session import Session
from shaizhong.bots._estimation import read_players
from shaizhong.coach import CannotCoach, tells
from shaizhong.coach._internal import (
    advice_from,
    as_seen,
    check_may_speak,
    exact_for,
    figures_for,
    review_of,
)
from shaizhong.games import DaHua
from shaizhong.notation._internal import Replay


def show_hint(screen: Screen, session: Session) -> None:
    """Advice for a person who is alone with bots."""
    game = _da_hua(session)
    if len(session.at_keyboard) > 1:
        raise CannotCoach("hints_only_alone")
    if not session.people:
        raise CannotCoach("out_of_the_match", player=session.at_keyboard[0])
    check_may_speak(view := game.view(session.people[0]))
    with coaching.thinking():
        models = read_players(session.record().rounds[:-1])
        opponents = as_seen(view, session.names, models, _kinds(session, session.names))
        advice = advice_from(figures_for(view, opponents, exact_for(view, opponents)), opponents)
    coaching.show_headline(screen, advice)
    coaching.show_advice(screen, advice, session.names)


def show_last_round(screen: Screen, session: Session) -> None:
    """A review of the latest finished round, by what a hint would have known of the players."""
    finished = session.record().rounds[: None if _da_hua(session).over else -1]
    if not finished:
        raise CannotCoach("round_not_reviewable")
    names, models = finished[-1].players, read_players(finished[:-1])
    opponents_at = partial(as_seen, names=names, models=models, bots=_kinds(session, names))
    with coaching.progress_bar() as track:
        review = review_of([(len(finished), finished[-1])], None, opponents_at, track)
    people = session.at_keyboard
    faults = [move for move in review.costliest(len(review.moves)) if move.player in people]
    coaching.show_moves(screen, review)
    coaching.explain(screen, faults[:1])


def show_habits(screen: Screen, replayed: Replay, people: Sequence[str]) -> None:
    has_played = any(isinstance(game, DaHua) and game.over for game in replayed.games)
    for person in people if has_played else ():
        with coaching.progress_bar() as track:
            report = tells(replayed.record, player=person, progress=track)
        if report[person].tells:
            screen.line()
            coaching.show_players(screen, report, own=True)


def _kinds(session: Session, names: Sequence[str]) -> list[str | None]:
    kinds = {seat.name: seat.kind for seat in session.seats}
    return [kinds[name] for name in names]


def _da_hua(session: Session) -> DaHua:
    if not isinstance(session.game, DaHua):
        raise CannotCoach("no_choices_to_review")
    return session.game
