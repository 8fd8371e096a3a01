"""What the other packages may use besides the public names. No release promises any of it."""

from shaizhong.odds._bluffs import is_bluff
from shaizhong.odds._calls import Outlook, cup_counts, unseen_ways
from shaizhong.odds._throws import BowlRules, checked_mark

__all__ = ["BowlRules", "Outlook", "checked_mark", "cup_counts", "is_bluff", "unseen_ways"]
