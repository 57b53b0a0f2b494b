"""Every frame of every demo, made once for all the tests that read them."""

from functools import cache
from itertools import product

import numpy as np

from boltzmann import demos
from boltzmann.datasets import bars_and_stripes
from boltzmann.general import BoltzmannMachine
from boltzmann.learning import train
from boltzmann.phases import CD
from boltzmann.rbm import RBM

BARS = bars_and_stripes(3)


@cache
def trained():
    return train(RBM.random(9, 8, rng=0), BARS, CD(10), updates=1500, rate=0.3, rng=0).model


# The book's own demos, and then those of a reader. The first word is the demo's function.
MAKERS = {name: getattr(demos, name) for name in demos.__all__} | {
    "gibbs_mixing random": lambda: demos.gibbs_mixing(RBM.random(9, 8, rng=0)),
    "gibbs_mixing trained": lambda: demos.gibbs_mixing(trained()),
    "gibbs_mixing general": lambda: demos.gibbs_mixing(BoltzmannMachine.random(4, 2, 0, scale=2)),
    "cd_bias random": lambda: demos.cd_bias(RBM.random(9, 8, rng=0), BARS),
    "cd_bias trained": lambda: demos.cd_bias(trained(), BARS),
    "cd_bias reversed": lambda: demos.cd_bias(RBM.random(4, 3, 5, scale=3), np.eye(4)),
    "detailed_balance ring": lambda: demos.detailed_balance(np.roll(np.eye(5), 1, axis=1)),
}


@cache
def every_frame(case):
    """The demo, and its settings and frame for each combination of the controls' values."""
    demo = MAKERS[case]()
    names, values = zip(*((c.name, c.values) for c in demo.controls), strict=True)
    settings = [dict(zip(names, chosen, strict=True)) for chosen in product(*values)]
    return demo, [(chosen, demo.at(**chosen)) for chosen in settings]
