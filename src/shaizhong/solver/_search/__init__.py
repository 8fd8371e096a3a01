"""The search for a strategy. Nothing here is trusted: the certificate checks what comes out.

It is counterfactual regret minimisation (CFR) inside a double oracle. Read it in this order:

- ``tables``, ``tree``: the rules as arrays, and the restricted game that CFR runs on.
- ``search``: the main loop, and the constants that tune it.
- ``cfr``, ``best_response``, ``rebuild``: the loop's three steps, as compiled kernels.
- ``coordinator``, ``pruning``: a search for each seat, each without that seat's low calls.
- ``position_coordinator``: the same for the rest of a round, for the coach.
- ``sparsity``: the penalty that keeps a large tree's strategy small.
- ``quantize``, ``checkpoint``: a strategy for a book, and a solve on disk.
- ``threads``, ``jit``: what the kernels are built from.
"""
