"""Files that an earlier release wrote, in format version 1, must always open. Never remake them.

Those in `numpy-2.1` hold a stray array, `allow_pickle`. NumPy 2.0.2 and 2.1.3 wrote the same bytes.
`runs.json` has the biases that such a release reached from them, and its identities of other runs.
"""

import json
import shutil

import numpy as np
import pytest

from boltzmann import deep, fast
from boltzmann.dbn import DBN
from boltzmann.fast.trainer import Trainer
from boltzmann.rbm import RBM, GaussianRBM
from source_tree import SUPPORT

SAVED = SUPPORT / "saved"
RELEASED = json.loads((SAVED / "runs.json").read_bytes())
each_folder = pytest.mark.parametrize("folder", [SAVED, SAVED / "numpy-2.1"], ids=lambda f: f.name)
X = np.arange(30).reshape(6, 5) % 4 == 0
RUN = {"epochs": 4, "batch_size": 3, "rate": 0.1, "persistent": True, "progress": False}


def blank(M, N):
    """Zeros, which every processor computes with alike, so that a run's identity is the same."""
    return RBM(np.zeros((M, N)), np.zeros(M), np.zeros(N))


def fit(file, **more):
    settings = RUN | {"momentum": 0.5} | more
    return fast.fit(X, 3, start=blank(5, 3), checkpoint=file, device="cpu", **settings)


def up_down(file, **more):
    net = DBN.stack([blank(5, 3), blank(5, 4)])
    return deep.up_down(net, X, np.arange(6) % 2, checkpoint=file, device="cpu", **RUN | more).top


@each_folder
@pytest.mark.parametrize("kind", [RBM, GaussianRBM, DBN])
def test_a_model_opens_whole(tmp_path, folder, kind):
    old = folder / f"{kind.__name__}.npz"
    kind.load(old).save(tmp_path / "again.npz")
    with np.load(old) as before, np.load(tmp_path / "again.npz") as after:
        assert set(after) == set(before) - {"allow_pickle"}
        assert all(np.array_equal(before[name], after[name]) for name in after)


@each_folder
@pytest.mark.parametrize("run", [fit, up_down])
def test_a_checkpoint_is_taken_up_where_it_stopped(tmp_path, monkeypatch, folder, run):
    file, seen = shutil.copy(folder / f"{run.__name__}.npz", tmp_path), []
    with np.load(file) as old:
        W, chains = old["W"], old["chains"]
    monkeypatch.setattr(Trainer, "update", lambda self, *_: seen.append(self.state()))
    assert np.array_equal(run(file).W, W) and W.any()
    assert len(seen) == 4  # two batches in each of the two epochs that were left
    assert np.array_equal(seen[0]["chains"], chains) and chains.any()


@each_folder
@pytest.mark.parametrize("run", [fit, up_down])
def test_a_checkpoint_leads_to_the_machine_that_it_always_did(tmp_path, folder, run):
    model = run(shutil.copy(folder / f"{run.__name__}.npz", tmp_path))
    assert np.allclose(model.a, RELEASED["a"][run.__name__], rtol=0, atol=1e-6)


@pytest.mark.parametrize(("name", "settings", "identity"), RELEASED["identities"])
def test_a_run_with_any_settings_keeps_its_identity(tmp_path, name, settings, identity):
    {"fit": fit, "up_down": up_down}[name](tmp_path / "run.npz", **settings, check=False)
    with np.load(tmp_path / "run.npz") as written:
        assert written["identity"] == identity
