"""The Da Hua coach: advice on a position, reviews of records, and puzzles.

It judges from one seat's view alone, so nothing that it says depends on dice that were hidden.
"""

from shaizhong.coach._advice import Advice, advise
from shaizhong.coach._explore import explore
from shaizhong.coach._position import read_position
from shaizhong.coach._puzzle import puzzle
from shaizhong.coach._reasons import CannotCoach
from shaizhong.coach._review import Review, review
from shaizhong.coach._tells import Habits, tells

__all__ = [
    "Advice",
    "CannotCoach",
    "Habits",
    "Review",
    "advise",
    "explore",
    "puzzle",
    "read_position",
    "review",
    "tells",
]
