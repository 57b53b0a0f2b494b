"""A program that follows the docs of a release, or today's, must work."""

import ast
import inspect
import pkgutil
import re
import textwrap
from functools import partial
from importlib.util import find_spec

import pytest

from boltzmann import ais, datasets, deep, fast
from boltzmann.demos.kit import Demo
from source_tree import CODE, SUPPORT

LINES = (SUPPORT / "released" / "names.txt").read_text("utf-8").splitlines()
NAMES = [line for line in LINES if not line.startswith("#")]
FENCE = re.compile(r"^( *)```python\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
PAGES = [SUPPORT / "released" / "programs.md", CODE.parent / "README.md"]
PAGES += [CODE.parent / "docs" / f"{name}.md" for name in ("bayesnet", "deep", "demos", "training")]


def faults(old, new):
    """What a call with the arguments `old`, such as "x, k=1", would find changed in `new`."""
    was = ast.parse(f"def f({old}): ...").body[0].args
    now = inspect.signature(new).parameters
    places = [
        p.name for p in now.values() if p.kind is p.POSITIONAL_OR_KEYWORD and p.name != "self"
    ]
    positional, keywords = ([a.arg for a in group] for group in (was.args, was.kwonlyargs))
    open_ended = any(p.kind is p.VAR_KEYWORD for p in now.values())
    found = [name for i, name in enumerate(positional) if places[i : i + 1] != [name]]
    found += [name for name in keywords if name not in now and not open_ended]
    defaults = dict(zip(reversed(positional), reversed(was.defaults), strict=False))
    defaults |= {name: d for name, d in zip(keywords, was.kw_defaults, strict=True) if d}
    for name, p in now.items():
        if name == "self" or p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD):
            continue
        was_required = name in {*positional, *keywords} - defaults.keys()
        literal = isinstance(defaults.get(name), ast.Constant)
        if (p.default is p.empty and not was_required) or (
            literal and p.default != defaults[name].value
        ):
            found.append(name)
    return found


@pytest.mark.parametrize(
    "old, changed",
    [
        ("x, k=1, *, rng=None", []),
        ("k, x", ["k", "x"]),
        ("x, k=2", ["k"]),
        ("x, *, seed=0", ["seed"]),
        ("", ["x"]),
    ],
)
def test_the_comparison_notices_a_changed_argument(old, changed):
    assert faults(old, lambda x, k=1, *, rng=None: None) == changed


@pytest.mark.parametrize("line", NAMES, ids=lambda line: line.partition("(")[0])
def test_a_released_name_takes_the_same_arguments(line):
    name, bracket, arguments = line.partition("(")
    module, _, inside = name.partition(".")
    if module == "tensorflow_rbm" and not find_spec("tensorflow"):
        pytest.skip("TensorFlow is optional")
    found = pkgutil.resolve_name(f"boltzmann.{module}:{inside}")
    assert not (bracket and faults(arguments[:-1], found))


@pytest.fixture
def briefly(monkeypatch):
    """The same calls, with fewer digits, epochs and temperatures."""
    images, labels = datasets.mnist("test", "grey")
    monkeypatch.setattr(datasets, "mnist", lambda *_: (images[:40], labels[:40]))
    for trainer in fast.fit, deep.up_down:
        monkeypatch.setitem(trainer.__kwdefaults__, "epochs", 2)
    monkeypatch.setattr(deep, "greedy", partial(deep.greedy, epochs=2))
    monkeypatch.setitem(ais.estimate_log_partition.__kwdefaults__, "temperatures", 300)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_programs_of_a_page_run(page, tmp_path, monkeypatch, briefly):
    monkeypatch.chdir(tmp_path)
    programs = [textwrap.dedent(text) for _, text in FENCE.findall(page.read_text("utf-8"))]
    assert programs
    for program in programs:
        x = datasets.bars_and_stripes(3)
        names = {"x": x, "held_out": x[::2]}
        exec(program, names)
        if "logistic_unit" in names:
            assert isinstance(names["logistic_unit"](), Demo)
