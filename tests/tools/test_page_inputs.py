"""Which edits make a page run again. Four pages run once, and each edit is judged against all."""

import shutil

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from booktools.inputs import reach, record

FILES = {
    "code/boltzmann/__init__.py": "from .rbm import RBM\nfrom .gauss import Normal as Bell\n",
    "code/boltzmann/rbm.py": "from .core import UNIT\ndef RBM():\n    from . import late\n",
    "code/boltzmann/core.py": "UNIT = 1\n",
    "code/boltzmann/late.py": "",
    "code/boltzmann/gauss.py": "from .tails import TAIL\ndef Normal(): return TAIL\n",
    "code/boltzmann/tails.py": "TAIL = 2\n",
    "code/boltzmann/printed.py": "import absent_library\n",
    "code/boltzmann/never.py": "",
    "code/boltzmann/demos/__init__.py": "from .hot import hot\nfrom .cold import cold\n",
    "code/boltzmann/demos/hot.py": "def hot(): return 1\n",
    "code/boltzmann/demos/cold.py": "def cold(): return 0\n",
    "code/benchmarks/race.py": "",
    "chapters/mine.py": "import boltzmann\nVALUE = boltzmann.Bell()\n",
    "chapters/notes.txt": "mine",
    "data/word.txt": "apple",
    "data/unread.txt": "pear",
    "data/runs/one.json": "1",
}
PAGES = {
    "plain": """
from pathlib import Path
from tempfile import TemporaryDirectory
from boltzmann import RBM, demos
RBM(), demos.hot()
for name in ["word"]:
    Path("..", "data", name + ".txt").read_text()
Path("../code/boltzmann", "printed" + ".py").read_text()
list(Path("../data/runs").glob("*.json")), Path("../data/flag").exists()
with TemporaryDirectory() as folder:
    for path in Path(folder, "draft"), Path("../kept"):
        path.write_text("x"), path.read_text()
""",
    "own": """
import mine, yaml
from boltzmann import demos
NOTES = "notes.txt"
try:
    import optional_extra
except ImportError:
    pass
""",
    "reflecting": "from boltzmann import demos\ngetattr(demos, 'co' + 'ld')()",
    "spawning": "import subprocess, sys\nsubprocess.run([sys.executable, '-c', 'pass']);",
}


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    root = tmp_path_factory.mktemp("a café book")
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    notebooks = {name: new_notebook(cells=[new_code_cell(code)]) for name, code in PAGES.items()}
    records = {n: record.run(notebooks[n], root / "chapters" / f"{n}.md", root) for n in PAGES}
    assert all(len(notebook.cells) == 1 for notebook in notebooks.values())
    return root, records


def stale(root, records):
    holds = record.checker(root)
    return {name for name in records if not holds(records[name])}


@pytest.mark.parametrize(
    ("path", "addition", "pages"),
    [
        ("code/benchmarks/race.py", "X = 1", ""),
        ("code/boltzmann/never.py", "X = 1", ""),
        ("code/boltzmann/new.py", "X = 1", ""),
        ("chapters/new.md", "# New", ""),
        ("chapters/new.py", "X = 1", ""),
        ("data/unread.txt", "s", ""),
        ("code/boltzmann/rbm.py", "X = 1", "plain reflecting"),
        ("code/boltzmann/core.py", "UNIT = 2", "plain reflecting"),
        ("code/boltzmann/late.py", "X = 1", "plain"),
        ("code/boltzmann/printed.py", "# A comment", "plain"),
        ("code/boltzmann/tails.py", "TAIL = 3", "own reflecting"),
        ("code/boltzmann/demos/hot.py", "X = 1", "plain reflecting"),
        ("code/boltzmann/demos/cold.py", "def cold(): return -1", "reflecting"),
        ("code/boltzmann/demos/cold.py", "print('imported')", "plain own reflecting"),
        ("code/boltzmann/demos/cold.py", "cold.style['size'] = 1", "plain own reflecting"),
        ("code/boltzmann/demos/cold.py", "import absent_library", "plain own reflecting"),
        ("code/boltzmann/demos/cold.py", "def broken(:", "plain own reflecting"),
        ("code/boltzmann/demos/cold.py", None, "plain own reflecting"),
        ("code/boltzmann/__init__.py", "X = 1", "plain own reflecting"),
        ("chapters/boltzmann.py", "X = 1", "plain own reflecting"),
        ("chapters/mine.py", "X = 1", "own"),
        ("chapters/notes.txt", "s", "own"),
        ("chapters/optional_extra.py", "X = 1", "own"),
        ("data/word.txt", "s", "plain"),
        ("data/word.txt", None, "plain"),
        ("data/runs/two.json", "2", "plain"),
        ("data/flag", "", "plain"),
    ],
)
def test_an_edit_reruns_just_the_pages_that_it_can_affect(ran, tmp_path, path, addition, pages):
    root = shutil.copytree(ran[0], tmp_path / "moved")
    assert stale(root, ran[1]) == set()
    if addition is None:
        (root / path).unlink()
    else:
        with (root / path).open("a") as file:
            file.write(addition)
    assert stale(root, ran[1]) == {*pages.split(), "spawning"}


@pytest.mark.parametrize(
    ("library", "pages"), [("PyYAML", {"own"}), ("ruff", set()), ("Python", set(PAGES))]
)
def test_a_new_version_of_a_library_reruns_its_users(ran, monkeypatch, library, pages):
    monkeypatch.setitem(record.versions(), library, "0.0")
    assert stale(*ran) == pages


def test_a_file_that_is_edited_while_its_page_runs_reruns_it(tmp_path):
    (tmp_path / "word").write_text("apple")
    # A new time, as an editor would leave, and no writing that the watcher could hear.
    notebook = new_notebook(
        cells=[new_code_cell("import os\nopen('word').read()\nos.utime('word')")]
    )
    assert not record.checker(tmp_path)(record.run(notebook, tmp_path / "page.md", tmp_path))


def test_a_module_that_acts_on_import_or_is_loaded_on_demand_is_always_within_reach(tmp_path):
    sources = {
        "__init__": "from . import idle, style, plugin",
        "idle": "",
        "style": "from .colours import RED\nsettings['colour'] = RED",
        "colours": "RED = 1",
        "plugin": "@score.register\ndef _(model: int): ...",
        "lazy": "",
    }
    for name, source in sources.items():
        (tmp_path / f"{name}.py").write_text(source)
    assert reach.out_of_reach(tmp_path.glob("*.py"), "") == {tmp_path / "idle.py"}
