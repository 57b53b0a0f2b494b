"""The reference to the package, against the package itself and the pages that use it."""

import ast
import inspect
import pkgutil
import re
from functools import cache

import pytest
import yaml

import boltzmann
from boltzmann import bayesnet
from books import ROOT, Book
from booktools.contents import pages

# The book prints these whole, and their entries show the listings.
PRINTED = ("TorchRBM", "TensorFlowRBM")
CODE = re.compile(r"^```(?:\{code-cell\}|python).*\n(?::.*\n)*((?s:.*?))^```", re.MULTILINE)


@pytest.fixture(scope="module")
def entries(site):
    return {term["id"]: term for term in Book(ROOT).page("api").select("article dt.sig")}


@cache
def find(path):
    """What a dotted name stands for, as `from a.b import c` would give it."""
    owner, _, name = path.rpartition(".")
    try:
        return getattr(pkgutil.resolve_name(owner or name), name)
    except AttributeError:
        return pkgutil.resolve_name(path)


def names_used(code):
    """The full name of all that the code imports from the package, or takes from those by a dot."""
    nodes = list(ast.walk(ast.parse(code)))
    bound = {"boltzmann": "boltzmann"}
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("boltzmann"):
            bound |= {a.asname or a.name: f"{node.module}.{a.name}" for a in node.names}
    yield from list(bound.values())[1:]
    for node in nodes:
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in bound:
            owner = find(bound[node.value.id])
            if inspect.ismodule(owner) or inspect.isclass(owner):
                yield f"{bound[node.value.id]}.{node.attr}"


def test_every_name_that_a_page_uses_has_an_entry(entries):
    listed = [find(name) for name in entries if "tensorflow" not in name]
    used = set()
    for page in pages(ROOT):
        used.update(names_used("\n".join(CODE.findall(page.path.read_text(encoding="utf-8")))))
    assert len(used) > 100
    others = {name: find(name) for name in used - entries.keys() if "tensorflow" not in name}
    missing = [name for name, thing in others.items() if thing not in listed]
    assert sorted(name for name in missing if not inspect.ismodule(others[name])) == []


def test_the_samplers_results_and_the_everyday_names_are_there(entries):
    for sampler in bayesnet.weighted_samples, bayesnet.gibbs_samples:
        result = inspect.signature(sampler).return_annotation.__name__
        assert any(name.endswith(f".{result}.estimate") for name in entries)
    linked = Book(ROOT).texts("api", "#api-everyday ~ p a")
    assert set(boltzmann.__all__) - {"__version__"} <= set(linked)


def test_each_entry_has_a_true_and_clean_signature_and_a_description(entries):
    assert len(entries) > 200
    for name, term in entries.items():
        signature, words = " ".join(term.text.split()), term.find_next_sibling("dd")
        assert not re.search(r"field\(|<|0x|[(,] ?\w+: |→", signature), signature
        first = words.find(True, recursive=False)
        assert first and (first.name == "p" or name.split(".")[-2] in PRINTED), name
        if "tensorflow" in name:
            continue
        thing = find(name)
        if inspect.isclass(thing):  # Python makes one up for a dataclass or a named tuple.
            assert not first.text.startswith(f"{thing.__name__}("), name
        if inspect.isroutine(thing) or "(" in signature:
            for argument in set(inspect.signature(thing).parameters) - {"self"}:
                assert re.search(rf"[(* ]{argument}[=,)]", signature), name


def test_the_groups_name_no_module_that_has_gone():
    groups = yaml.safe_load((ROOT / "_config.yml").read_bytes())["sphinx"]["config"]["api_groups"]
    listed = {name for _, names in groups for name in names.split()}
    assert listed <= {module.name for module in pkgutil.iter_modules(boltzmann.__path__)}
