"""The time to reach scikit-learn's best held-out likelihood, and the search behind its settings."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from boltzmann import ais
from boltzmann.likelihood import log_likelihood
from boltzmann.rbm import RBM

from .races import Race, agreed
from .timing import Options, Row, Table
from .training import by_scikit_learn, digits, ours

N, EPOCHS = 128, 10  # ten epochs are scikit-learn's default
ITS_RATES = {20: (0.003, 0.006, 0.01, 0.03, 0.1), 100: (0.003, 0.01, 0.02, 0.03, 0.05, 0.1)}
ITS_BEST: dict[str, Any] = {"batch_size": 100, "rate": 0.03}
OURS: dict[str, Any] = {"k": 1, "epochs": 2, "rate": 0.6}


def held_out_likelihood(model: RBM, temperatures: int = 5000) -> float:
    """By AIS. Degenerate weights flatter a machine, and those that mix worst most."""
    train, held_out = digits()
    with warnings.catch_warnings(action="ignore", category=ais.DegenerateWeights):
        log_z = ais.estimate_log_partition(model, train, temperatures=temperatures, rng=0).log_z
    return float(log_likelihood(model, held_out, log_z).mean())


def race(options: Options) -> Race:
    x = digits()[0][: options.size(50_000, 500)]

    def compare(*models: RBM) -> str:
        a, b = (held_out_likelihood(model, options.size(5000, 100)) for model in models)
        return agreed(b >= a or options.quick, f"log-likelihood {a:.1f}, {b:.1f}")

    peer = partial(by_scikit_learn, x, N, EPOCHS, **ITS_BEST)
    job = partial(ours, x, N, **OURS)
    work = f"To the peer's best held-out likelihood, {N} hidden"
    return Race("scikit-learn", peer, {work: job}, 5, compare, rounds=1)


def search(options: Options) -> list[Row]:
    """The held-out log-likelihood of each setting that was tried."""
    x, temperatures = digits()[0][: options.size(50_000, 100)], options.size(5000, 10)

    def tried(train: Callable[..., RBM], rates: Sequence[float | None]) -> str:
        scores = ((rate, held_out_likelihood(train(rate=rate), temperatures)) for rate in rates)
        return "; ".join(f"{rate or 'default'}: {score:.1f}" for rate, score in scores)

    rows = []
    for batch, rates in ITS_RATES.items():
        theirs = partial(by_scikit_learn, x, N, EPOCHS, batch)
        rows.append([f"scikit-learn, batch {batch}, {EPOCHS} epochs", tried(theirs, rates)])
    for epochs in 1, 2:
        fit = partial(ours, x, N, k=1, epochs=epochs)
        rows.append([f"`fit(k=1, epochs={epochs})`", tried(fit, (None, 0.6, 1.0))])
    return rows


SEARCH = Table([f"Trainer, 784 × {N}", "Step: held-out log-likelihood"], {"search": search})
