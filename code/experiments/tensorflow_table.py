"""The large-step rows of the table in TensorFlow, and its answers for one small machine."""

from pathlib import Path

import numpy as np
import tensorflow as tf

from boltzmann._core.storage import load_arrays, save_arrays
from boltzmann._core.types import Array
from boltzmann.learning import minibatches
from boltzmann.logistic import bernoulli
from boltzmann.rbm import RBM
from boltzmann.tensorflow_rbm import TensorFlowRBM

from . import record, steps, table
from .steps import Numbers, Settings


def run(settings: Settings, work: Path) -> Numbers:
    """The table's first regime with TensorFlow as the trainer, and a probe to check it by."""
    tf.config.threading.set_intra_op_parallelism_threads(settings["threads"])
    tf.config.threading.set_inter_op_parallelism_threads(settings["threads"])
    return table.run(settings, work, train) | probe()


def train(folder: Path, data: Array, fit: Settings, snapshots: list[int]) -> tuple[RBM, Array]:
    """What `steps.train` does, in TensorFlow. An interrupted machine starts again."""
    log = folder / "seconds.npz"
    if not log.exists():
        rng, began = np.random.default_rng(fit["seed"]), steps.clocks()
        machine = TensorFlowRBM(RBM.from_base_rates(data, fit["n_hidden"], rng), fit["seed"])
        batches, chains, models = minibatches(data, fit["batch_size"], rng), None, {}
        for epoch in range(1, fit["epochs"] + 1):
            for _ in range(-(-len(data) // fit["batch_size"])):
                x = tf.constant(next(batches).astype(np.float32))
                start = chains if fit["persistent"] and chains is not None else x
                chains = machine.sweeps(start, fit["k"])
                machine.update(x, chains, fit["rate"], fit["momentum"])
            models[epoch] = machine.rbm()
        seconds = steps.clocks() - began
        for epoch in snapshots:
            models[epoch].save(folder / f"{epoch}.npz")
        save_arrays(log, "step", {"seconds": seconds})
    return RBM.load(folder / f"{fit['epochs']}.npz"), load_arrays(log, "step")["seconds"]


def probe() -> Numbers:
    """A machine, a batch and its Gibbs samples, with everything that TensorFlow makes of them."""
    rng = np.random.default_rng(0)
    model, x = RBM.random(20, 12, rng, scale=1.0), bernoulli(np.full((16, 20), 0.5), rng)
    h = bernoulli(model.p_h_given_x(x), rng)
    given = {"x": x, "h": h, "x_model": bernoulli(model.p_x_given_h(h), rng)}
    machine, t = TensorFlowRBM(model), {n: tf.constant(v, tf.float32) for n, v in given.items()}
    answers = {
        "free_energy": machine.free_energy(t["x"]),
        "p_h_given_x": machine.p_h_given_x(t["x"]),
        "p_x_given_h": machine.p_x_given_h(t["h"]),
    }
    machine.update(t["x"], t["x_model"], rate=1.0)
    answers |= {f"step_{n}": v for n, v in zip("Wab", machine.velocity, strict=True)}
    found = vars(model) | given | {name: v.numpy() for name, v in answers.items()}
    return {f"probe_{name}": v for name, v in found.items()}


if __name__ == "__main__":
    record.main("tensorflow_table", run, table.FIRST_REGIME, table.QUICK)
