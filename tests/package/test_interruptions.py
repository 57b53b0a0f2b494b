"""No work is lost to Ctrl-C, a failed write or a mistake, and each error's advice works."""

import errno
import os
import re
import subprocess
import sys
from itertools import count

import numpy as np
import pytest

from boltzmann import Exact, deep, fast
from boltzmann._core import storage
from boltzmann.beliefnet import SigmoidBeliefNet
from boltzmann.datasets import bars_and_stripes
from boltzmann.dbn import DBN
from boltzmann.fast import checkpoints, epochs
from boltzmann.learning import train
from boltzmann.phases import CD
from boltzmann.rbm import RBM
from boltzmann.wakesleep import HelmholtzMachine, train_exactly, wake_sleep
from books import ROOT

X = bars_and_stripes(3)
Y = np.arange(len(X)) % 2
MODEL, NET = RBM.random(9, 4, 0), SigmoidBeliefNet.random([9, 3], 0)
STACK = DBN.stack([MODEL, RBM.random(4, 3, 0)])
RUN = {"epochs": 4, "batch_size": 7, "progress": False, "device": "cpu"}
TRAINERS = {
    "fit": lambda **more: fast.fit(X, 4, **RUN | more),
    "up_down": lambda **more: deep.up_down(STACK, X, **RUN | more).top,
    "greedy": lambda **more: deep.greedy(X, [5, 4, 3], Y, **RUN | more).top,
}
each_trainer = pytest.mark.parametrize("run", TRAINERS.values(), ids=TRAINERS)


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    return folder


@pytest.fixture
def epochs_begun(monkeypatch):
    """A list that grows with each epoch. Ctrl-C comes as the epoch numbered `.stop` begins."""

    class Begun(list):
        stop = None

    def source(rng, device, real=epochs.bernoulli_source):
        if len(begun) == begun.stop:
            begun.stop = None
            raise KeyboardInterrupt
        begun.append(1)
        return real(rng, device)

    begun = Begun()
    monkeypatch.setattr(epochs, "bernoulli_source", source)
    return begun


def advice(text):
    """The keyword that the text says to pass."""
    return eval(f"dict({re.search(r'checkpoint=.*', text)[0]})")


def fill_the_disk(monkeypatch, where):
    def save(path, *rest, real=storage.save_arrays):
        if path.is_relative_to(where):
            raise OSError(errno.ENOSPC, "No space left on device")
        real(path, *rest)

    monkeypatch.setattr(checkpoints, "save_arrays", save)


@each_trainer
@pytest.mark.parametrize("seed", [0, None, "generator"])
def test_following_the_advice_at_ctrl_c_resumes_exactly(run, seed, epochs_begun, monkeypatch):
    def seeded(given=None, real=np.random.default_rng):  # so that None can be run twice alike
        return real(next(entropy) if given is None else given)

    monkeypatch.setattr(np.random, "default_rng", seeded)
    entropy = count()
    whole = run(seed=np.random.default_rng(1) if seed == "generator" else seed)
    total, entropy = len(epochs_begun), count()
    seed = np.random.default_rng(1) if seed == "generator" else seed
    epochs_begun.stop = 2 * total - 2
    with pytest.raises(KeyboardInterrupt) as stop:
        run(seed=seed)
    (note,) = stop.value.__notes__
    assert advice(note) == advice(str(stop.value))  # for IPython 7, which shows no notes
    assert np.array_equal(run(seed=seed, **advice(note)).W, whole.W)
    assert len(epochs_begun) == 2 * total


@pytest.mark.parametrize("stop", [1, 4, 6])
def test_greedy_keeps_every_epoch_wherever_it_stops(epochs_begun, stop):
    epochs_begun.stop = stop
    with pytest.raises(KeyboardInterrupt) as error:
        TRAINERS["greedy"](seed=None)
    TRAINERS["greedy"](seed=None, **advice(str(error.value)))
    assert len(epochs_begun) == 12


@each_trainer
def test_a_run_that_ends_well_leaves_no_file(run, temporary):
    run()
    assert not list(temporary.iterdir())


