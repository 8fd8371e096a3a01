"""The search for a strategy. Nothing here is trusted: the certificate checks what comes out.

It is counterfactual regret minimisation (CFR) inside a double oracle. Read it in this order:

- ``tables``, ``tree``: the rules as arrays, and the restricted game that CFR runs on.
- ``search``, ``schedule``: the main loop, and the constants that tune it.
- ``cfr``, ``best_response``, ``rebuild``: the loop's three steps, as compiled kernels.
- ``coordinator``, ``pruning``: a search for each seat, each without that seat's low calls.
- ``growth``: how a seat judges the moves that its tree lacks.
- ``sparsity``: the penalty that keeps a large tree's strategy small.
- ``quantize``, ``checkpoint``: a strategy for a book, and a solve on disk.
- ``traversal``, ``thread_pool``, ``simd``, ``jit``: what the kernels are built from.
"""
