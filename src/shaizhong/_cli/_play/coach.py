"""Asking the coach in the middle of a game."""

from shaizhong._cli import _coaching, _reviewing
from shaizhong._cli._play.sitting import Sitting
from shaizhong._cli._screen import Screen
from shaizhong.coach import CannotCoach, advise
from shaizhong.coach._review import SOLVES, review_of, sift
from shaizhong.games import DaHua


def show_hint(screen: Screen, sitting: Sitting) -> None:
    """Advice for a person who is alone with bots."""
    game = _da_hua(sitting)
    if len(sitting.people) > 1:
        raise CannotCoach("hints_only_alone")
    with _coaching.thinking():
        advice = advise(game.view(sitting.people[0]))
    _coaching.show_advice(screen, advice, sitting.names)


def show_last_round(screen: Screen, sitting: Sitting) -> None:
    """A review of the latest finished round, with only the dice that its record holds."""
    finished = sitting.record().rounds[: None if _da_hua(sitting).over else -1]
    if not finished:
        raise CannotCoach("round_not_reviewable")
    with _reviewing.progress_bar() as track:
        review = review_of(*sift([(len(finished), finished[-1])]), SOLVES, None, track)
    people = {sitting.names[seat] for seat in sitting.people}
    faults = [move for move in review.costliest(len(review.moves)) if move.player in people]
    _reviewing.show_moves(screen, review)
    _reviewing.explain(screen, faults[:1])


def _da_hua(sitting: Sitting) -> DaHua:
    if not isinstance(sitting.game, DaHua):
        raise CannotCoach("no_choices_to_review")
    return sitting.game
