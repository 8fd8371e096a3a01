"""A model of how each player calls and opens, learned from the cups that lift, and a look ahead
against it. ``shark`` and the coach share it.
"""