@each_trainer
def test_ctrl_c_in_the_first_epoch_gives_the_model_so_far(run, epochs_begun, temporary):
    epochs_begun.stop = 0
    with pytest.raises(KeyboardInterrupt) as stop:
        run()
    assert isinstance(stop.value.model, RBM | DBN) and not list(temporary.iterdir())


@pytest.mark.parametrize(
    ("change", "named"),
    [({"rate": 0.2}, "rate was 0.3"), ({"epochs": 5}, "epochs was 4"), ({"seed": 1}, "seed diff")],
)
def test_a_refusal_to_resume_names_what_has_changed(tmp_path, change, named):
    TRAINERS["fit"](checkpoint=tmp_path / "run.npz")
    with pytest.raises(ValueError, match=named):
        TRAINERS["fit"](checkpoint=tmp_path / "run.npz", **{"seed": None} | change)


def test_a_drawn_seed_takes_up_no_run_of_another_size_data_or_kind(tmp_path):
    settings = RUN | {"seed": None, "checkpoint": tmp_path / "run.npz"}
    fast.fit(X, 4, **settings)
    for call in (fast.fit, X, 5), (fast.fit, X[::-1], 4), (deep.up_down, STACK, X):
        with pytest.raises(ValueError, match="other data or settings"):
            call[0](*call[1:], **settings)


@each_trainer
def test_a_full_disk_costs_a_warning_and_not_the_machine(run, tmp_path, monkeypatch):
    whole = run()
    fill_the_disk(monkeypatch, tmp_path)
    with pytest.warns(UserWarning, match="not written.*No space"):
        assert np.array_equal(run(checkpoint=tmp_path / "run").W, whole.W)


def test_ctrl_c_on_a_full_disk_names_only_a_file_that_exists(tmp_path, monkeypatch, epochs_begun):
    def stopped():
        epochs_begun.stop = len(epochs_begun) + 2
        with pytest.warns(UserWarning), pytest.raises(KeyboardInterrupt) as stop:
            TRAINERS["fit"](checkpoint=tmp_path / "full" / "run.npz")
        return stop.value

    fill_the_disk(monkeypatch, tmp_path / "full")
    TRAINERS["fit"](**advice(str(stopped())))
    assert len(epochs_begun) == 4
    fill_the_disk(monkeypatch, tmp_path)
    error = stopped()
    assert "checkpoint=" not in str([error, error.__notes__]) and error.model.W.shape == (9, 4)


def test_a_write_that_fails_after_an_epoch_keeps_the_run(epochs_begun):
    def save(epoch, model):
        if epoch == 3:
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError) as failure:
        TRAINERS["fit"](after_epoch=save)
    TRAINERS["fit"](**advice(failure.value.__notes__[0]))
    assert len(epochs_begun) == 5


@pytest.mark.parametrize("mistake", [{"rate": -1}, {"rate": 1e4}])
def test_a_mistake_in_the_top_layer_keeps_those_below(mistake, epochs_begun):
    with pytest.raises(ValueError, match="rate") as failure:
        TRAINERS["greedy"](top=mistake)
    epochs_begun.clear()
    TRAINERS["greedy"](top={"rate": 0.5}, **advice(failure.value.__notes__[0]))
    assert len(epochs_begun) == 4


@pytest.mark.parametrize(
    ("keywords", "fix"),
    [
        ({"epoch": 3}, "choose from.* epochs"),
        ({"momentum": 0.5}, "pass it in lower="),
        ({"label_boost": 2}, "pass it in top="),
        ({"top": {"momentum": 0.5}}, "pass it in lower="),
        ({"top": {"lower_rate": 0.1}}, "choose from"),
        ({"top": {"seed": 1}}, "greedy itself"),
        ({"lower": {"checkpoint": "a.npz"}}, "greedy itself"),
        ({"checkpoint": "a", "checkpoints": "b"}, "only one"),
    ],
)
def test_greedy_refuses_a_stray_keyword_before_it_trains(keywords, fix, epochs_begun):
    with pytest.raises(TypeError, match=fix):
        TRAINERS["greedy"](**keywords)
    assert not epochs_begun


