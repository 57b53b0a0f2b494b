"""What a reader calls, at a usual size and at ten times that, each in a process of its own."""

import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

from booktools.memory import peak_megabytes

from .timing import Options, Row, Table, duration, timed


class Call(NamedTuple):
    """`code` is timed after `setup` has run. Both may use the size n, if there is one."""

    work: str
    setup: str
    code: str
    n: int | None = None


def isolated(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a function in a new process, so that nothing is imported, cached or allocated yet."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(function, *arguments).result()


def _measure(call: Call, sizes: list[int | None], options: Options) -> list[tuple[float, float]]:
    """The seconds, and the peak memory of the whole process, at each size."""
    found = []
    for n in sizes:
        names = {"n": n}
        exec(call.setup, names)
        with threadpool_limits(1):
            runs = options.size(3, 1) if n else 1  # the rest import or load, which happens once
            times = [timed(partial(exec, call.code, names), options)[0] for _ in range(runs)]
        found.append((min(times), peak_megabytes()))
    return found


def row(call: Call, options: Options) -> list[Row]:
    n = call.n and options.size(call.n, max(call.n // 20, 2))
    (seconds, memory), *large = isolated(_measure, call, [n, 10 * n] if n else [n], options)
    growth = [f"{large[0][0] / seconds:.1f}×", f"{large[0][1]:.0f}"] if large else ["", ""]
    return [[call.work.format(n=n), duration(seconds), f"{memory:.0f}", *growth]]


BASE = """
import numpy as np
from boltzmann.rbm import RBM, GaussianRBM
from boltzmann import likelihood, learning, phases
from boltzmann.datasets import bars_and_stripes, mnist
def bits(rows, columns, on=0.3):
    return np.random.default_rng(0).integers(100, size=(rows, columns), dtype='u1') < 100 * on
"""
TINY = BASE + "model, x = RBM.random(9, 8, 0), bars_and_stripes(3)\n"
WIDE = BASE + "model, x = RBM.random(300, 70, 0), bits(n, 300)\n"
TORCH = WIDE + "from boltzmann import ais, fast\n"
FIT = "fast.fit({}, epochs=2, progress=False, device='cpu')"
TRAIN = "learning.train(model, x, phases.{}, updates=n, rate=0.1, rng=0)"
LADDER = """
import numpy as np
from boltzmann import bayesnet
def ladder(nodes):
    rng, first = np.random.default_rng(0), {f"v{i}": ((), [0.2, 0.3, 0.5]) for i in (0, 1)}
    rest = {f"v{i}": ((f"v{i - 2}", f"v{i - 1}"), rng.dirichlet([2] * 3, (3, 3)))
            for i in range(2, nodes)}
    return bayesnet.BayesNet(first | rest), "v0", {f"v{nodes - 1}": 0}
"""
BELIEFS = BASE + "from boltzmann import beliefnet, wakesleep\n"
BELIEFS += "net = beliefnet.SigmoidBeliefNet.random([9, 6, 3], 0)\n"
DEEP = WIDE + "from boltzmann.dbn import DBN\n"
DEEP += "net = DBN.stack([model, RBM.random(70, 70, 1), RBM.random(80, 400, 2)])\n"

CALLS = {
    "import": Call("`import boltzmann`", "", "import boltzmann"),
    "import-fast": Call("`import boltzmann.fast`", "", "import boltzmann.fast"),
    "import-plots": Call("`import boltzmann.plots`", "", "import boltzmann.plots"),
    "import-demos": Call("`import boltzmann.demos`", "", "import boltzmann.demos"),
    "load-mnist": Call("`mnist`, 60,000 sampled digits", BASE, "mnist('train', 'sampled')"),
    "load-rbm": Call("`pretrained.rbm`", "from boltzmann import pretrained", "pretrained.rbm()"),
    "train-exact": Call("`train`, 9 × 8, exact, {n:,} updates", TINY, TRAIN.format("Exact()"), 500),
    "train-cd": Call("`train`, 9 × 8, CD-1, {n:,} updates", TINY, TRAIN.format("CD()"), 1000),
    "train-tempered": Call(
        "`train`, 9 × 8, tempered, {n:,} updates", TINY, TRAIN.format("Tempered()"), 500
    ),
    "wake-sleep": Call(
        "`wake_sleep`, 9–6–3, {n:,} updates",
        BELIEFS + "both, x = wakesleep.HelmholtzMachine.around(net, 0), bars_and_stripes(3)",
        "wakesleep.wake_sleep(both, x, updates=n, rate=0.1, rng=0)",
        300,
    ),
    "fit-rows": Call("`fit`, 300 × 70, {n:,} rows", TORCH, FIT.format("x, 70"), 5000),
    "fit-hidden": Call(
        "`fit`, 2,000 rows, 300 × {n}", TORCH + "x = bits(2000, 300)", FIT.format("x, n"), 300
    ),
    "fit-visible": Call(
        "`fit`, 1,000 rows, {n:,} × 70", TORCH + "x = bits(1000, n)", FIT.format("x, 70"), 1000
    ),
    "ais-chains": Call(
        "AIS, 300 × 70, 500 temperatures, {n} chains",
        TORCH,
        "ais.estimate_log_partition(model, x, temperatures=500, chains=n, rng=0, device='cpu')",
        100,
    ),
    "log-z-wide": Call(
        "`log_partition`, {n} × 18",
        BASE + "model = RBM.random(n, 18, 0)",
        "likelihood.log_partition(model)",
        500,
    ),
    "log-z-wild": Call(
        "`log_partition`, {n} × 16, weights near 100",
        BASE + "model = RBM.random(n, 16, 0, scale=100)",
        "likelihood.log_partition(model)",
        100,
    ),
    "gradient": Call(
        "`exact_gradient`, {n} × 14",
        BASE + "model, x = RBM.random(n, 14, 0), bits(100, n)",
        "learning.exact_gradient(model, x)",
        300,
    ),
    "log-likelihood": Call(
        "`log_likelihood`, 300 × 70, {n:,} rows",
        WIDE,
        "likelihood.log_likelihood(model, x, log_z=0)",
        10_000,
    ),
    "pseudo-rows": Call(
        "`pseudo_log_likelihood`, 300 × 70, {n:,} rows",
        WIDE,
        "likelihood.pseudo_log_likelihood(model, x)",
        5000,
    ),
    "gibbs-chains": Call(
        "`gibbs_step`, 300 × 70, {n:,} chains", WIDE, "model.gibbs_step(x, 0)", 5000
    ),
    "gibbs-sweeps": Call(
        "`run_chains`, 9 × 8, {n:,} sweeps",
        TINY + "from boltzmann.blockgibbs import run_chains",
        "run_chains(model, x, n, 0)",
        2000,
    ),
    "gaussian": Call(
        "Gaussian `gibbs_step`, 300 × 70, {n:,} chains",
        WIDE + "model = GaussianRBM(model.W, model.a, model.b, 1)",
        "model.gibbs_step(x, 0)",
        2000,
    ),
    "general": Call(
        "General `sweep`, 60 units, {n:,} chains",
        BASE + "from boltzmann.general import BoltzmannMachine as B\n"
        "model, s = B.random(40, 20, 0), bits(n, 60)",
        "model.sweep(s, 0)",
        5000,
    ),
    "fill-in": Call(
        "`fill_in`, 300 × 70, 200 sweeps, {n} rows",
        WIDE + "from boltzmann.completion import fill_in",
        "fill_in(model, x, np.arange(300) < 150, rng=0)",
        50,
    ),
    "markov": Call(
        "`markov.simulate`, 64 states, {n:,} steps",
        BASE + "from boltzmann import kernels, markov\nT = kernels.random_scan(np.arange(64) % 5)",
        "markov.simulate(T, 0, n, 0)",
        100_000,
    ),
    "autocorrelation": Call(
        "`autocorrelation_time`, {n:,} values",
        BASE + "from boltzmann.autocorrelation import autocorrelation_time\nx = bits(n, 1)[:, 0]",
        "autocorrelation_time(x)",
        100_000,
    ),
    "classify": Call("`DBN.classify`, 300–70–70–400, {n:,} rows", DEEP, "net.classify(x)", 2000),
    "up-down": Call(
        "`up_down`, 300–70–70–400, {n:,} rows",
        DEEP + "from boltzmann.deep import up_down",
        "up_down(net, x, np.arange(n) % 10, epochs=1, progress=False, device='cpu')",
        2000,
    ),
    "ancestral": Call("Belief net `sample`, {n:,} samples", BELIEFS, "net.sample(n, 0)", 100_000),
    **{
        name.replace("_", "-"): Call(
            f"`{name}`, 20 nodes, {{n:,}} samples",
            LADDER + "question = ladder(20)",
            f"bayesnet.{name}(*question, n, 0)",
            n,
        )
        for name, n in [
            ("rejection_sampling", 100_000),
            ("likelihood_weighting", 100_000),
            ("gibbs_sampling", 20_000),
        ]
    },
    **{
        f"{name.partition('_')[0]}-nodes": Call(
            f"`{name}`, {{n}} nodes" + (", 1,000 samples" if more else ""),
            LADDER + "question = ladder(n)",
            f"bayesnet.{name}(*question{more})",
            60,
        )
        for name, more in [
            ("exact_posterior", ""),
            ("likelihood_weighting", ", 1000, 0"),
            ("gibbs_sampling", ", 1000, 0"),
        ]
    },
}
TABLE = Table(
    ["Call", "Time", "Peak, MB", "Time at ten times the last number", "Peak there, MB"],
    {name: partial(row, call) for name, call in CALLS.items()},
)
