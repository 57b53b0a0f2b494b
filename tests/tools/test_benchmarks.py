"""The benchmark's machinery. No test here asserts a time."""

import re
import subprocess
import sys
from itertools import count

import numpy as np
import pytest
import torch

from benchmarks import __main__ as command
from benchmarks import calls, peers, races, report, training
from benchmarks.timing import Options, Table, duration, in_turn
from boltzmann.rbm import RBM

QUICK = Options(quick=True, threads=(1,))


class Clock:
    """Time passes only when a job says so."""

    now = 0.0

    def __call__(self):
        return self.now

    def job(self, *seconds):
        costs = iter(seconds)

        def run():
            self.now += next(costs)
            return torch.get_num_threads()

        return run


def test_rivals_take_turns_and_keep_their_best_times():
    ticks = count()
    assert in_turn([ticks.__next__, ticks.__next__], 3, Options())[1] == [4, 5]
    clock = Clock()
    assert in_turn([clock.job(5, 3, 4), clock.job(1, 2, 2)], 3, Options(clock=clock))[0] == [3, 1]


def test_a_row_gives_the_ratio_for_each_number_of_threads_and_marks_a_miss():
    clock, before, seen = Clock(), torch.get_num_threads(), []
    race = races.Race(
        "rival", clock.job(3, 2), {"sum": clock.job(2, 4)}, 2.5,
        lambda *threads: seen.append(threads) or "same", rounds=1, share=0.5,
    )  # fmt: skip
    one, two = "**3.0×** (6.00 s / 2.00 s)", "**1.00×**, missed (4.00 s / 4.00 s)"
    assert races.run(race, Options(clock=clock)) == [["sum", "rival", "2.5×", one, two, "same"]]
    assert seen == [(1, 1), (2, 2)] and torch.get_num_threads() == before


def test_durations():
    assert [*map(duration, [0.00123, 0.0456, 0.9999, 130])] == [
        "1.23 ms", "45.6 ms", "1.00 s", "130 s"
    ]  # fmt: skip


def test_the_peers_learn_what_we_do_and_an_untrained_machine_is_caught():
    x, held_out = training.digits()[0][:4000], training.digits()[1][:100]
    start, common = RBM.from_base_rates(x, 64, 0), {"epochs": 3, "batch_size": 10}
    ours = training.ours(x, 64, k=1, rate=training.RATE, **common)
    for theirs in (
        training.by_scikit_learn(x, 64, rate=training.RATE / 2, **common),
        training.by_autograd(x, start, k=1, device="cpu", **common),
    ):
        assert training.no_worse(held_out, Options(), theirs, ours)
        with pytest.raises(races.Disagreement):
            training.no_worse(held_out, Options(), theirs, start)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # the peers' own
@pytest.mark.parametrize(
    "name", ["dense-128-128", "cd10-128", "pseudo-likelihood", "alarm-weighting", "log-z", "ais"]
)
def test_a_quick_race_runs_and_its_sides_agree(name):
    if name in ("log-z", "ais"):
        pytest.importorskip("rbms", reason="a benchmark extra: see requirements-bench.txt")
    for row in peers.TABLE.rows[name](QUICK):
        assert len(row) == len(races.HEADER) and "×" in row[3] and row[4] == "not measured"


def test_the_gpu_row_is_measured_only_on_a_gpu():
    (row,) = peers.on_a_gpu(QUICK)
    assert (row[3] != "not measured") == torch.cuda.is_available()


