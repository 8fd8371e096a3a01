"""What the other packages may use besides the public names. No release promises any of it."""

from shaizhong.odds._calls import CallOdds, cup_counts, is_bluff, unseen_ways
from shaizhong.odds._throws import BowlRules, checked_mark
