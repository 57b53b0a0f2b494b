"""Install a requirements file into .venv, after checking that its pins exist for this Python.

This must start on an old Python too, in order to refuse it, so it keeps to the syntax of 3.6.
"""

import argparse
import importlib.util
import platform
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

SCRIPT = Path(__file__).resolve()
VENV = SCRIPT.with_name(".venv")
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")

OLDEST, NEWEST, BROKEN = (3, 11), (3, 14), (3, 14, 1)
PYTHONS = "Python 3.11 to 3.14, except 3.14.1"
# For each kind of computer, the oldest release of macOS or of glibc.
OLDEST_RELEASE = {
    "glibc x86_64": (2, 28),
    "glibc aarch64": (2, 28),
    "macOS arm64": (14,),
    "win-amd64": (),
}
SYSTEMS = (
    "Linux with glibc 2.28 or later (x86-64 or Arm), macOS 14 or later on Apple silicon,"
    " or Windows on x86-64"
)


def this_system() -> "tuple[str, str]":
    """The kind of computer that this Python was built for, and the release of its system."""
    if sys.platform == "darwin":
        return f"macOS {platform.machine()}", platform.mac_ver()[0]
    if sys.platform == "linux":
        library, release = platform.libc_ver()
        return f"{library or 'Linux without glibc'} {platform.machine()}", release
    return sysconfig.get_platform(), ""


def fault(version: "tuple[int, ...]", kind: str, release: str) -> str:
    """Why the pins cannot be installed there, in one line, or "" if they can."""
    if not OLDEST <= version[:2] <= NEWEST or version == BROKEN:
        return (
            f"The book needs {PYTHONS}, and this is {'.'.join(map(str, version))}."
            " Name another: `make book PYTHON=python3.13`, `python3.13 install.py`"
            " or, on Windows, `py -3.13 install.py`."
        )
    numbers = tuple(int(part) for part in release.split(".") if part.isdigit())
    if kind not in OLDEST_RELEASE or numbers < OLDEST_RELEASE[kind]:
        found = f"{kind} {release}".strip()
        return f"The book needs {SYSTEMS}, and this Python is for {found}. See docs/authoring.md."
    return ""


def own_fault() -> str:
    """Why this Python cannot make the environment, or "" if it can."""
    reason = fault(sys.version_info[:3], *this_system())
    if reason:
        return reason
    if sys.implementation.name != "cpython" or sysconfig.get_config_var("Py_GIL_DISABLED"):
        return "The book needs the usual build of CPython: neither PyPy nor a free-threaded one."
    if importlib.util.find_spec("ensurepip") is None:
        return "This Python cannot make an environment. On Debian: apt install python3-venv"
    if re.search("[\\udc80-\\udcff]", str(VENV)):  # Python's marks for bytes that it cannot decode.
        return "This folder's name is not in the locale's encoding: rename it, or set PYTHONUTF8=1."
    return ""


def venv_is_sound() -> bool:
    try:
        check = subprocess.run([str(PYTHON), str(SCRIPT), "--check"], stderr=subprocess.DEVNULL)
    except OSError:  # There is none, or the Python that made it has gone.
        return False
    return check.returncode == 0


def main() -> "int | str":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", nargs="?", default="requirements.txt", help="default: %(default)s")
    parser.add_argument("--check", action="store_true", help="only check this Python")
    options = parser.parse_args()
    if options.check:
        return own_fault() or 0
    if not venv_is_sound():
        if own_fault():
            return own_fault()
        if (VENV / "pyvenv.cfg").exists():
            print("Making .venv again, since its Python cannot build the book.", flush=True)
        elif VENV.exists() and any(VENV.iterdir()):
            return f"{VENV} is not a virtual environment: move it out of the way."
        venv.create(str(VENV.resolve()), clear=True, symlinks=sys.platform != "win32")
    subprocess.run([str(PYTHON), "-m", "ensurepip"], stdout=subprocess.DEVNULL, check=True)
    install = [str(PYTHON), "-m", "pip", "install", "--quiet", "-r", options.file]
    print(f"Installing {options.file} into .venv", flush=True)
    return subprocess.run(install, cwd=str(SCRIPT.parent)).returncode


if __name__ == "__main__":
    sys.exit(main())
