"""Several server processes behind one port.

The parent accepts each connection and hands it to a worker, choosing by the table in its request.
Any worker can serve any table, so a poor choice only costs time. A good one means that a move is
judged once and read back by nobody, that a bot thinks once, and that the coach's cache is found.
"""
