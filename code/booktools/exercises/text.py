"""The MyST text that Sphinx reads: an exercise as a page, and the lists and links of exercises.

A solution that is withheld never enters this text, so no later step can leak it.
"""

import re
from collections.abc import Iterable

from nbformat import NotebookNode

from booktools import kernel
from booktools.exercises.source import Exercise, Part

MARKER = re.compile(r"^% exercises: (\S+)$", re.MULTILINE)


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def duration(minutes: int) -> str:
    amount, unit = (minutes, "min") if minutes < 120 else (minutes / 60, "hours")
    return f"{amount:.3g}\N{NO-BREAK SPACE}{unit}"


def needs(exercise: Exercise, form: str = "Section %s") -> str:
    return ", ".join(f"{{numref}}`{form} <{label}>`" for label in exercise.needs)


def folded(kind: str, name: str, *blocks: str) -> str:
    """Between two markers, since a code cell cannot stand inside a directive."""
    return "\n\n".join([f"```{{fold-start}} {kind} {name}\n```", *blocks, "```{fold-end}\n```"])


def part_text(exercise: Exercise, part: Part, solved: bool) -> str:
    name = f"{exercise.name} {part.number}"
    marks = counted(sum(part.marks.values()), "mark").replace(" ", "\N{NO-BREAK SPACE}")
    blocks = [
        f"## Part {part.number}. {part.title} *({marks})*",
        part.task,
        f"```{{exercise-work}} {name}\n```",
        folded("hint", name, part.hint),
    ]
    if solved:
        marking = [f"**Marking.** {part.marking}"] if part.marking else []
        blocks.append(folded("solution", name, part.solution, *marking))
    else:
        blocks.append(f"```{{fold-start}} withheld {name}\n```")
    return "\n\n".join(blocks)


def exercise_text(exercise: Exercise, solved: bool) -> str:
    facts = [exercise.difficulty.title(), f"about {duration(exercise.minutes)}"]
    facts += [counted(exercise.marks, "mark"), f"needs {needs(exercise)}"]
    return kernel.FRONT_MATTER + "\n\n".join(
        [
            f"(ex-{exercise.name})=\n# {exercise.label}: {exercise.title}",
            f":::{{div}} exercise-facts\n{' · '.join(facts)}\n:::",
            exercise.opening,
            *(part_text(exercise, part, solved) for part in exercise.parts),
        ]
    )


def exercise_notebook(exercise: Exercise, solved: bool) -> NotebookNode:
    return kernel.read_text(exercise_text(exercise, solved), exercise.path)


def overview(exercises: list[Exercise]) -> str:
    if not exercises:
        return "None of these exercises is set in this edition."
    rows = [
        f"| {{ref}}`ex-{e.name}` | {e.difficulty} | {duration(e.minutes)} | {e.marks}"
        f" | {needs(e, '%s')} |"
        for e in exercises
    ]
    header = ["| Exercise | Difficulty | Time | Marks | Needs |", "|:--|:--|:--|--:|:--|"]
    return "\n".join([":::{div} exercise-list", *header, *rows, ":::"])


def links(page: str, exercises: Iterable[Exercise]) -> str:
    labels = set(re.findall(r"^\((.+)\)=\s*$", page, re.MULTILINE))
    items = "".join(
        f"- {{ref}}`ex-{e.name}` ({e.difficulty}, {duration(e.minutes)})\n"
        for e in exercises
        if labels.intersection(e.needs)
    )
    return (
        items and f"\n\n:::{{admonition}} Exercises for this section\n:class: goals\n\n{items}:::\n"
    )


def page_text(page: str, exercises: list[Exercise]) -> str:
    """A page with a list in place of each marker, and links to the exercises that need it."""
    listed = MARKER.sub(lambda kind: overview([e for e in exercises if e.kind == kind[1]]), page)
    return listed + links(page, exercises)
