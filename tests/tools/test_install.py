"""Which Pythons and systems the book accepts, and what `install.py` does about the others."""

import os
import shutil
import subprocess
import sys
import venv
from importlib.metadata import distributions

import pytest
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

import install
from books import ROOT

LINUX = ("glibc x86_64", "2.36")
# As sitecustomize.py, this makes any Python that finds it claim to be another.
DISGUISE = "import sys; sys.version_info = (3, 14, 1, 'final', 0)\n"


@pytest.fixture
def clone(tmp_path):
    """The installer and the Makefile in an accented folder, with nothing to install."""
    root = tmp_path / "Álvaro's book"
    root.mkdir()
    for name in "install.py", "Makefile":
        shutil.copy(ROOT / name, root)
    for name in "requirements.txt", "requirements-indirect.txt", "pyproject.toml":
        (root / name).touch()
    return root


def run(clone, *command, **environment):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    return subprocess.run(
        command, cwd=clone, env=inherited | environment, capture_output=True, text=True
    )


@pytest.mark.parametrize("page", ["README.md", "docs/authoring.md"])
def test_the_docs_name_what_the_installer_accepts(page):
    text = " ".join((ROOT / page).read_text("utf-8").split())
    assert install.PYTHONS in text
    assert install.SYSTEMS in text


def test_a_python_is_accepted_exactly_if_every_pinned_release_allows_it():
    """The resolver in tests/elsewhere/test_pins.py heeds only the lower ends of these ranges."""
    words = " ".join(path.read_text("utf-8") for path in ROOT.glob("requirements*.txt")).split()
    pins = {canonicalize_name(word) for word in words}
    allowed = SpecifierSet()
    for release in distributions():
        if canonicalize_name(f"{release.name}=={release.version}") in pins:
            allowed &= release.metadata.get("Requires-Python") or ""
    for minor in range(6, 18):
        for patch in range(20):
            accepted = not install.fault((3, minor, patch), *LINUX)
            assert accepted == allowed.contains(f"3.{minor}.{patch}"), (minor, patch)


@pytest.mark.parametrize(
    ("kind", "release", "accepted"),
    [
        ("glibc x86_64", "2.28", True),
        ("glibc aarch64", "2.41", True),
        ("glibc x86_64", "2.9", False),
        ("Linux without glibc x86_64", "", False),
        ("macOS arm64", "14.0", True),
        ("macOS arm64", "26.1.2", True),
        ("macOS arm64", "13.7", False),
        ("macOS x86_64", "15.1", False),
        ("win-amd64", "", True),
        ("win-arm64", "", False),
        ("win32", "", False),
    ],
)
def test_systems(kind, release, accepted):
    reason = install.fault((3, 12, 0), kind, release)
    assert reason == "" if accepted else kind in reason and "\n" not in reason


@pytest.mark.parametrize(
    "command", [(sys.executable, "install.py"), ("make", "book", f"PYTHON={sys.executable}")]
)
def test_a_wrong_python_gets_one_line_and_nothing_is_made(clone, tmp_path, command):
    (tmp_path / "sitecustomize.py").write_text(DISGUISE)
    done = run(clone, *command, PYTHONPATH=str(tmp_path))
    assert done.returncode != 0
    (line,) = (line for line in (done.stdout + done.stderr).splitlines() if line[:5] != "make:")
    assert line.startswith(f"The book needs {install.PYTHONS}, and this is 3.14.1.")
    assert not (clone / ".venv").exists()


def test_a_wrong_or_orphaned_venv_is_made_again_and_a_sound_one_is_kept(clone):
    make = ("make", ".venv/requirements.installed", f"PYTHON={sys.executable}")
    venv.create(clone / ".venv", symlinks=True)
    disguise = next(clone.glob(".venv/lib/*/site-packages")) / "disguise.pth"
    disguise.write_text(DISGUISE)
    assert "Making .venv again" in run(clone, *make).stdout
    assert not disguise.exists()

    own = clone / ".venv" / "own.txt"
    own.touch()
    assert run(clone, sys.executable, "install.py").returncode == 0
    assert own.exists()
    assert "Installing" not in run(clone, *make).stdout

    python = clone / ".venv" / "bin" / "python"
    python.unlink()
    python.symlink_to("gone")
    assert "Making .venv again" in run(clone, *make).stdout
    assert run(clone, python, "-m", "pip", "--version").returncode == 0


def test_a_folder_whose_name_cannot_be_decoded_gets_advice_that_works(clone):
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0"}
    done = run(clone, sys.executable, "install.py", PYTHONUTF8="0", **ascii_only)
    assert done.stderr.endswith("set PYTHONUTF8=1.\n") and not (clone / ".venv").exists()
    assert run(clone, sys.executable, "install.py", PYTHONUTF8="1", **ascii_only).returncode == 0


def test_a_folder_that_is_no_venv_is_left_alone(clone):
    (clone / ".venv").mkdir()
    (clone / ".venv" / "notes.txt").touch()
    assert "not a virtual environment" in run(clone, sys.executable, "install.py").stderr
    assert (clone / ".venv" / "notes.txt").exists()
