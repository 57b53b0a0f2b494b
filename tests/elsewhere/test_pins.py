"""The pins resolve, to wheels alone, where `install.py` says so, and not beyond. Asks PyPI."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import install
from books import ROOT

PYTHONS = [(3, minor, 0) for minor in range(install.OLDEST[1], install.NEWEST[1] + 1)]
TARGETS = {
    "glibc x86_64": "x86_64-manylinux_{}",
    "glibc aarch64": "aarch64-manylinux_{}",
    "macOS arm64": "aarch64-apple-darwin",
    "macOS x86_64": "x86_64-apple-darwin",
    "win-amd64": "x86_64-pc-windows-msvc",
    "win-arm64": "aarch64-pc-windows-msvc",
}
BEYOND = [
    ((3, install.OLDEST[1] - 1, 0), "glibc x86_64", "2.28"),
    ((3, install.NEWEST[1] + 1, 0), "glibc x86_64", "2.28"),
    ((3, 13, 0), "glibc x86_64", "2.17"),
    ((3, 13, 0), "macOS arm64", "13"),
    ((3, 13, 0), "macOS x86_64", "15"),
    ((3, 13, 0), "win-arm64", ""),
]


def dotted(numbers):
    return ".".join(map(str, numbers))


def complaints(places, file):
    """What uv says against each (Python, kind of computer, release), or "" if the pins resolve."""

    def resolve(place):
        version, kind, release = place
        command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", file]
        command += ["--only-binary", ":all:", "--python-version", dotted(version)]
        command += ["--no-binary", "boltzmann"]  # Its version is read by building it.
        command += ["--python-platform", TARGETS[kind].format(release.replace(".", "_"))]
        macos = {"MACOSX_DEPLOYMENT_TARGET": f"{release}.0"} if "macOS" in kind else {}
        done = subprocess.run(command, cwd=ROOT, env=os.environ | macos, capture_output=True)
        return done.stderr.decode() if done.returncode else ""

    with ThreadPoolExecutor(8) as pool:  # Nearly all of the time is spent waiting.
        return dict(zip(places, pool.map(resolve, places), strict=True))


def test_they_resolve_for_every_python_on_every_system():
    oldest = install.OLDEST_RELEASE.items()
    places = [(version, kind, dotted(release)) for version in PYTHONS for kind, release in oldest]
    assert not any(install.fault(*place) for place in places)
    assert complaints(places, "requirements-dev.txt") == dict.fromkeys(places, "")


def test_what_is_refused_could_not_be_installed():
    for place, complaint in complaints(BEYOND, "requirements.txt").items():
        assert install.fault(*place)
        assert "No solution found" in complaint, place
