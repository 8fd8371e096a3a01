"""The engine behind ``master``, ``shark`` and the coach: one model of a player, and one search."""
