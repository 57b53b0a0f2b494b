"""Where to draw the nodes of a network, so that every arrow points down."""

import numpy as np

from .network import BayesNet

Places = dict[str, tuple[float, float]]


def layout(net: BayesNet) -> Places:
    """A place (x, y) for each node: one row below its lowest parent, and near its parents.

    A node with no parents stands one row above its highest child.
    """
    depth: dict[str, int] = {}
    for name in net.names:
        depth[name] = 1 + max((depth[parent] for parent in net.parents[name]), default=-1)
    children = {name: net.children(name) for name in net.names if not net.parents[name]}  # of roots
    depth |= {name: min((depth[v] for v in children[name]), default=1) - 1 for name in children}
    places: Places = {}

    def near(name: str) -> float:
        """The mean x of a node's parents so far, or for a root of its children's other parents."""
        family = children.get(name, [name])
        above = [places[u][0] for v in family for u in net.parents[v] if u in places]
        return float(np.mean(above or [0]))

    for level in range(max(depth.values()) + 1):
        row = sorted((name for name in net.names if depth[name] == level), key=near)
        places |= {name: (1.5 * (i - (len(row) - 1) / 2), -level) for i, name in enumerate(row)}
    return places
