"""Side processes, which do all the heavy work of a server process, so that no table waits for it.

``processes`` says which there are, and ``client`` is the server's end of one. Inside it,
``serving`` takes jobs, ``scheduler`` shares the time between tables, and jobs share the ``desk``.
"""