NUMPY_TRAINERS = {
    "train": lambda **more: train(MODEL, X, CD(), **more),
    "train_exactly": lambda **more: train_exactly(NET, X, **more),
    "wake_sleep": lambda **more: wake_sleep(HelmholtzMachine.around(NET, 0), X, **more),
    "the top of a deep net": lambda **more: train(STACK, X, Exact(), **more),
}


@pytest.mark.parametrize("run", NUMPY_TRAINERS.values(), ids=NUMPY_TRAINERS)
def test_ctrl_c_in_a_numpy_trainer_gives_the_run_so_far(run):
    def seven_steps(gradient):
        if next(steps) == 7:
            raise KeyboardInterrupt
        return gradient

    steps = count()
    with pytest.raises(KeyboardInterrupt, match="update 7") as stop:
        run(updates=100, rate=0.1, rng=0, optimiser=seven_steps)
    assert stop.value.run.updates == [0, 5, 7]
    with np.printoptions(precision=15):
        assert repr(stop.value.run.model) == repr(run(updates=7, rate=0.1, rng=0).model)
    with pytest.raises(TypeError, match="snapshot"):
        run(updates=1, rate=0.1, snapshot=1)


def python(*arguments, **options):
    environment = os.environ | {"PYTHONPATH": str(ROOT / "code")} | options.pop("env", {})
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, **options)


def test_the_advice_of_an_interrupted_train_works_at_a_prompt_and_after_a_script(temporary):
    script = """
import signal
from boltzmann.learning import train
from boltzmann.phases import CD
from boltzmann.rbm import RBM
_, seen = signal.signal(signal.SIGINT, signal.default_int_handler), []
def step(g):
    seen.append(g)
    return signal.raise_signal(signal.SIGINT) if len(seen) == 4 else g
train(RBM.random(2, 2, 0), [0, 1], CD(), updates=9, rate=0.1, optimiser=step)
"""
    take = "import sys; run = sys.last_value.run"
    typed = f"{take}\nprint(run.updates[-1], run.model.a[0])\n"
    done = python("-i", "-c", script, input=typed, env={"TMPDIR": str(temporary)})
    assert take in done.stderr
    saved = eval(re.search(r"RBM\.load\(.*\)", done.stderr)[0])
    assert done.stdout.split() == ["3", str(saved.a[0])]


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path / "temporary")
    MODEL.save("~/m.npz")
    assert np.array_equal(RBM.load("~/m.npz").W, MODEL.W)
    TRAINERS["greedy"](checkpoints="~/net")
    TRAINERS["fit"](checkpoint="~/run.npz")
    with pytest.raises(ValueError, match="epochs was 4"):
        TRAINERS["fit"](checkpoint="~/run.npz", epochs=5)
    assert {path.name for path in (tmp_path / "home").iterdir()} == {"m.npz", "net", "run.npz"}
    assert not list((tmp_path / "temporary").iterdir())


def test_the_next_save_removes_the_draft_of_a_killed_one(temporary):
    MODEL.save(path := temporary / "m[1].npz")
    script = "import os, sys; from boltzmann._core.storage import replacing\n"
    python("-c", script + "with replacing(sys.argv[1]): os._exit(1)", str(path))
    assert len(list(temporary.iterdir())) == 2 and np.array_equal(RBM.load(path).W, MODEL.W)
    with storage.replacing(temporary / "other") as other:
        MODEL.save(path)
        other.write(b"kept")
    assert {p.name for p in temporary.iterdir()} == {path.name, "other"}


@pytest.mark.skipif(sys.platform == "win32", reason="an open draft cannot be removed there")
def test_of_two_saves_at_once_the_later_stands(temporary):
    with storage.replacing(temporary / "m.npz") as slow:
        MODEL.save(temporary / "m.npz")
        slow.write(b"earlier")
    assert np.array_equal(RBM.load(temporary / "m.npz").W, MODEL.W)
