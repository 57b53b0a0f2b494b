"""Machines and measurements that take too long to make on a page, stored in `data/`."""

import json
from typing import Any

from ._core import Array
from ._core.storage import load_arrays
from .datasets import DATA
from .dbn import DBN
from .rbm import RBM


def rbm() -> RBM:
    """The book's best machine: 784 × 500, for MNIST with sampled pixels."""
    return RBM.load(DATA / "rbm.npz")


def dbn() -> DBN:
    """The 784–500–500–2000 deep belief net, which recognises and dreams MNIST digits."""
    return DBN.load(DATA / "dbn.npz")


def results(name: str) -> dict[str, Array]:
    """The numbers that `python -m experiments.<name>` stored."""
    provenance(name)
    return load_arrays(DATA / f"{name}.npz", "experiment")


def provenance(name: str) -> dict[str, Any]:
    """How they were made: the command, settings, versions, hardware and seconds."""
    names = sorted(path.stem for path in DATA.glob("*.json"))
    if name not in names:
        raise ValueError(f"no experiment named {name!r} is stored; choose from {names}")
    return json.loads((DATA / f"{name}.json").read_text(encoding="utf-8"))


def origin(name: str) -> str:
    """Their provenance in two lines, for a page to print beside them."""
    about = provenance(name)
    minutes, threads = about["seconds"]["processor"] / 60, about["settings"]["threads"]
    return (
        f"Stored results of: {about['command']}\n"
        f"({minutes:.1f} processor minutes, {threads} thread{'s' * (threads > 1)}, "
        f"{about['hardware']['processor']})"
    )
