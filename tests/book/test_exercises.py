"""The book's exercises, and the reading and trying of an exercise's file."""

import os
import re
import subprocess
import sys
import zipfile

import matplotlib
import numpy as np
import pytest

from boltzmann.checks import sources
from books import ROOT, Book
from booktools.exercises import audit, source
from booktools.kernel import PageError

EXERCISES = source.read_all(ROOT)
DOUBLE = ROOT / "tests" / "support" / "sample_exercises" / "exercises" / "drill" / "1-double.md"


@pytest.mark.parametrize("name", EXERCISES)
def test_the_solution_passes_no_stub_does_and_each_mistake_gets_its_hint(name):
    with matplotlib.rc_context():
        assert audit.faults_of(EXERCISES[name]) == []


def test_each_exercise_is_in_the_book_and_in_one_list_and_its_sections_link_to_it(site):
    assert EXERCISES.keys() == sources.files(ROOT / "exercises").keys()
    book = Book(ROOT)
    pages = [book.page(name).article for name in book.pages]
    for name, exercise in EXERCISES.items():
        link = f"a[href='../{exercise.page}.html#ex-{name}']"
        assert sum(len(page.select(f".exercise-list {link}")) for page in pages) == 1
        for label in exercise.needs:
            (page,) = (page for page in pages if page.select(f"#{label}"))
            assert page.select(f".admonition {link}")


def test_the_wheel_checks_answers_and_holds_no_solution(tmp_path):
    Book(ROOT).python("-m", "hatchling", "build", "--target", "wheel", "--directory", str(tmp_path))
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as archive:
        archive.extractall(tmp_path)
    shipped = sources.files(tmp_path / "boltzmann" / "exercises")
    assert shipped.keys() == EXERCISES.keys()
    for name, path in shipped.items():
        assert sources.checks(path) == {p.number: p.check for p in EXERCISES[name].parts if p.check}
        assert len(sources.PYTHON.findall(path.read_text("utf-8"))) == len(sources.checks(path))
        rest = sources.PYTHON.sub("", path.read_text(encoding="utf-8"))
        assert re.fullmatch(r"(## Part \d+\s*(### Check\s*)?)*", rest)
        assert not re.search("booktools|experiments", "".join(sources.checks(path).values()))
    code = """
from boltzmann import checks
checks.check("free-energy", 2, lambda W, a, b, x: x.sum())
print(checks.sources.FOLDER)"""
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONUTF8": "1"}
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment)
    assert "should have shape" in said.decode() and str(tmp_path) in said.decode()


def test_the_loader_gives_a_solutions_functions_and_runs_none_of_its_experiments():
    with matplotlib.rc_context():
        names, stripes = audit.solved("free-energy"), audit.solved("stripes")
    x, W, a, b = np.ones((1, 2)), np.zeros((2, 3)), np.array([1.0, 2.0]), np.zeros(3)
    assert names["free_energy"](x, W, a, b) == pytest.approx([-3 - 3 * np.log(2)])
    assert "factors" not in names and "against_width" in stripes


def edited(folder, old, new):
    text = DOUBLE.read_text(encoding="utf-8")
    assert old in text
    (folder / DOUBLE.name).write_text(text.replace(old, new), encoding="utf-8")
    return source.read(folder / DOUBLE.name)


def test_a_stub_keeps_the_signature_and_the_docstring_alone():
    assert source.read(DOUBLE).parts[0].stub.splitlines() == [
        "def double(x):",
        '    """Twice x."""',
        "    raise NotImplementedError  # Your code goes here.",
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("minutes: 5\n", "", "front matter"),
        ("easy", "trivial", "difficulty"),
        ("### Solution", "### Solutions", "part 1: '### Solutions' is not one of"),
        ("Add it to itself.", "", "needs a task, Hint and Solution"),
        (":tags: [answer]", "", "go together"),
        ('    """Twice x."""\n', "", "docstring"),
        ('def double(x):\n    """', 'two = 2\ndef double(x):\n    """', "only functions"),
        ("2x.\n$$", "2x.\n$$ (eq-twice)", "label"),
        ("Twice\n", "Twice\n\n### Hint\n\nOne more.\n", "two '### Hint'"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(tmp_path, old, new, message):
    with pytest.raises(PageError, match=f"1-double.md.*{message}"):
        edited(tmp_path, old, new)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("return x + x", "return x + 2", "the solution was judged not yet right"),
        ("for x in 2, 3", "for x in ()", "the stub was judged right"),
        ("for x in 2, 3", "for x in [2]", "the mistake 'squaring' was judged right"),
        ("Mistake: squaring", "Mistake: cubing", "the mistake 'cubing' was judged not yet right"),
        ("SEED = 0", "double = abs", "double is defined before its stub"),
    ],
)
def test_the_audit_finds_a_planted_fault(tmp_path, old, new, fault):
    assert any(fault in found for found in audit.faults_of(edited(tmp_path, old, new)))


def test_the_guides_marking_scheme_is_that_of_the_project():
    rows = {
        f"{e.label[-1]}. {e.title}": [
            e.minutes / 60,
            sum(part.marks.get("Check", 0) for part in e.parts),
            sum(part.written_marks for part in e.parts),
        ]
        for e in EXERCISES.values()
        if e.kind == "project"
    }
    rows["All"] = [sum(column) for column in zip(*rows.values(), strict=True)]
    guide = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    for name, (hours, checked, written) in rows.items():
        assert f"| {name} | {hours:g} | {checked} | {written} | {checked + written} |" in guide
