"""The reference, made from a small package of the test's own."""

import nbformat

from books import STRICT

TOOLS = '''\
"""Tools, with <b>no</b> *markup*."""
from dataclasses import dataclass, field

import tensorflow

from ._base import Base, Tally

#: The most rows.
LIMIT = 7


def fit(x: int, *, rate: float = 0.5, then=abs) -> list[Tally]:
    """Uses `x`, |x| and a*b_ with `Box`es, as `parts.cut` does.

    Note that
    this: is prose.

    rate: the step,
        which falls.
    x, then: the rest.
    """


def _hidden(): ...


@dataclass
class Box(Base, dict):
    """Holds."""

    W: int
    log: list = field(default_factory=list)
    floor: float = field(default=None, repr=False)

    @property
    def size(self) -> int:
        """How many."""

    def open(self, wide=True):
        return wide


class Net(tensorflow.Module):
    """Needs a library that is absent."""

    def __init__(self, seed: int = 0): ...
'''
FILES = {
    "__init__.py": '"""A kit."""\nfrom .parts import cut\n__all__ = ["cut"]',
    "_base.py": '''\
from typing import NamedTuple
class Base:
    def save(self, path):
        """Writes."""
class Tally(NamedTuple):
    """A result.

    total: the sum.
    """
    total: int
''',
    "tools.py": TOOLS,
    "parts/__init__.py": '"""Parts."""\nfrom .inner import cut\n__all__ = ["cut"]',
    "parts/inner.py": 'def cut(n):\n    """Cuts."""\ndef machinery(): ...',
}


def test_the_reference_follows_the_package_and_misses_no_module(book):
    package = book.root / "code" / "kit"
    (package / "parts").mkdir(parents=True)
    for name, text in FILES.items():
        (package / name).write_text(text, encoding="utf-8")
    groups = "api_package: kit\n    api_groups:\n      - [Use, tools parts gone]"
    book.edit("_config.yml", "api_groups:", groups)
    book.edit("_toc.yml", "chapters:\n", "chapters:\n  - file: chapters/api\n")
    (book.root / "chapters" / "api.md").write_text("# API\n\n```{api-reference}\n```\n")
    book.build(*STRICT)

    terms = book.page("api").select("dt.sig")
    assert {term["id"]: term.text.strip("#\n") for term in terms} == {
        "kit.tools.LIMIT": "LIMIT",
        "kit.tools.fit": "fit(x, *, rate=0.5, then=abs)",
        "kit._base.Tally": "class Tally(total)",
        "kit.tools.Box": "class Box(W, log=..., floor=None)",
        "kit.tools.Box.size": "property size",
        "kit.tools.Box.open": "open(wide=True)",
        "kit.tools.Box.save": "save(path)",
        "kit.tools.Net": "class Net(seed=0)",
        "kit.parts.cut": "cut(n)",
    }
    assert book.texts("api", "#api-tools ~ p") == ["Tools, with <b>no</b> *markup*."]
    fit = "[id='kit.tools.fit'] + dd"
    assert book.texts("api", f"{fit} p") == [
        "Uses x, |x| and a*b_ with Boxes, as parts.cut does.",
        "Note that this: is prose.",
        "rate – the step, which falls.",
        "x, then – the rest.",
    ]
    links = book.page("api").select(f"{fit} a, #api-everyday ~ p a")
    assert [a["href"] for a in links] == ["#kit.parts.cut", "#kit.tools.Box", "#kit.parts.cut"]
    assert book.texts("api", "[id='kit.tools.Box.open'] + dd")[0].endswith("return wide")
    notebook = nbformat.read(book.html / book.notebook("api"), as_version=4)
    assert any("**`cut(n)`**\n\nCuts." in cell.source for cell in notebook.cells)

    (package / "new.py").write_text('"""New."""')
    book.build(*STRICT)
    assert book.texts("api", "#other-modules") == ["Other modules kit.new New."]
    book.edit("code/kit/parts/inner.py", "Cuts", "Slices")
    book.build(*STRICT)
    assert book.texts("api", "#api-parts ~ dl dd") == ["Slices."]
