"""One small, valid use of every call that takes a reader's arrays, for test_inputs.py to vary.

Each entry is a function and its arguments. All numbers are exact in every kind of float.
"""

from dataclasses import dataclass
from functools import partial

import matplotlib.pyplot as plt
import numpy as np

from boltzmann import (
    ais,
    autocorrelation,
    bayesnet,
    beliefnet,
    dbn,
    deep,
    demos,
    distributions,
    enumeration,
    fast,
    kernels,
    learning,
    likelihood,
    markov,
    plots,
    pseudolikelihood,
    wakesleep,
)  # fmt: skip
from boltzmann.beliefnet import SigmoidBeliefNet
from boltzmann.blockgibbs import run_chains
from boltzmann.completion import fill_in, fill_in_real
from boltzmann.dbn import DBN
from boltzmann.general import BoltzmannMachine
from boltzmann.phases import CD, PCD, Clamped, Exact, Free, Tempered
from boltzmann.rbm import RBM, GaussianRBM
from oracles import all_states


@dataclass
class Rows:
    """An argument with one sample a row.

    values: "binary", "unit" or "real". width: whether only one width fits.
    single: whether the call makes sense with only one row of each argument.
    """

    array: np.ndarray
    values: str = "unit"
    width: bool = True
    single: bool = True


X, H = 1.0 * all_states(4)[[3, 5, 5, 14, 9]], 1.0 * all_states(3)[[1, 7, 2, 4, 4]]
GREY, BITS, REAL, HIDDEN = Rows(X), Rows(X, "binary"), Rows(X, "real"), Rows(H)
DATA, STATES = Rows(X, width=False), Rows(X, "binary", width=False)
Y, P = np.array([0.0, 1, 1, 0, 1]), np.array([1, 2, 1, 2, 2]) / 8
W, A, B = np.arange(-6, 6).reshape(4, 3) / 4, np.arange(4) / 4, np.array([1.0, 0, 1])
J, E = 1 - np.eye(4), np.array([0.0, 1, 1, 0])
T, PI = np.array([[2, 1, 1, 0], [1, 2, 0, 1], [1, 0, 2, 1], [0, 1, 1, 2]]) / 4, np.full(4, 1 / 4)
SERIES = np.random.default_rng(0).integers(2, size=(200, 2)).astype(float)

MODEL, GAUSSIAN = RBM(W, A, B), GaussianRBM(W, A, B, 1.0)
GENERAL, VISIBLE = BoltzmannMachine.random(4, 1, 0), BoltzmannMachine.random(4, 0, 0)
NET = SigmoidBeliefNet.random([4, 3], 0)
HELMHOLTZ = wakesleep.HelmholtzMachine.around(NET, 0)
PLAIN, LABELLED = (DBN.stack([MODEL, RBM.random(3 + K, 2, 0)]) for K in (0, 2))
SPRINKLER = bayesnet.sprinkler()
SAMPLES = dict(zip("CSRW", X[[0, 1, 3]].T, strict=True))

# No batch size here divides the five rows.
FIT = {"updates": 3, "rate": 0.1, "batch_size": 2, "rng": 0}
QUICK = {"epochs": 1, "batch_size": 2, "rate": 0.1, "progress": False, "device": "cpu"}
ANNEAL = {"temperatures": 3, "rng": 0, "device": "cpu"}


def band(x, runs):
    ax = plt.figure().add_subplot()
    plots.band(ax, x, runs, "label")
    return ax


def estimates(x, values):
    ax = plt.figure().add_subplot()
    plots.estimates(ax, x, values, [0.1, 0.2, np.inf, 0.1, 0.3], "o-", "label")
    return ax


band.__wrapped__, estimates.__wrapped__ = plots.band, plots.estimates

