"""The part of the inner interface that needs NumPy, which is slow to import."""

from shaizhong.bots._engine.figures import (
    Figures,
    Imitated,
    Source,
    draw,
    estimate,
    estimates,
    likely_hands,
    wins_by_table,
)
from shaizhong.bots._engine.learning import STRANGER, STYLES, learned_from, read_players
from shaizhong.bots._engine.policy import PlayerModel
from shaizhong.bots._hands import SUITS, Hands, hands_for, suit_of
from shaizhong.bots._master import MasterBot
