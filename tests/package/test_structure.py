"""The package's imports run one way, and its public names say what they are."""

import ast
from functools import cache
from graphlib import TopologicalSorter

import pytest

from source_tree import FILES, imports, public_definitions

# A module may import from its own layer and from those below. Any not named is in the middle.
FOUNDATIONS = (
    "arrays blocks logistic palette storage enumeration distributions markov kernels softsums "
    "autocorrelation"
)
MODELS = "rbm gaussian general beliefnet dbn bayesnet"
SHOWING = "plots graphs display demos checks"


def layer(module):
    name = module.split(".")[1]
    layers = [FOUNDATIONS, MODELS, "", SHOWING]
    return next((i for i, names in enumerate(layers) if name in names.split()), 2)


@cache
def libraries(module):
    """All that importing `module` brings from outside the package."""
    own = imports(module) & FILES.keys()
    return {name.split(".")[0] for name in imports(module) - own}.union(*map(libraries, own))


def test_no_import_goes_round_in_a_circle():
    graph = {module: imports(module) & FILES.keys() for module in FILES}
    assert {"boltzmann.fast.epochs", "boltzmann.rbm"} <= graph["boltzmann.fast.fitting"]
    TopologicalSorter(graph).prepare()


def test_no_import_goes_upward():
    pairs = [(module, other) for module in FILES for other in imports(module) & FILES.keys()]
    assert not [(module, other) for module, other in pairs if layer(other) > layer(module)]


def test_the_package_needs_nothing_that_the_wheel_leaves_out():
    assert not {"booktools", "experiments", "benchmarks"} & set().union(*map(libraries, FILES))


@pytest.mark.parametrize("name", [*FOUNDATIONS.split(), *MODELS.split(), "wakesleep", "pretrained"])
def test_the_numpy_half_loads_no_heavy_library(name):
    assert "torch" in libraries("boltzmann.deep")
    assert not {"torch", "matplotlib", "pandas", "scipy"} & libraries(f"boltzmann.{name}")


def test_every_public_name_has_a_docstring():
    # Section 14.7 prints these two classes whole, with the equations beside them.
    shown = (".TorchRBM.", ".TensorFlowRBM.", ".__init__")
    bare = [name for name, node in public_definitions().items() if not ast.get_docstring(node)]
    assert not [name for name in bare if not any(part in name for part in shown)]