CALLS = [
    (RBM, W, A, B),
    (RBM.from_base_rates, DATA, 3, 0),
    (MODEL.energy, GREY, HIDDEN),
    (MODEL.free_energy, GREY),
    (MODEL.p_h_given_x, GREY),
    (MODEL.p_x_given_h, HIDDEN),
    (MODEL.gibbs_step, GREY, 0),
    (MODEL.statistics, GREY, P),
    (MODEL.hidden_free_energy, HIDDEN),
    (MODEL.hidden_statistics, HIDDEN, P),
    (MODEL.tempered, B),
    (GaussianRBM, W, A, B, np.array(1.0)),
    (GAUSSIAN.energy, REAL, HIDDEN),
    (GAUSSIAN.free_energy, REAL),
    (GAUSSIAN.p_h_given_x, REAL),
    (GAUSSIAN.mean_x_given_h, HIDDEN),
    (GAUSSIAN.gibbs_step, REAL, 0),
    (GAUSSIAN.statistics, REAL, P),
    (GAUSSIAN.hidden_free_energy, HIDDEN),
    (GAUSSIAN.hidden_statistics, HIDDEN, P),
    (BoltzmannMachine, J, A),
    (BoltzmannMachine.from_ising, J, A),
    (VISIBLE.energy, GREY),
    (VISIBLE.sweep, GREY, 0),
    (VISIBLE.joint_statistics, GREY, P),
    (GENERAL.free_energy, GREY),
    (GENERAL.statistics, GREY),
    (enumeration.state_index, X),
    (enumeration.histogram, STATES),
    (distributions.boltzmann_distribution, E),
    (distributions.entropy, T),
    (distributions.total_variation, T, PI),
    (distributions.kl_divergence, T, PI),
    (markov.evolve, T, PI, 2),
    (markov.simulate, T, np.array(1.0), 5, 0),
    (markov.flows, T, PI),
    (markov.is_stationary, T, PI),
    (markov.is_reversible, T, PI),
    (markov.is_irreducible, T),
    (markov.converges, np.eye(4)),
    (markov.stationary_distribution, T),
    (markov.second_eigenvalue, T),
    (markov.spectral_gap, T),
    (markov.exact_autocorrelation_time, T, E),
    (kernels.metropolis_hastings, E, T),
    (kernels.gibbs_update, E, 0),
    (kernels.random_scan, E),
    (kernels.fixed_order, E),
    (autocorrelation.autocorrelation, SERIES, 0),
    (autocorrelation.autocorrelation_time, SERIES[:, 0]),
    (autocorrelation.estimate_mean, SERIES, 0),
    (run_chains, MODEL, GREY, 2, 0),
    (fill_in, MODEL, BITS, np.ones(4), 2, 0),
    (fill_in, MODEL, X.tolist(), E, 2, 0),
    (fill_in_real, GAUSSIAN, REAL, np.ones(4), 2, 0),
    (fill_in_real, GAUSSIAN, X.tolist(), E, 2, 0),
    (likelihood.log_likelihood, MODEL, BITS, np.array(1.0)),
    (likelihood.log_likelihood, GENERAL, BITS),
    (likelihood.log_likelihood, GAUSSIAN, REAL),
    (pseudolikelihood.log_conditionals, MODEL, BITS),
    (pseudolikelihood.pseudo_log_likelihood, MODEL, BITS),
    (learning.exact_gradient, MODEL, GREY),
    (learning.expected_cd_gradient, MODEL, BITS, 2),
    (partial(learning.train, **FIT), MODEL, GREY, PCD()),
    (partial(learning.train, **FIT), MODEL, GREY, Tempered()),
    (partial(learning.train, **FIT), GAUSSIAN, REAL, CD()),
    (partial(learning.train, positive=Clamped(), **FIT), GENERAL, GREY, Free()),
    (partial(fast.fit, **QUICK), DATA, 3),
    (partial(ais.estimate_log_partition, **ANNEAL), MODEL, GREY),
    (partial(ais.reverse_log_partition, **ANNEAL), MODEL, GREY, Rows(X, "binary", single=False)),
    (SigmoidBeliefNet, [W], [A, B]),
    (NET.sample_below, HIDDEN, 0),
    (NET.log_factors, [GREY, HIDDEN]),
    (NET.delta_rule, [GREY, HIDDEN], P),
    (likelihood.log_likelihood, NET, BITS),
    (beliefnet.first_layer_posterior, NET, BITS),
    (beliefnet.posterior, NET, BITS),
    (NET.gradient, BITS),
    (NET.free_energy, BITS),
    (HELMHOLTZ.free_energy, BITS),
    (HELMHOLTZ.recognise, GREY, 0),
    (likelihood.log_likelihood, HELMHOLTZ, BITS),
    (HELMHOLTZ.guess, X[0]),
    (partial(wakesleep.train_exactly, **FIT), NET, BITS),
    (partial(wakesleep.wake_sleep, **FIT), HELMHOLTZ, GREY),
    (LABELLED.code, GREY),
    (LABELLED.p_label, GREY),
    (LABELLED.classify, GREY),
    (LABELLED.classify_by_gibbs, GREY, 2, 0),
    (LABELLED.dream, Y, 1, 0),
    (LABELLED.picture, HIDDEN, 0),
    (likelihood.log_likelihood, PLAIN, BITS),
    (dbn.bound, PLAIN, BITS),
    (dbn.code_distribution, PLAIN, BITS),
    (partial(learning.train, **FIT), PLAIN, BITS, Exact()),
    (PLAIN.statistics, BITS),
    (LABELLED.free_energy, BITS),
    (partial(deep.greedy, **QUICK), DATA, (3, 2), Y),
    (partial(deep.up_down, **QUICK), LABELLED, GREY, Y),
    (bayesnet.binary_table, T),
    (bayesnet.BayesNet, {"a": ((), PI), "b": ("a", T)}),
    (SPRINKLER.log_probability, SAMPLES),
    (bayesnet.GibbsUpdate(SPRINKLER, "S").conditional, {v: SAMPLES[v] for v in "CRW"}),
    (bayesnet.exact_posterior, SPRINKLER, "R", {"W": np.array(1.0)}),
    (bayesnet.rejection_sampling, SPRINKLER, "R", {"W": np.array(1.0)}, 20, 0),
    (bayesnet.likelihood_weighting, SPRINKLER, "R", {"W": np.array(1.0)}, 20, 0),
    (bayesnet.gibbs_sampling, SPRINKLER, "S", {"C": np.array(1.0)}, 20, 0),
    (band, P, X),
    (estimates, P, P),
    (plots.filters, Rows(W, "real", width=False, single=False), 2),
    (plots.images, Rows(X[:2], width=False), 2),
    (plots.network, ((0, 0), (1, 0)), ((0, 1), (1, 1)), J),
    (demos.detailed_balance, T, PI),
    (demos.cd_bias, MODEL, BITS),
]
