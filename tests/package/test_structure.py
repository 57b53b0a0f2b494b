"""The package's imports run one way, and its public names say what they are."""

import ast
import os
import subprocess
import sys
from graphlib import CycleError, TopologicalSorter

import pytest

import boltzmann
from source_tree import CODE, FILES, TREES, imports, public_definitions

# Each module by name. Only the showing layer, which nothing else may import, takes whole folders.
LAYERS = {
    "core": """
        _core _core.arguments _core.bases _core.blocks _core.conversion
        _core.inputs _core.limits _core.meanfield _core.softplus_sums _core.storage _core.types
        model logistic enumeration distributions markov kernels autocorrelation
        datasets palette""",
    "models": """
        rbm gaussian general blockgibbs completion pretrained
        beliefnet beliefnet.net beliefnet.sums beliefnet.helmholtz dbn dbn.net dbn.sums
        bayesnet bayesnet.burnin bayesnet.estimates bayesnet.exact bayesnet.examples
        bayesnet.factors bayesnet.gibbs bayesnet.layout bayesnet.network bayesnet.starts
        bayesnet.weighting""",
    "learning": """
        boltzmann likelihood pseudolikelihood phases wakesleep learning learning.ascent
        learning.divergence learning.gradients learning.rescue learning.training""",
    "tensors": "fast.draws fast.products fast.tensors fast.trainer",
    "pytorch": """
        fast fast.checkpoints fast.epochs fast.fitting
        deep deep.labels deep.stacking deep.updown deep.divergence
        ais ais.annealing ais.estimators ais.modes autograd tensorflow_rbm""",
    "showing": "plots graphs display demos checks",
}
# What each may import besides itself. The tensors do arithmetic, and know nothing of learning.
BELOW = {
    "core": "numpy",
    "models": "numpy core",
    "learning": "numpy core models",
    "tensors": "numpy core models torch",
    "pytorch": "numpy core models learning tensors torch tensorflow tqdm",
}
PLACES = {module: layer for layer, modules in LAYERS.items() for module in modules.split()}
TOP_LEVEL = """
    __init__.py _core model.py py.typed
    rbm.py gaussian.py general.py beliefnet dbn bayesnet
    blockgibbs.py completion.py markov.py kernels.py autocorrelation.py
    learning phases.py wakesleep.py fast deep autograd.py tensorflow_rbm.py
    likelihood.py pseudolikelihood.py ais enumeration.py distributions.py logistic.py
    datasets.py pretrained.py plots.py graphs.py display.py palette.py demos checks"""
GRAPH = {module: imports(module) for module in FILES}


def layer(module):
    """A module's layer, or None. For another library, its name."""
    library, _, name = module.partition(".")
    if library != "boltzmann":
        return library
    whole = PLACES.get(name.partition(".")[0]) == "showing"
    return "showing" if whole else PLACES.get(name or library)


def faults(graph):
    """Modules with no layer, and imports against the flow."""
    found = [f"{module} has no layer" for module in graph if not layer(module)]
    for module, others in graph.items():
        allowed = {layer(module), *BELOW.get(layer(module), "").split(), *sys.stdlib_module_names}
        for other in sorted(others):
            beside = layer(other) in ("booktools", "experiments", "benchmarks")  # not in the wheel
            if beside or (layer(module) in BELOW and layer(other) not in allowed):
                found.append(f"{module} imports {other}")
    return found


def test_every_module_has_a_layer_and_imports_only_from_below():
    assert faults(GRAPH) == []
    assert PLACES.keys() <= {module.removeprefix("boltzmann.") for module in FILES}


@pytest.mark.parametrize(
    ("module", "other"),
    [
        ("_core.blocks", "boltzmann.rbm"),
        ("rbm", "boltzmann.likelihood"),
        ("rbm", "boltzmann"),
        ("learning.training", "boltzmann.fast.draws"),
        ("fast.draws", "boltzmann.wakesleep"),
        ("fast.tensors", "boltzmann.deep"),
        ("ais", "boltzmann.demos.kit"),
        ("likelihood", "scipy.special"),
        ("dbn.net", "torch"),
        ("plots", "booktools.site"),
    ],
)
def test_an_import_against_the_flow_is_found(module, other):
    assert faults({f"boltzmann.{module}": {other}}) == [f"boltzmann.{module} imports {other}"]


@pytest.mark.parametrize("module", ["boltzmann.new", "boltzmann.fast.new"])
def test_a_module_without_a_place_is_found(module):
    assert faults({module: set()}) == [f"{module} has no layer"]


def test_no_import_goes_round_in_a_circle():
    graph = {module: imports(module, for_types=False) for module in FILES}
    TopologicalSorter(graph).prepare()
    with pytest.raises(CycleError):
        TopologicalSorter(graph | {"boltzmann.dbn.sums": {"boltzmann.dbn"}}).prepare()


def test_the_top_level_shows_the_subject_and_nothing_else():
    found = {path.name for path in (CODE / "boltzmann").iterdir()} - {"__pycache__"}
    assert {name for name in found if name[0] != "."} == set(TOP_LEVEL.split())


@pytest.mark.parametrize(
    "name", ["likelihood", "phases", "learning.training", "learning.divergence"]
)
def test_the_general_algorithms_know_no_model(name):
    assert "models" in map(layer, GRAPH["boltzmann.wakesleep"])
    assert "models" not in map(layer, GRAPH[f"boltzmann.{name}"])


def test_nothing_lists_the_classes_of_models():
    models = {name for name in boltzmann.__all__ if hasattr(getattr(boltzmann, name), "as_data")}

    def lists(tree):
        for node in ast.walk(tree):
            if isinstance(node, ast.BinOp | ast.Tuple | ast.List | ast.Set | ast.Dict | ast.IfExp):
                parts = [getattr(part, "id", "") for part in ast.iter_child_nodes(node)]
                if len(models.intersection(parts)) > 1:
                    yield ast.unparse(node)

    assert len([*lists(ast.parse("isinstance(m, RBM | DBN), {RBM: 1, GaussianRBM: 2}"))]) == 2
    assert [(name, found) for name, tree in TREES.items() for found in lists(tree)] == []


def test_the_everyday_names_load_numpy_and_no_other_library():
    script = (
        "import sys, numpy.random; before = {*sys.modules}\n"
        "from boltzmann import *\n"
        "train(RBM.random(2, 2), [0, 1], CD(), updates=1, rate=0.01)\n"
        "print(*{m.split('.')[0] for m in {*sys.modules} - before} - sys.stdlib_module_names)"
    )
    environment = os.environ | {"PYTHONPATH": str(CODE)}
    loaded = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert set(loaded.split()) - {"numpy"} == {"boltzmann"}


def test_every_public_name_has_a_docstring():
    # The book prints these two classes whole, with the equations beside them.
    shown = (".TorchRBM.", ".TensorFlowRBM.", ".__init__")
    bare = [name for name, node in public_definitions().items() if not ast.get_docstring(node)]
    assert not [name for name in bare if not any(part in name for part in shown)]