@pytest.mark.parametrize("name", calls.CALLS)
def test_each_timed_call_runs(name):
    call = calls.CALLS[name]
    names = {"n": call.n and max(call.n // 20, 3)}
    exec(call.setup, names)
    result = exec(call.code, names) if call.code.startswith("import") else eval(call.code, names)
    assert call.code.startswith("import") or result is not None


def test_the_command_prints_single_rows(capsys):
    assert command.main(["--quick", "markov", "demo-temperature", "check-free-energy"]) == 0
    rows = [line for line in capsys.readouterr().out.splitlines() if line.startswith("| ")]
    assert len(rows) == 6 and "`markov.simulate`" in rows[1] and "temperature" in rows[3]


@pytest.mark.parametrize(
    "arguments", ["no-such-row", "--write --quick", "--write log-z", "--processor-time --threads 2"]
)
def test_a_mistaken_command_is_refused(arguments):
    with pytest.raises(SystemExit, match="2"):
        command.main(arguments.split())


@pytest.fixture
def docs(tmp_path, monkeypatch):
    monkeypatch.setattr(report, "DOCS", tmp_path)
    return tmp_path


def test_only_a_sound_table_is_written_and_only_in_its_place(docs, monkeypatch, capsys):
    for name in "checks", "calls", "build":
        report.write(name, ["old ×"])
    rows = {"fine": lambda options: [[r"\1 ×"]]}
    monkeypatch.setitem(command.USUAL, "calls", Table(["Head"], rows))
    assert command.main(["--write", "calls"]) == 0
    written = (docs / "timings.md").read_text(encoding="utf-8")
    assert "\n## checks\n\nold ×\n\n## calls\n\n`python -m benchmarks --write calls` on" in written
    assert written.endswith("| Head |\n|---|\n| \\1 × |\n\n## build\n\nold ×\n")

    rows |= {"wrong": lambda options: races.agreed(False, "1, 2"), "last": lambda options: [["z"]]}
    assert command.main(["--write", "calls"]) == 1
    assert (docs / "timings.md").read_text(encoding="utf-8") == written
    assert "| z |" in capsys.readouterr().out


def test_writing_the_races_renews_the_headlines(docs, monkeypatch):
    page = docs / "speed.md"
    page.write_text("Before\n<!-- headlines -->\nold\n<!-- /headlines -->\nAfter", encoding="utf-8")
    rows = [
        ["AIS, small", "rival", "3×", "**4×**", "**2×**, missed", "same"],
        ["Other", "rival", "3×", "**2×**, missed", "**4×**", "same"],
        ["Another", "rival", "3×", "not measured", "not measured", ""],
    ]
    monkeypatch.setitem(command.USUAL, "peers", Table(races.HEADER, {"all": lambda _: rows}))
    assert command.main(["--write", "peers"]) == 0
    text = page.read_text(encoding="utf-8")
    assert text.startswith("Before\n<!-- headlines -->\n`python -m benchmarks --write peers` on")
    assert text.endswith(
        "|---|\n| AIS, small | rival | 3× | **4×** |\n\n"
        "Of all 2 rows measured on one thread, 1 miss their targets.\n<!-- /headlines -->\nAfter"
    )


def test_the_docs_have_every_table_and_quote_the_races_as_written():
    tables = report.written()
    assert tables.keys() == (command.USUAL | command.SLOW | command.ON_REQUEST).keys()
    (quoted,) = report.HEADLINE_PLACE.findall((report.DOCS / "speed.md").read_text("utf-8"))
    assert quoted == report.headlines(tables["peers"])
    assert len(report.rows_of(quoted)) == 1 + len(report.HEADLINES)

    on_mnist = [row for row in report.rows_of(tables["peers"]) if row[0].startswith("MNIST")]
    ratios = [float(ratio) for ratio in re.findall(r"\*\*([\d.]+)×", str(on_mnist))]
    readme = (report.DOCS.parent / "README.md").read_text("utf-8")
    assert f"{min(ratios):.1f} to {max(ratios):.1f} times the speed of scikit-learn" in readme


def test_the_numpy_half_of_the_package_loads_neither_torch_nor_matplotlib():
    code = "import sys, boltzmann.rbm, boltzmann.learning, boltzmann.bayesnet; print(*sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", code], cwd=report.DOCS.parent / "code", capture_output=True
    )
    loaded = set(run.stdout.decode().split())
    assert np.__name__ in loaded and not loaded & {"torch", "matplotlib"}
