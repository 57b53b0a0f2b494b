"""When pages run, when they do not, and what happens when they fail."""

import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from books import ROOT, Book


def pages_run(output):
    return sorted(re.findall(r"^ran (\w+)\.md", output, re.MULTILINE))


def test_kernels_get_their_own_books_code_one_thread_and_the_site_flag(sample):
    assert sample.texts("first", ".output.stream") == ["hello apple seed 0 site 1 threads 1"]


def test_a_change_in_code_or_data_runs_its_pages_again_once_for_all_editions(book):
    assert pages_run(book.build()) == ["first", "second"]

    book.edit("code/sample.py", "hello", "goodbye")
    assert pages_run(book.build()) == ["first", "second"]
    assert "goodbye apple" in book.texts("first")[0]

    book.edit("data/word.txt", "apple", "mango")
    assert pages_run(book.python("-m", "booktools.student")) == ["first"]
    # The other edition has filled the cache, and this one must not keep what it read before.
    (book.root / "code" / "benchmark.py").write_text("SECONDS = 1")
    (book.root / "data" / "other.txt").write_text("pear")
    assert pages_run(book.build()) == []
    assert "goodbye mango" in book.texts("first")[0]


def test_a_prose_edit_runs_nothing_and_renumbers_the_other_pages(book):
    book.build()
    additions = "(sec-new)=\n## New\n\n$$\nx\n$$ (eq-new)\n\n:::{prf:theorem}\nTrue.\n:::\n\nAs "
    book.edit("chapters/first.md", "As ", additions)
    output = book.build()
    assert pages_run(output) == []
    assert "Executing notebook" not in output
    assert book.texts("second", ".eqno") == ["(14.4)"]
    assert "Differentiate (14.3), as in Section 14.1.2." in book.texts("second")[0]
    assert "(14.4) and Proposition 14.4" in book.texts("index")[0]

    book.edit("chapters/second.md", "0.28", "0.29")
    assert pages_run(book.build()) == ["second"]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("assert SEED < 0", "a hidden claim"),
        ("import warnings; warnings.warn('care' + 'ful'); assert True", "UserWarning: careful"),
        # Only the audit event that a look-up raises: nothing is sent.
        ("import sys; sys.audit('socket.getaddrinfo', 'a.invalid'); assert 1", "network refused"),
    ],
)
def test_a_bad_hidden_cell_stops_a_plain_build_every_time(book, code, message):
    book.edit("chapters/first.md", "assert SEED < 100", code)
    assert message in book.build(fails=True)
    again = book.build(fails=True)
    assert message in again
    assert pages_run(again) == []  # The sound page was kept.


def test_pages_run_with_other_seeds(book):
    output = book.python("-m", "booktools.pages", "--seeds", "7", "100", fails=True)
    results = re.findall(r"^(\w+) +seed (\d+) +(\w+)", output, re.MULTILINE)
    assert results == [
        ("first", "7", "pass"),
        ("first", "100", "FAIL"),
        ("second", "7", "pass"),
        ("second", "100", "pass"),
    ]
    assert re.search(r"pass +[\d.]+ s wall +[\d.]+ s CPU +[1-9]\d+ MB", output)


def test_the_seed_runner_refuses_what_it_cannot_vary(book):
    book.edit("chapters/second.md", "SEED = 0", "seed = 0")
    assert "needs one line" in book.python("-m", "booktools.pages", "second", fails=True)
    assert "there is no page" in book.python("-m", "booktools.pages", "third", fails=True)


def test_the_wheel_holds_the_package_and_its_data_and_nothing_else(tmp_path):
    Book(ROOT).python("-m", "hatchling", "build", "--target", "wheel", "--directory", str(tmp_path))
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert {"boltzmann/rbm.py", "boltzmann/data/mnist.npz"} <= set(names)
    assert all(name.startswith("boltzmann") for name in names)


def test_an_editable_install_finds_an_accented_folder_in_any_locale(book, tmp_path):
    for name in ("pyproject.toml", "LICENSE"):
        shutil.copy(ROOT / name, book.root)
    shutil.copytree(ROOT / "code", book.root / "code", dirs_exist_ok=True)
    book.python("-c", f"import hatchling.build as b; b.build_editable({str(tmp_path)!r})")
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as archive:
        # Python reads every such file at its start, and up to 3.12 in the locale's encoding.
        links = [archive.read(name) for name in archive.namelist() if name.endswith(".pth")]
    link = b"".join(links).decode("ascii")
    code = f"{link}import importlib.util as u; print(os.fsencode(u.find_spec('boltzmann').origin))"
    found = subprocess.check_output([sys.executable, "-I", "-S", "-c", code], text=True)
    assert found.strip() == repr(bytes(book.root / "code" / "boltzmann" / "__init__.py"))


def test_make_starts_no_script_by_its_first_line():
    """pip may misspell the interpreter's path there. ruff is no script."""
    targets = ["test", "test-tensorflow", "lab", "pdf", "student-pdf", "seeds", "notebooks"]
    recipe = subprocess.check_output(["make", "--dry-run", *targets], cwd=ROOT, text=True)
    started = {line.split()[0] for line in recipe.splitlines() if line.startswith(".venv")}
    assert {program.rpartition("/")[2] for program in started} == {"python", "ruff"}
