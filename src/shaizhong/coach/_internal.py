"""What the other packages may use besides the public names. No release promises any of it."""

from shaizhong.coach._advice import advice_against, advice_from, check_may_speak, leaves_book
from shaizhong.coach._cups import fair_average, telling_cups
from shaizhong.coach._explore import (
    explored_afresh,
    explored_by_book,
    is_unsettled,
    read_line,
    rules_to_explore,
)
from shaizhong.coach._figures import (
    Figures,
    Scale,
    estimated,
    from_book,
    from_solve,
    is_solvable,
    is_stored,
    scale_of,
)
from shaizhong.coach._forecast import forecast
from shaizhong.coach._hand_kinds import Kind, Sort, holdings, kinds_in, last_call, sort_of
from shaizhong.coach._mistakes import Mistake, mistakes_in
from shaizhong.coach._opponents import BOOK_BOTS, Opponents, as_seen, styles_of_bots
from shaizhong.coach._position import before_keeping, read_named_position
from shaizhong.coach._reasons import percent, shown_fields
from shaizhong.coach._recorded_table import best_fit, next_tables
from shaizhong.coach._review import (
    SOLVES,
    Decision,
    ProgressTracker,
    decisions_in,
    judged_with,
    looked_at_twice,
    numbered_rounds,
    review_of,
    sift,
    unsolved,
    worth_second_looks,
)
from shaizhong.coach._seating import Seating, seating_of, unmatched
from shaizhong.coach._spots import Spot, spots_in
from shaizhong.coach._tells import PlayedRound, habits_of, tells_in
from shaizhong.coach._written import written

__all__ = [
    "BOOK_BOTS",
    "SOLVES",
    "Decision",
    "Figures",
    "Kind",
    "Mistake",
    "Opponents",
    "PlayedRound",
    "ProgressTracker",
    "Scale",
    "Seating",
    "Sort",
    "Spot",
    "advice_against",
    "advice_from",
    "as_seen",
    "before_keeping",
    "best_fit",
    "check_may_speak",
    "decisions_in",
    "estimated",
    "explored_afresh",
    "explored_by_book",
    "fair_average",
    "forecast",
    "from_book",
    "from_solve",
    "habits_of",
    "holdings",
    "is_solvable",
    "is_stored",
    "is_unsettled",
    "judged_with",
    "kinds_in",
    "last_call",
    "leaves_book",
    "looked_at_twice",
    "mistakes_in",
    "next_tables",
    "numbered_rounds",
    "percent",
    "read_line",
    "read_named_position",
    "review_of",
    "rules_to_explore",
    "scale_of",
    "seating_of",
    "shown_fields",
    "sift",
    "sort_of",
    "spots_in",
    "styles_of_bots",
    "telling_cups",
    "tells_in",
    "unmatched",
    "unsolved",
    "worth_second_looks",
    "written",
]
