"""The ``master`` bot.

Its full-table method works on a batch of rounds at once, so that play and training share one
implementation. Comments give an array's axes in brackets, without the leading axis of rounds.

``public_belief`` holds what the calls say of every cup. ``belief_update`` builds it call by call,
with likelihoods from ``opponent_model``. ``belief`` adds one seat's own hand, ``evaluation`` scores
that seat's candidate moves, and ``estimate`` mixes them into the policy that ``bot`` plays.
"""
