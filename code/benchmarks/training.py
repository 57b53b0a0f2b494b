"""Whole training runs, beside scikit-learn and the book's autograd module."""

from functools import cache, partial
from typing import Any

import numpy as np
import torch
from sklearn.neural_network import BernoulliRBM

from boltzmann import fast
from boltzmann._core.types import Array
from boltzmann.autograd import TorchRBM
from boltzmann.datasets import mnist
from boltzmann.likelihood import pseudo_log_likelihood
from boltzmann.rbm import RBM

from .races import Race, agreed
from .timing import Options

RATE = 0.1
PLAIN = {"centred": False, "falling": False, "weight_decay": 0}  # all that the peers do


@cache
def digits() -> tuple[Array, Array]:
    """50,000 training digits and the other 10,000, shuffled, since scikit-learn does not."""
    x = np.random.default_rng(0).permutation(mnist("train")[0])
    return x[:50_000], x[50_000:]


def ours(x: Array, N: int, device: str = "cpu", **settings: Any) -> RBM:
    return fast.fit(x, N, progress=False, device=device, **settings)


def by_scikit_learn(x: Array, N: int, epochs: int, batch_size: int, rate: float) -> RBM:
    """PCD-1, which is its only rule."""
    peer = BernoulliRBM(N, learning_rate=rate, batch_size=batch_size, n_iter=epochs, random_state=0)
    return as_rbm(peer.fit(x))


def as_rbm(peer: BernoulliRBM) -> RBM:
    return RBM(peer.components_.T, peer.intercept_visible_, peer.intercept_hidden_)


def by_autograd(x: Array, start: RBM, k: int, epochs: int, batch_size: int, device: str) -> RBM:
    """CD-k by `TorchRBM`, with the data on the device and no history kept of the sweeps."""
    torch.manual_seed(0)
    module, data = TorchRBM(start).to(device), torch.from_numpy(x).to(device)
    optimiser = torch.optim.SGD(module.parameters(), lr=RATE)
    for _ in range(epochs):
        for rows in torch.randperm(len(data), device=device).split(batch_size):
            chains = batch = data[rows]
            with torch.no_grad():
                for _ in range(k):
                    chains = module.gibbs_step(chains)
            optimiser.zero_grad()
            module.surrogate(batch, chains).backward()
            optimiser.step()
    return RBM(*(v.detach().cpu().numpy() for v in module.parameters()))


def no_worse(held_out: Array, options: Options, theirs: RBM, ours: RBM) -> str:
    """Each side draws its own random numbers, so only the machines' scores can be compared.

    After the few updates of a quick run, even those are noise.
    """
    a, b = (pseudo_log_likelihood(model, held_out).mean() for model in (theirs, ours))
    return agreed(b > 1.15 * a or options.quick, f"pseudo-likelihood {a:.0f}, {b:.0f}")


def beside_scikit_learn(N: int, batch_size: int, dense: bool, options: Options) -> Race:
    """Dense data are the same digits with every other pixel inverted: half ones."""
    x, held_out = digits()[0][: options.size(10_240, 640)], digits()[1][:200]
    if dense:
        x, held_out = (np.abs(v - np.arange(784, dtype=np.float32) % 2) for v in (x, held_out))
    common: dict[str, Any] = {"epochs": 3, "batch_size": batch_size, "rate": RATE}
    fit = partial(ours, x, N, k=1, **common)
    its_start = RBM(RBM.random(784, N, 0, 0.01).W, np.zeros(784), np.zeros(N))
    work = f"{'Dense' if dense else 'MNIST'}, {N} hidden, batch {batch_size}"
    jobs = {
        f"{work}, plain PCD-1": partial(fit, persistent=True, start=its_start, **PLAIN),
        f"{work}, PCD-1": partial(fit, persistent=True),
        f"{work}, CD-1": partial(fit, persistent=False),
    }
    peer = partial(by_scikit_learn, x, N, **common)
    return Race(
        "scikit-learn", peer, {**jobs}, 1.4 if dense else 2, partial(no_worse, held_out, options)
    )


def beside_autograd(
    k: int, N: int, batch_size: int, rows: int, device: str, target: float, options: Options
) -> Race:
    x, held_out = digits()[0][: options.size(rows, 2 * batch_size)], digits()[1][:200]
    start, epochs = RBM.from_base_rates(x, N, 0), 1 if device == "cpu" else 5
    common: dict[str, Any] = {"start": start, "k": k, "epochs": epochs, "batch_size": batch_size}
    job = partial(ours, x, N, persistent=False, rate=RATE, device=device, **common, **PLAIN)
    work = f"CD-{k}, {N} hidden, batch {batch_size}" + ("" if device == "cpu" else ", GPU")
    peer = partial(by_autograd, x, device=device, **common)
    return Race("autograd", peer, {work: job}, target, partial(no_worse, held_out, options))
