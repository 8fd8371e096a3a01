"""What the other packages may use besides the public names. No release promises any of it."""

from shaizhong.coach._advice import Choice, Cup, advice_from, check_may_speak
from shaizhong.coach._explore import (
    Exploration,
    ExploredHand,
    explored,
    read_line,
    rules_to_explore,
)
from shaizhong.coach._figures import UNSETTLED, exact_for, figures_for, wants_exact
from shaizhong.coach._opponents import Opponents, as_seen, strangers, styles_of_bots
from shaizhong.coach._overview import Overview, Share, overview_of
from shaizhong.coach._position import before_keeping, next_round, read_named_position
from shaizhong.coach._puzzle import FIRST_RATING, Puzzle, mistakes_in
from shaizhong.coach._reasons import Reason, percent, written, written_dice
from shaizhong.coach._review import (
    Decision,
    JudgedMove,
    Lesson,
    ProgressTracker,
    SkippedMove,
    judged,
    numbered_rounds,
    players_in,
    review_of,
    sift,
)
from shaizhong.coach._tells import (
    Evidence,
    Spot,
    Tell,
    habits_in,
    rounds_that_count,
    spots_in,
)
