"""Write each chosen exercise as a source notebook for nbgrader: answers, checks and marks."""

from pathlib import Path
from urllib.parse import urljoin

from docutils import nodes
from sphinx.application import Sphinx

from booktools.exercises.answers import EXPERIMENT, check_cell, tally_cells
from booktools.exercises.edition import edition
from booktools.exercises.source import Exercise, Part
from booktools.notebooks.cells import Json, code_cell, markdown_cell
from booktools.notebooks.export import cells_of, write_cells
from booktools.notebooks.markdown import Writer

REGION = "    ### BEGIN SOLUTION\n{}\n    ### END SOLUTION"


class AloneWriter(Writer):
    """An assignment has no other notebook beside it, and does not point to its own solutions."""

    def solution_link(self, solution: nodes.Element) -> str:
        return ""

    def link(self, node: nodes.reference, text: str) -> str:
        address = self.address(node)
        if address.startswith("#scrollTo=cite-") or ("refuri" in node and not node.get("internal")):
            return super().link(node, text)
        if site := self.env.config.html_baseurl.rstrip("/"):
            target = node.get("refuri") or f"#{node['refid']}"
            return f"[{text}]({urljoin(f'{site}/{self.docname}.html', target)})"
        return text


def marked(cell: Json, name: str, *, solution: bool = False, points: int = 0) -> Json:
    """A cell with nbgrader's metadata. Unless it is for an answer, students cannot change it."""
    roles = {"grade_id": name, "solution": solution, "locked": not solution, "grade": points > 0}
    roles |= {"task": False, "schema_version": 3} | ({"points": points} if points else {})
    return cell | {"metadata": cell["metadata"] | {"nbgrader": roles}}


def graded_cells(exercise: Exercise, part: Part) -> list[Json]:
    name, cells = f"part-{part.number}", []
    if part.check:
        cells.append(marked(code_cell(part.with_bodies(REGION)), f"{name}-code", solution=True))
        cells.append(
            marked(check_cell(exercise, part), f"{name}-check", points=part.marks["Check"])
        )
    if "Experiment" in part.marks:
        cells.append(code_cell(EXPERIMENT))
    if points := part.written_marks:
        # nbgrader replaces this with YOUR ANSWER HERE.
        note = markdown_cell(f"Marking: {part.marking}")
        cells.append(marked(note, f"{name}-written", solution=True, points=points))
    return cells


def write_sources(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    exercise = edition(app).at(Path(app.env.doc2path(docname)))
    if exercise is None or exercise.name not in app.config.graded_exercises:
        return
    cells = cells_of(app, doctree, AloneWriter(app.env, docname), graded_cells)
    # nbgrader restores these before it grades, should a student have changed them.
    given = [
        marked(cell, f"given-{count}")
        if cell["cell_type"] == "code"
        and "nbgrader" not in cell["metadata"]
        and cell["source"] != EXPERIMENT
        else cell
        for count, cell in enumerate(cells)
    ]
    file = exercise.label.lower().replace(" ", "-") + ".ipynb"
    write_cells(given + tally_cells(exercise), app.outdir / "graded", file)


def setup(app: Sphinx) -> None:
    app.add_config_value("graded_exercises", [], "")
    app.connect("doctree-resolved", write_sources)
