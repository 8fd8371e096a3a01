"""The Da Hua coach: advice on a position, reviews of records, and puzzles.

It judges from one seat's view alone, so nothing that it says depends on dice that were hidden.
"""

from shaizhong.coach._advice import Advice, Choice, Cup, advise
from shaizhong.coach._explore import Exploration, ExploredHand, explore
from shaizhong.coach._position import read_position
from shaizhong.coach._puzzle import Puzzle, puzzle
from shaizhong.coach._reasons import CannotCoach, Reason
from shaizhong.coach._review import JudgedMove, Lesson, Review, SkippedMove, review
from shaizhong.coach._tells import Evidence, Habits, Tell, tells

__all__ = [
    "Advice",
    "CannotCoach",
    "Choice",
    "Cup",
    "Evidence",
    "Exploration",
    "ExploredHand",
    "Habits",
    "JudgedMove",
    "Lesson",
    "Puzzle",
    "Reason",
    "Review",
    "SkippedMove",
    "Tell",
    "advise",
    "explore",
    "puzzle",
    "read_position",
    "review",
    "tells",
]
