"""A Bayesian network: a graph with no cycles, and a conditional table at each node."""

from collections.abc import Iterable, Mapping, Sequence, Set
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike

from .._core import Array, Checked, Rng, as_count, as_integers, as_parameter, check_room
from .._core.inputs import as_probabilities

Evidence = Mapping[str, int]  # the state of each observed node
Samples = dict[str, Array]  # the state of each node in each sample: arrays of shape (n,)
Count = Annotated[int, lambda n, net: as_sample_count(n, len(net.names))]
Observed = Annotated[Any, lambda evidence, net, *_: net.as_evidence(evidence)]  # or None


class BayesNet(Checked):
    """p(s) = Π_i p(s_i | parents of i), given as `{name: (parents, table)}` in any order.

    `table[parent states..., own state]` is a probability, so the last axis sums to one.

    names: the nodes, parents before children.
    parents, tables, sizes: each node's parents, table and number of states, under its name.
    """

    def __init__(self, nodes: Mapping[str, tuple[Sequence[str], ArrayLike]]) -> None:
        if not isinstance(nodes, Mapping) or not nodes:
            raise ValueError("a network needs a dictionary {name: (parents, table)}, not empty")
        self.parents = {name: _as_parents(name, nodes) for name in nodes}
        try:
            self.names = tuple(TopologicalSorter(self.parents).static_order())
        except CycleError as error:
            cycle = " → ".join(map(str, error.args[1]))
            raise ValueError(f"the graph has a cycle: {cycle}") from None
        self._children: dict[str, list[str]] = {name: [] for name in self.names}
        self.tables: dict[str, Array] = {}
        self.sizes: dict[str, int] = {}
        for name in self.names:
            rows = tuple(self.sizes[parent] for parent in self.parents[name])
            self.tables[name] = _as_conditional(name, nodes[name][1], rows)
            self.sizes[name] = self.tables[name].shape[-1]
            for parent in self.parents[name]:
                self._children[parent].append(name)

    def __repr__(self) -> str:
        return f"<BayesNet of {', '.join(map(str, self.names))}>"

    def children(self, name: str) -> list[str]:
        """The nodes that have `name` as a parent."""
        return list(self._children[self.as_name(name)])

    def markov_blanket(self, name: str) -> set[str]:
        """A node's parents, its children, and its children's other parents."""
        families = [(member, *self.parents[member]) for member in (*self.children(name), name)]
        return set().union(*families) - {name}

    def ancestral(self, names: Iterable[str]) -> "BayesNet":
        """The network of these nodes and their ancestors. All the others sum out to one."""
        kept = {self.as_name(name) for name in names}
        for name in reversed(self.names):
            if name in kept:
                kept.update(self.parents[name])
        return BayesNet({v: (self.parents[v], self.tables[v]) for v in self.names if v in kept})

    def sample(self, n: Count, rng: Rng = None, clamped: Observed = None) -> Samples:
        """Draw each node given its parents, n times over. Clamped nodes are set, not drawn."""
        s: Samples = {}
        for name in self.names:  # parents come before their children
            if name in clamped:
                s[name] = np.full(n, clamped[name])
            else:
                row = self.position(self.parents[name], s)  # the row that the parents select
                s[name] = draw(self.tables[name], row, rng.random(n))
        return s

    def log_probability(
        self, s: Mapping[str, ArrayLike], names: Iterable[str] | None = None
    ) -> Array:
        """Σ_i log p(s_i | parents) over `names`, by default all the nodes: (n,) each → (n,)."""
        s = {v: as_integers(s[v], f"the states of {v!r}") for v in self.names if v in s}
        total = np.zeros(np.shape(next(iter(s.values()), 0)))
        for name in self.names if names is None else names:
            family = (*self.parents[self.as_name(name)], name)
            if missing := [member for member in family if member not in s]:
                raise ValueError(f"the table of {name!r} needs the state of {missing[0]!r} too")
            total = total + self.log_table(name).take(self.position(family, s))
        return total

    def log_table(self, name: str) -> Array:
        """The logarithm of a node's table, with −∞ for what is impossible."""
        with np.errstate(divide="ignore"):
            return np.log(self.tables[name])

    def as_name(self, name: Any) -> str:
        """Check the name of one node."""
        with suppress(TypeError):  # a list, say, cannot even be looked up
            if name in self.parents:
                return name
        raise ValueError(f"unknown node {name!r}: the network has {list(self.names)}")

    def as_evidence(self, evidence: Evidence | None) -> dict[str, int]:
        """Check the names and states of observed nodes. None means that nothing is observed."""
        if evidence is None:
            return {}
        if not hasattr(evidence, "items"):
            raise ValueError(f"evidence must be a dictionary {{name: state}}, not {evidence!r}")
        states = {name: self.as_states(name, state) for name, state in evidence.items()}
        if several := [name for name in states if states[name].ndim]:
            raise ValueError(f"evidence must give {several[0]!r} one state: pass one row at a time")
        return {name: int(state) for name, state in states.items()}

    def as_states(self, name: str, states: ArrayLike) -> Array:
        """Check states of one node, of any shape, and give them as integers."""
        size = self.sizes[self.as_name(name)]
        with suppress(ValueError):
            whole = as_integers(states, name)
            if ((whole >= 0) & (whole < size)).all():
                return whole
        raise ValueError(f"{name!r} has the states 0 to {size - 1}, not {states!r}")

    def position(self, names: Sequence[str], s: Mapping[str, Any]) -> Array:
        """Where each sample falls in a flattened table that has an axis for each of `names`."""
        if not names:
            return np.zeros((), dtype=np.intp)
        try:
            return np.ravel_multi_index([s[v] for v in names], [self.sizes[v] for v in names])
        except (TypeError, ValueError):
            raise ValueError(f"the states of {list(names)} must be whole and in range") from None


def as_sample_count(n: int, values_each: int = 1) -> int:
    """Check a number of samples, and that they will fit in memory."""
    n = as_count(int(n) if isinstance(n, float) and n % 1 == 0 else n, "n")
    check_room((n, values_each), "the samples", "make several shorter runs")
    return n


def draw(table: Array, row: Array, u: Array) -> Array:
    """One state from each of the given rows: count the running totals that a uniform u passes."""
    totals = table.reshape(-1, table.shape[-1]).cumsum(axis=1)
    totals /= totals[:, -1:]  # end at exactly 1, so that an impossible last state is never drawn
    state = np.zeros(len(u), dtype=np.intp)
    for total in totals.T[:-1]:
        state += u >= total.take(row)
    return state


def _as_parents(name: str, nodes: Mapping[str, Any]) -> tuple[str, ...]:
    try:
        given, _ = nodes[name]
        parents = (given,) if isinstance(given, str) and given else tuple(given)
        unknown = [parent for parent in parents if parent not in nodes]
    except (TypeError, ValueError):
        raise ValueError(f"node {name!r} must be given as a pair (parents, table)") from None
    if unknown:
        raise ValueError(f"node {name!r} has the unknown parent {unknown[0]!r}")
    if len(set(parents)) < len(parents) or (isinstance(given, Set) and len(parents) > 1):
        raise ValueError(f"list the parents of {name!r} once each, in the order of its table")
    return parents


def _as_conditional(name: str, table: ArrayLike, rows: tuple[int, ...]) -> Array:
    title = f"the table of {name!r}"
    table = as_parameter(as_probabilities(table, title), title)
    if table.shape[:-1] != rows:
        wanted = ", ".join([*map(str, rows), "its own states"])
        raise ValueError(
            f"{title} needs an axis for each parent and then its own, "
            f"({wanted}), but has shape {table.shape}"
        )
    return table
