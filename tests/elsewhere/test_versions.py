"""In an environment that .ci/versions has made, the demos display and work can be saved."""

import sys
from importlib.metadata import version
from pathlib import Path

from nbformat.v4 import new_code_cell, new_notebook
from packaging.requirements import Requirement

from boltzmann import demos
from reader import run_as_reader, shows_a_demo

SAVING = """
import numpy as np
from boltzmann import fast
from boltzmann.datasets import bars_and_stripes
from boltzmann.rbm import RBM

def fit(**more):
    return fast.fit(bars_and_stripes(3), 4, epochs=4, seed=0, progress=False, **more)

def interrupt(*arguments):
    raise KeyboardInterrupt

whole = fit()
whole.save("model.npz")
assert np.array_equal(RBM.load("model.npz").W, whole.W)
assert np.array_equal(fit(checkpoint="run.npz").W, whole.W)
fast.trainer.Trainer.update = interrupt  # A finished run needs no update.
print(np.array_equal(fit(checkpoint="run.npz").W, whole.W))
"""


def test_the_versions_are_those_that_were_asked_for():
    lines = Path(sys.prefix, "pins.txt").read_text("utf-8").splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    assert len(pins) > 5
    for pin in pins:
        if pin.marker is None or pin.marker.evaluate():
            assert str(pin.specifier).startswith("==")
            assert pin.specifier.contains(version(pin.name).partition(".post")[0]), pin


def test_every_demo_displays(tmp_path):
    calls = [f"from boltzmann import demos\ndemos.{name}()" for name in demos.__all__]
    notebook = new_notebook(cells=[new_code_cell(call) for call in calls])
    run_as_reader(notebook, tmp_path)
    assert [cell.source for cell in notebook.cells if not shows_a_demo(notebook, cell)] == []


def test_a_model_and_a_checkpoint_are_saved_and_opened(tmp_path):
    notebook = new_notebook(cells=[new_code_cell(SAVING)])
    run_as_reader(notebook, tmp_path)
    assert notebook.cells[0].outputs[-1].text.endswith("True\n")
