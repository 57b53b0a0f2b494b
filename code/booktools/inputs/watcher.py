"""Runs inside a page's kernel, and notes what the page touches. It imports no library."""

import json
import os
import sys
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

PROCESSES = {"os.fork", "os.forkpty", "os.system", "os.spawn", "subprocess.Popen"}
# Libraries ask these about the computer, and they read nothing of the book.
SYSTEM_TOOLS = {"uname", "ldconfig", "fc-list", "sysctl", "lscpu", "ver"}

seen: dict[str, set[str]] = {
    kind: set() for kind in ("read", "imported", "written", "listed", "sought", "names", "programs")
}


def note(kind: str, path: Any) -> None:
    if isinstance(path, str | bytes | os.PathLike):  # Not a file that is open already.
        seen[kind].add(os.path.abspath(os.fsdecode(path)))  # noqa: PTH100  resolve() calls stat.


def hear(event: str, arguments: tuple[Any, ...]) -> None:
    """Python calls this at each audit event: https://docs.python.org/3/library/audit_events.html"""
    if event == "open":
        path, _, flags = arguments
        if flags & (os.O_WRONLY | os.O_RDWR):
            note("written", path)
        if not flags & os.O_WRONLY:
            loading = is_importing() and str(path).endswith((".py", ".pyc"))
            cached = loading and "__pycache__" in str(path)
            note("imported" if loading else "read", source_from_cache(path) if cached else path)
    elif event in ("os.listdir", "os.scandir") and not is_importing():
        note("listed", arguments[0] or ".")
    elif event == "os.rename":
        note("written", arguments[1])
    elif event == "sqlite3.connect":
        note("read", arguments[0])
    elif event == "import":
        seen["names"].add(arguments[0].partition(".")[0])
    elif event in PROCESSES:
        program = (arguments[0] or arguments[1]) if event == "subprocess.Popen" else event
        if Path(os.fsdecode(program)).name not in SYSTEM_TOOLS:
            seen["programs"].add(str(program))


def is_importing() -> bool:
    """Did the event come from Python's own search for a module?"""
    caller = sys._getframe(1).f_back
    return caller is not None and caller.f_globals.get("__name__", "").startswith("importlib")


def start() -> None:
    stat = os.stat

    def watched_stat(path: Any, **options: Any) -> os.stat_result:
        note("sought", path)  # Asking whether a file exists raises no audit event.
        return stat(path, **options)

    os.stat = watched_stat
    sys.addaudithook(hear)


def report() -> None:
    """Print all that was seen, as JSON."""
    seen["loaded"] = {name.partition(".")[0] for name in list(sys.modules)}
    # Workers are spawned without an audit event, but only after such a module has been imported.
    seen["programs"] |= {name for name in list(sys.modules) if ".popen_" in name}
    print(json.dumps({kind: list(found) for kind, found in list(seen.items())}))
