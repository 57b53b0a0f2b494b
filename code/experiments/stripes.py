"""The full run of Project d: bars and stripes, against sweeps and against hidden units."""

from pathlib import Path

import numpy as np

from booktools.exercises.audit import solved

from . import record, steps
from .steps import Numbers, Settings

FULL: Settings = {
    "threads": 1,
    "seed": 0,
    "sweeps": {"ks": list(range(1, 21)), "seeds": 20, "updates": 4000},
    "width": {"widths": list(range(1, 13)), "seeds": 20, "updates": 4000},
}
QUICK = FULL | {
    "sweeps": {"ks": [1, 2], "seeds": 2, "updates": 4},
    "width": {"widths": [1, 2], "seeds": 2, "updates": 4},
}


def run(settings: Settings, work: Path) -> Numbers:
    """Call the two studies of the solution, with more settings and seeds than its page does."""
    solution, rng = solved("stripes"), np.random.default_rng(settings["seed"])
    return steps.once(
        steps.step_folder(work, settings) / "studies.npz",
        lambda: {
            "sweeps": solution["against_sweeps"](**settings["sweeps"], rng=rng),
            "width": solution["against_width"](**settings["width"], rng=rng),
        },
    )


if __name__ == "__main__":
    record.main("stripes", run, FULL, QUICK)
