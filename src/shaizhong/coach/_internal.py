"""What the other packages may use besides the public names. No release promises any of it."""

from shaizhong.coach._advice import advice_for, check_may_speak
from shaizhong.coach._explore import (
    Kind,
    Sort,
    explored,
    holdings,
    kinds_in,
    last_call,
    read_line,
    rules_to_explore,
    sort_of,
)
from shaizhong.coach._figures import (
    UNSETTLED,
    Sources,
    figures_for,
    from_book,
    from_solve,
    is_stored,
    wants_exact,
)
from shaizhong.coach._opponents import Opponents, as_seen, strangers, styles_of_bots
from shaizhong.coach._position import (
    before_keeping,
    next_round,
    read_named_position,
    turned,
)
from shaizhong.coach._puzzle import FIRST_RATING, mistakes_in
from shaizhong.coach._reasons import percent, written
from shaizhong.coach._review import (
    Decision,
    ProgressTracker,
    judged,
    numbered_rounds,
    review_of,
    sift,
)
from shaizhong.coach._tells import PlayedRound, Spot, habits_of, spots_in, tells_in

__all__ = [
    "FIRST_RATING",
    "UNSETTLED",
    "Decision",
    "Kind",
    "Opponents",
    "PlayedRound",
    "ProgressTracker",
    "Sort",
    "Sources",
    "Spot",
    "advice_for",
    "as_seen",
    "before_keeping",
    "check_may_speak",
    "explored",
    "figures_for",
    "from_book",
    "from_solve",
    "habits_of",
    "holdings",
    "is_stored",
    "judged",
    "kinds_in",
    "last_call",
    "mistakes_in",
    "next_round",
    "numbered_rounds",
    "percent",
    "read_line",
    "read_named_position",
    "review_of",
    "rules_to_explore",
    "sift",
    "sort_of",
    "spots_in",
    "strangers",
    "styles_of_bots",
    "tells_in",
    "turned",
    "wants_exact",
    "written",
]
