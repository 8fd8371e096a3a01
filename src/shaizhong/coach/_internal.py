"""What the other packages may use besides the public names. No release promises any of it."""

from shaizhong.coach._advice import advice_from, check_may_speak
from shaizhong.coach._cups import fair_average, telling_cups
from shaizhong.coach._explore import (
    explored_afresh,
    explored_by_book,
    is_unsettled,
    read_line,
    rules_to_explore,
)
from shaizhong.coach._figures import (
    Scale,
    Sources,
    figures_for,
    from_book,
    from_solve,
    is_stored,
    scale_of,
    sources_with,
    wants_exact,
)
from shaizhong.coach._hand_kinds import Kind, Sort, holdings, kinds_in, last_call, sort_of
from shaizhong.coach._opponents import Opponents, as_seen, styles_of_bots
from shaizhong.coach._position import before_keeping, read_named_position
from shaizhong.coach._puzzle import Mistake, mistakes_in, numbered_puzzle
from shaizhong.coach._reasons import percent, shown_fields, written
from shaizhong.coach._recorded_table import best_fit, next_tables
from shaizhong.coach._review import (
    Decision,
    ProgressTracker,
    decisions_in,
    judged,
    numbered_rounds,
    review_of,
    sift,
    unsolved,
)
from shaizhong.coach._seating import Seating, seating_of, unmatched
from shaizhong.coach._spots import Spot, spots_in
from shaizhong.coach._tells import PlayedRound, habits_of, tells_in

__all__ = [
    "Decision",
    "Kind",
    "Mistake",
    "Opponents",
    "PlayedRound",
    "ProgressTracker",
    "Scale",
    "Seating",
    "Sort",
    "Sources",
    "Spot",
    "advice_from",
    "as_seen",
    "before_keeping",
    "best_fit",
    "check_may_speak",
    "decisions_in",
    "explored_afresh",
    "explored_by_book",
    "fair_average",
    "figures_for",
    "from_book",
    "from_solve",
    "habits_of",
    "holdings",
    "is_stored",
    "is_unsettled",
    "judged",
    "kinds_in",
    "last_call",
    "mistakes_in",
    "next_tables",
    "numbered_puzzle",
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
    "sources_with",
    "spots_in",
    "styles_of_bots",
    "telling_cups",
    "tells_in",
    "unmatched",
    "unsolved",
    "wants_exact",
    "written",
]
