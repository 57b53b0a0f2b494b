"""The stored results are those of the present code and settings, and they meet their claims."""

import importlib
import json

import numpy as np
import pytest

from boltzmann import ais, pretrained
from boltzmann._core.storage import load_arrays
from boltzmann.datasets import mnist
from boltzmann.likelihood import log_likelihood, pseudo_log_likelihood
from boltzmann.rbm import RBM
from experiments import best, record, selection, sprint, steps, table

NAMES = ["audit", "best", "digits", "ising", "selection", "sixteen", "sprint", "stripes", "table"]


@pytest.mark.parametrize("name", NAMES)
def test_the_stored_settings_are_the_present_ones(name):
    about = pretrained.provenance(name)
    assert about["settings"] == importlib.import_module(f"experiments.{name}").FULL
    assert about["seconds"]["wall"] > 0 and about["hardware"]["processor"]


@pytest.mark.parametrize("name", [*NAMES, "tensorflow_table"])
def test_the_docs_give_the_stored_duration(name):
    page = (record.WORK.parent / "docs" / "experiments.md").read_text("utf-8")
    (row,) = [line for line in page.splitlines() if f"experiments.{name}` |" in line]
    assert row.endswith(f"| {pretrained.provenance(name)['seconds']['processor'] / 60:.0f} |")


def test_so_are_those_for_tensorflow():
    about = pretrained.provenance("tensorflow_table")
    assert about["settings"] == table.FIRST_REGIME and "tensorflow" in about["versions"]


@pytest.mark.parametrize("name", NAMES)
def test_a_quick_run_makes_what_is_stored(name, tmp_path, monkeypatch):
    module = importlib.import_module(f"experiments.{name}")
    monkeypatch.setattr(record, "WORK", tmp_path)
    monkeypatch.setattr("sys.argv", [name, "--quick"])
    monkeypatch.setattr("torch.set_num_threads", lambda threads: None)
    record.main(name, module.run, module.FULL, module.QUICK)
    made = load_arrays(tmp_path / "quick" / f"{name}.npz", "experiment")
    stored = pretrained.results(name)
    assert {key: v.ndim for key, v in made.items()} == {key: v.ndim for key, v in stored.items()}
    assert all(np.isfinite(v).all() for v in made.values())
    assert (
        json.loads((tmp_path / "quick" / f"{name}.json").read_bytes())["settings"] == module.QUICK
    )
    assert (tmp_path / "quick" / "rbm.npz").exists() == (name == "best")


def test_an_interrupted_step_resumes_and_a_finished_one_is_not_repeated(tmp_path, monkeypatch):
    data, fit, save = np.eye(4), {"n_hidden": 2, "epochs": 4}, RBM.save

    def interrupt(model, path):
        raise KeyboardInterrupt

    whole, _ = steps.train(tmp_path / "whole", data, fit)
    monkeypatch.setattr(RBM, "save", interrupt)
    with pytest.raises(KeyboardInterrupt):
        steps.train(tmp_path / "cut", data, fit, snapshots=[3])
    monkeypatch.setattr(RBM, "save", save)
    resumed, seconds = steps.train(tmp_path / "cut", data, fit, snapshots=[3])
    assert np.array_equal(resumed.W, whole.W)
    monkeypatch.delattr(steps.fast, "fit")
    assert np.array_equal(steps.train(tmp_path / "cut", data, fit)[1], seconds)


def test_the_final_settings_are_those_that_did_best_on_held_out_images():
    scores, trials = pretrained.results("selection")["held_out"], selection.FULL["trials"]
    ranked, common = [trials[i] for i in np.argsort(-scores)], selection.FULL["fit"]
    winner, short = ranked[0], next(one for one in ranked if one["fit"]["k"] <= 5)
    assert best.FULL["fit"] == common | winner["fit"] | {"epochs": 4 * winner["fit"]["epochs"]}
    assert best.FULL["finish"] == winner["finish"]
    assert sprint.FULL["finish"] | {"epochs": winner["finish"]["epochs"]} == winner["finish"]
    assert sprint.FULL["fit"] == common | short["fit"]


@pytest.mark.filterwarnings("ignore::boltzmann.ais.DegenerateWeights")
def test_the_shipped_machine_scores_as_stored():
    model, stored, x = pretrained.rbm(), pretrained.results("best"), mnist("test", "sampled")[0]
    forward, reverse = (
        log_likelihood(model, x, stored[key][-1]).mean() for key in ("log_z", "reverse_log_z")
    )
    assert model.W.shape == (784, 500)
    assert forward == pytest.approx(stored["log_likelihood"][-1], abs=1e-3)
    assert min(forward, reverse) > -84.0 and abs(forward - reverse) < 0.5
    again = ais.estimate_log_partition(model, x, temperatures=10_000, chains=40, rng=1)
    assert abs(again.log_z - stored["log_z"][-1]) < 1.5


def test_a_run_of_the_table_can_be_repeated(tmp_path):
    full, stored = table.FULL, pretrained.results("table")
    fit = full["fit"] | full["regimes"][0] | full["signals"]["CD-1"] | {"seed": 0}
    model, _ = steps.train(tmp_path, mnist("train")[0], fit)
    again = pseudo_log_likelihood(model, mnist("test")[0][: full["test_rows"]]).mean()
    seeds = stored["pseudo_likelihood"][0, 0, :, -1]
    assert abs(again - seeds.mean()) < 4 * seeds.std(ddof=1)  # other hardware is another seed


def test_an_unknown_experiment_is_named():
    with pytest.raises(ValueError, match=r"'bets'.*'best'"):
        pretrained.results("bets")
