"""Asking the coach in the middle of a game."""

from shaizhong._cli import _coaching, _reviewing
from shaizhong._cli._play.session import Session
from shaizhong._cli._screen import Screen
from shaizhong.bots import get_bot
from shaizhong.coach import CannotCoach, advise
from shaizhong.coach._internal import BOOK_BOTS, SOLVES, review_of, sift
from shaizhong.games import DaHua
from shaizhong.notation import Record


def show_hint(screen: Screen, session: Session) -> None:
    """Advice for a person who is alone with bots."""
    game = _da_hua(session)
    if len(session.at_keyboard) > 1:
        raise CannotCoach("hints_only_alone")
    if not session.people:
        raise CannotCoach("out_of_the_match", player=session.at_keyboard[0])
    past = None if _is_duel_with_book(session) else Record(session.record().rounds[:-1])
    with _coaching.thinking():
        advice = advise(game.view(session.people[0]), record=past, names=session.names)
    _coaching.show_advice(screen, advice, session.names)


def show_last_round(screen: Screen, session: Session) -> None:
    """A review of the latest finished round, with only the dice that its record holds."""
    finished = session.record().rounds[: None if _da_hua(session).over else -1]
    if not finished:
        raise CannotCoach("round_not_reviewable")
    with _reviewing.progress_bar() as track:
        review = review_of(*sift([(len(finished), finished[-1])]), SOLVES, None, track)
    people = session.at_keyboard
    faults = [move for move in review.costliest(len(review.moves)) if move.player in people]
    _reviewing.show_moves(screen, review)
    _reviewing.explain(screen, faults[:1])


def _is_duel_with_book(session: Session) -> bool:
    kinds = tuple(type(get_bot(name)) for name in BOOK_BOTS)
    playing = [seat for seat in session.seats if seat.name in session.names]
    return len(playing) == 2 and any(isinstance(seat.bot, kinds) for seat in playing)


def _da_hua(session: Session) -> DaHua:
    if not isinstance(session.game, DaHua):
        raise CannotCoach("no_choices_to_review")
    return session.game
