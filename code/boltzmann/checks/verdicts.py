"""Run an exercise's check on a student's functions, report the verdict, and keep the tally."""

import inspect
import os
import sys
import textwrap
import traceback
import warnings
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from typing import Any, NamedTuple

from . import sources
from .calls import Capped, guarded, summary
from .compare import Wrong
from .draws import watched

RIGHT, WRONG, UNTRIED = "right", "not yet right", "not attempted"
SIGNS = {RIGHT: "✓", WRONG: "✗", UNTRIED: "○"}
LATEST: dict[tuple[str, int], str] = {}  # The outcome of each part's last check in this session.


class Verdict(NamedTuple):
    """RIGHT, WRONG or UNTRIED, and what to tell the student."""

    outcome: str
    reason: str = ""


def judge(code: str, functions: Sequence[Callable]) -> Verdict:
    """What the check in `code` makes of `functions`."""
    module: dict[str, Any] = {}
    exec(code, module)
    names = list(inspect.signature(module["check"]).parameters)
    if len(functions) != len(names) or not all(map(callable, functions)):
        wanted = ", ".join(names)
        return Verdict(WRONG, f"The check needs {wanted}: the function itself, not its result.")
    log: list[str] = []
    faults: list[str] = []
    wrapped = [
        watched(guarded(function, name, log), faults, module.get("MUST_DRAW", True))
        for function, name in zip(functions, names, strict=True)
    ]
    out = Capped(sys.stdout)
    try:
        # nbgrader gives no marks to a cell that writes to stderr, even if only a progress bar.
        with warnings.catch_warnings(action="ignore"), redirect_stdout(out), redirect_stderr(out):
            module["check"](*wrapped)
    except NotImplementedError as error:
        stub = traceback.extract_tb(error.__traceback__)[-1].name
        return Verdict(UNTRIED, "" if stub == names[0] else f"It needs `{stub}`, still a stub.")
    except Wrong as wrong:
        faults.append(str(wrong))
    except Exception as error:
        faults.append(
            "The check could not use what your function returned: compare its type and shape with"
            f" those in the docstring. ({summary(error)})"
        )
    else:
        return Verdict(WRONG, "\n".join(faults)) if faults else Verdict(RIGHT)
    return Verdict(WRONG, "\n".join([*faults, *(f"The last call was {call}." for call in log)]))


def say(text: str) -> None:
    """Print, with escapes for symbols that the output cannot hold, as in a pipe on Windows."""
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding))


def check(exercise: str, part: int, *functions: Callable) -> None:
    """Try your functions for one part of an exercise on several inputs, and print the verdict.

    Under nbgrader, where a cell earns its marks by not failing, any verdict but "right" fails.
    """
    path = sources.files(sources.FOLDER).get(exercise)
    if path is None or not (code := sources.checks(path).get(part)):
        raise ValueError(
            f"there is no check for part {part!r} of {exercise!r}:"
            " the notebook and the package may come from different versions of the book"
        )
    LATEST[exercise, part] = WRONG  # This stands if the check is interrupted.
    outcome, reason = judge(code, functions)
    LATEST[exercise, part] = outcome
    report = f"{SIGNS[outcome]} {sources.label(path)}, part {part}: {outcome}."
    report = f"{report}\n{textwrap.indent(reason, '  ')}".strip()
    if outcome != RIGHT and os.environ.get("NBGRADER_EXECUTION"):
        raise AssertionError(report)
    say(report)


def tally(*which: str) -> None:
    """Print how the checks last went, for all exercises or for the kinds or exercises named."""
    outcomes: list[str] = []
    files = sources.files(sources.FOLDER)
    chosen = {n: p for word in which for n, p in files.items() if word in (n, p.parent.name)}
    for name, path in (chosen if which else files).items():
        if parts := {part: LATEST.get((name, part), UNTRIED) for part in sources.checks(path)}:
            signs = "   ".join(f"{SIGNS[outcome]} {part}" for part, outcome in parts.items())
            say(f"{sources.label(path):12}{signs}")
            outcomes += parts.values()
    counts = ", ".join(f"{sign} {outcomes.count(word)} {word}" for word, sign in SIGNS.items())
    say(f"\nOf {len(outcomes)} checked parts: {counts}.")
