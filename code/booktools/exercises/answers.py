"""The cells of a notebook in which a student answers, checks the answer and counts the checks."""

import json

from booktools.exercises.source import Exercise, Part
from booktools.notebooks.cells import Json, code_cell, markdown_cell

EXPERIMENT = "# Your experiment goes here."
WRITTEN = "*Your written answer goes here: double-click to edit it.*"


def check_cell(exercise: Exercise, part: Part) -> Json:
    arguments = ", ".join([json.dumps(exercise.name), str(part.number), *part.names])
    return code_cell(f"from boltzmann.checks import check\n\ncheck({arguments})")


def answer_cells(exercise: Exercise, part: Part) -> list[Json]:
    cells = [code_cell(part.stub), check_cell(exercise, part)] if part.check else []
    if "Experiment" in part.marks:
        cells.append(code_cell(EXPERIMENT))
    return [*cells, markdown_cell(WRITTEN)] if part.written_marks else cells


def tally_cells(exercise: Exercise) -> list[Json]:
    if not any(part.check for part in exercise.parts):
        return []
    return [
        markdown_cell("## Your tally\n\nHow each check last went, since the kernel started."),
        code_cell(f"from boltzmann.checks import tally\n\ntally({json.dumps(exercise.name)})"),
    ]
