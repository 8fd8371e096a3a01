"""The ``master`` bot.

Its full-table method works on a batch of rounds at once, so that play and training share one
implementation. Comments give an array's axes in brackets, without the leading axis of rounds.
"""
