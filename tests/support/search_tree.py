"""Reading a solver's tree, apart from its kernels."""

from shaizhong.solver._search.tree import SPAN, STATE


def owners_moves(search):
    """Each move of the search's owner: its line of play as states of the tables, and its node."""
    path = []
    for number, node in enumerate(search.tree.nodes[: search.tree.size.nodes].tolist()):
        path = [(end, state) for end, state in path if end > number]
        depth = len(path)
        path.append((number + node[SPAN], node[STATE]))
        if depth > 1 and depth % 2 == search.owner:  # the first two nodes are the deal
            yield tuple(state for _, state in path), node
