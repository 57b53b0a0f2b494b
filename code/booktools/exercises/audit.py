"""Test an exercise's checks on its solution, its stubs and its mistakes."""

import ast
from typing import Any

from boltzmann.checks import sources
from boltzmann.checks.verdicts import RIGHT, UNTRIED, WRONG, judge
from booktools import kernel
from booktools.exercises.source import Exercise, Part, read

DEFINITION = ast.Import | ast.ImportFrom | ast.FunctionDef


def given_code(exercise: Exercise, text: str) -> str:
    """The code in a piece of an exercise, apart from the hidden cells."""
    cells = kernel.read_text(kernel.FRONT_MATTER + text, exercise.path).cells
    shown = (cell for cell in cells if "remove-cell" not in cell.metadata.get("tags", []))
    return "\n".join(cell.source for cell in shown if cell.cell_type == "code")


def part_faults(part: Part, names: dict[str, Any]) -> list[str]:
    """`names` is what the notebook has defined so far. The part's answer is left in it."""
    faults = [f"{name} is defined before its stub" for name in part.names if name in names]
    trials = [(part.stub, "the stub", UNTRIED, "")]
    trials += [(code, f"the mistake '{words}'", WRONG, words) for words, code in part.mistakes]
    for code, what, outcome, words in [*trials, ("", "the solution", RIGHT, "")]:
        exec(part.answer, names)
        exec(code, names)
        verdict = judge(part.check, [names[name] for name in part.names])
        if verdict.outcome != outcome or words not in verdict.reason:
            faults.append(f"{what} was judged {verdict.outcome}. {verdict.reason}")
    return faults


def faults_of(exercise: Exercise) -> list[str]:
    """What is amiss. Only the given code and the answers run, as in a student's notebook."""
    names: dict[str, Any] = {}
    exec(given_code(exercise, exercise.opening), names)
    faults = []
    for part in exercise.parts:
        exec(given_code(exercise, part.task), names)
        if part.check:
            faults += [f"part {part.number}: {fault}" for fault in part_faults(part, names)]
    return faults


def solved(name: str) -> dict[str, Any]:
    """All that an exercise's given code defines, and the functions of its solutions.

    Of a solution only the imports and `def`s are run, so none of its experiments is.
    """
    exercise, names = read(sources.files(sources.FOLDER)[name]), dict[str, Any]()
    exec(given_code(exercise, exercise.opening), names)
    for part in exercise.parts:
        exec(given_code(exercise, part.task), names)
        solution = ast.parse(given_code(exercise, part.solution))
        solution.body = [node for node in solution.body if isinstance(node, DEFINITION)]
        exec(compile(solution, f"<{name}, part {part.number}>", "exec"), names)
    return names
