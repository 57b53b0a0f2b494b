"""Run an experiment from the command line, and store its results with their provenance."""

import argparse
import json
import os
import platform
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from boltzmann._core.storage import replacing, save_arrays
from boltzmann.datasets import DATA
from boltzmann.dbn import DBN
from boltzmann.rbm import RBM

from .steps import Numbers, Settings

WORK = Path(__file__).resolve().parents[2] / ".runs"
Experiment = Callable[[Settings, Path], Numbers]  # from settings and a working folder to results


def main(name: str, run: Experiment, full: Settings, quick: Settings) -> None:
    """The command line of the experiment `name`."""
    parser = argparse.ArgumentParser(f"python -m experiments.{name}", description=run.__doc__)
    parser.add_argument("--quick", action="store_true", help="a tiny run that leaves data/ alone")
    parser.add_argument("--keep", action="store_true", help="keep finished steps for the next run")
    parser.add_argument("--out", type=Path, help="a folder for the results, in place of data/")
    options = parser.parse_args()
    settings, work = (quick, WORK / f"{name}-quick") if options.quick else (full, WORK / name)
    out = options.out or (WORK / "quick" if options.quick else DATA)
    torch.set_num_threads(settings["threads"])
    store(name, settings, run(settings, work), out)
    if not options.keep:
        shutil.rmtree(work)
    print(f"Stored {out / name}.npz and {name}.json")


def store(name: str, settings: Settings, results: Numbers, out: Path) -> None:
    """Write `<name>.npz` and `<name>.json`, and each machine in `results` to a file of its own."""
    numbers = {key: value for key, value in results.items() if not isinstance(value, RBM | DBN)}
    for key in results.keys() - numbers.keys():
        results[key].save(out / f"{key}.npz")
    times = [np.reshape(v, (-1, 2)) for key, v in numbers.items() if key.endswith("seconds")]
    wall, processor = np.vstack(times).sum(axis=0).round(1).tolist()
    libraries = [sys.modules[m] for m in ("numpy", "torch", "tensorflow") if m in sys.modules]
    about = {
        "command": f"python -m experiments.{name}",
        "settings": settings,
        "versions": {"python": platform.python_version()}
        | {library.__name__: str(library.__version__) for library in libraries},
        "hardware": {"processor": processor_name(), "cores": os.cpu_count()},
        "seconds": {"wall": wall, "processor": processor},
    }
    save_arrays(out / f"{name}.npz", "experiment", numbers)
    with replacing(out / f"{name}.json") as file:
        file.write(json.dumps(about, indent=2).encode() + b"\n")


def processor_name() -> str:
    """The processor's name, which on Linux the `platform` module does not know."""
    listing = Path("/proc/cpuinfo")
    lines = listing.read_text(encoding="utf-8").splitlines() if listing.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return names[0] if names else platform.processor() or platform.machine()
