"""Train a sigmoid belief net, with its exact posterior or by wake–sleep (Section 14.11).

Both ways use the loop of `learning.train`, and take its settings: `updates`, `rate` and so on.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ._core.inputs import as_rows, as_table
from ._core.types import Array, Seed, Statistics
from .beliefnet import SigmoidBeliefNet
from .beliefsums import exact_gradient, hidden_states
from .learning import Run, train
from .learning.divergence import LOWER_RATE, belief_score, binary_rows, check_scores
from .learning.rescue import guarded


@dataclass(frozen=True, eq=False)
class HelmholtzMachine:
    """A belief net p, and a recognition net q that guesses its hidden layers from x.

    q is a belief net upside down: x is held in its top layer, whose biases therefore play no part.
    """

    p: SigmoidBeliefNet
    q: SigmoidBeliefNet

    def __post_init__(self) -> None:
        if self.q.sizes != self.p.sizes[::-1]:
            raise ValueError(f"q must have the layers {self.p.sizes[::-1]}, not {self.q.sizes}")

    @classmethod
    def around(cls, p: SigmoidBeliefNet, rng: Seed = None) -> Self:
        """The net p with a recognition net that knows nothing yet."""
        return cls(p, SigmoidBeliefNet.random(p.sizes[::-1], rng))

    @property
    def M(self) -> int:
        """The number of visible units."""
        return self.p.M

    def wake_and_sleep(self, x: Array, rng: np.random.Generator) -> Statistics:
        """The update for both nets: each learns to predict the states that the other draws."""
        awake = self.q.sample_below(x, rng)[::-1]  # the data, and guesses at their causes
        dream = self.p.sample(len(x), rng)[::-1]  # fantasies, whose causes are known
        sleep = {f"q{name}": step for name, step in self.q.delta_rule(dream).items()}
        return self.p.delta_rule(awake) | sleep

    def guess(self, x: ArrayLike) -> Array:
        """q(h | x) for one x, (M,), in the order of `hidden_states`: shape (2^N,)."""
        x, h = as_rows(x, self.M, values="binary"), hidden_states(self.p)
        if x.size != self.M:
            raise ValueError(f"x must be a single row, but has shape {x.shape}")
        factors = self.q.log_factors([*h[::-1], np.tile(x.ravel(), (len(h[0]), 1))])
        return np.exp(factors[:-1].sum(axis=0))  # x is given, so its own factor is left out

    def moved(self, step: Statistics) -> Self:
        """A new pair, with `step` added. The names of the parameters of q begin with "q"."""
        sleep = {name[1:]: part for name, part in step.items() if name.startswith("q")}
        return type(self)(self.p.moved(step), self.q.moved(sleep))


def train_exactly(net: SigmoidBeliefNet, data: ArrayLike, **settings: Any) -> Run[Any]:
    """Gradient ascent on the likelihood of `data`, (n, M). The run's models are nets."""
    return _climb(net, data, lambda net, batch, rng: exact_gradient(net, batch), settings)


def wake_sleep(machine: HelmholtzMachine, data: ArrayLike, **settings: Any) -> Run[Any]:
    """Wake and sleep once an update, on `data`, (n, M). The models are Helmholtz machines."""
    if not isinstance(machine, HelmholtzMachine):
        raise ValueError("wake–sleep needs a recognition net: pass HelmholtzMachine.around(net)")
    return _climb(machine, data, HelmholtzMachine.wake_and_sleep, settings)


def _climb(
    model: Any, data: ArrayLike, rule: Callable[..., Statistics], settings: dict[str, Any]
) -> Run[Any]:
    """A directed model has no Z, so its negative phase is zero for every parameter."""
    check, settings = settings.get("check") in (None, True), settings | {"check": False}
    run = train(
        model, data, lambda *_: defaultdict(lambda: np.zeros(())), positive=rule, **settings
    )
    if check:
        x = binary_rows(as_table(data, model.M))
        with guarded(lambda: run):
            check_scores(_score(model, x), _score(run.model, x), x, LOWER_RATE)
    return run


def _score(model: SigmoidBeliefNet | HelmholtzMachine, x: Array) -> float:
    if isinstance(model, HelmholtzMachine):
        return belief_score(model.p, model.q, x)
    return belief_score(model, None, x)
