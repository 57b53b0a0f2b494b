"""Read an exercise's file: its front matter, its opening and its parts."""

import ast
import re
from dataclasses import dataclass
from pathlib import Path

import yaml

from boltzmann.checks import sources
from boltzmann.checks.sources import PYTHON, sections
from booktools import contents
from booktools.kernel import PageError

DIFFICULTIES = ("easy", "medium", "hard")
HEADING = re.compile(
    r"Hint|Solution|(?P<marked>Check|Written|Experiment) \((?P<marks>[1-9]\d*) marks?\)"
    r"|Mistake: (?P<words>.+)"
)
ANSWER = re.compile(r"^```\{code-cell\}.*\n:tags: \[answer\]\n+((?s:.*?))\n```$", re.MULTILINE)
NUMBERED = re.compile(r"^\$\$ *\(.+\)|^:label:|^\(.+\)=$", re.MULTILINE)


@dataclass(frozen=True)
class Part:
    number: int
    title: str
    task: str
    hint: str
    solution: str
    answer: str  # The functions that the student writes, or "" if there are none.
    check: str
    mistakes: list[tuple[str, str]]  # Words that the check must say, and the code that draws them.
    marks: dict[str, int]  # For the Check, and for what is Written or an Experiment.
    marking: str  # What earns the marks that a person gives.

    @property
    def written_marks(self) -> int:
        return self.marks.get("Written") or self.marks.get("Experiment", 0)

    @property
    def functions(self) -> list[ast.FunctionDef]:
        return [node for node in ast.parse(self.answer).body if isinstance(node, ast.FunctionDef)]

    @property
    def names(self) -> list[str]:
        return [function.name for function in self.functions]

    def with_bodies(self, template: str) -> str:
        """The answer with each body, after the docstring, put in place of {} in `template`."""
        lines = self.answer.split("\n")
        for function in reversed(self.functions):
            body = slice(function.body[0].end_lineno, function.end_lineno)
            lines[body] = [template.format("\n".join(lines[body]))]
        return "\n".join(lines)

    @property
    def stub(self) -> str:
        return self.with_bodies("    raise NotImplementedError  # Your code goes here.")


@dataclass(frozen=True)
class Exercise:
    path: Path
    name: str
    label: str
    title: str
    difficulty: str
    minutes: int
    needs: list[str]
    opening: str
    parts: list[Part]

    @property
    def kind(self) -> str:
        return self.path.parent.name

    @property
    def page(self) -> str:
        """Its name in the contents, such as exercises/warm-up/06-free-energy."""
        return f"exercises/{self.kind}/{self.path.stem}"

    @property
    def marks(self) -> int:
        return sum(sum(part.marks.values()) for part in self.parts)


def expect(condition: object, message: str) -> None:
    if not condition:
        raise ValueError(message)


def read_part(number: int, title: str, text: str, check: str) -> Part:
    task, pieces = sections(text, "###")
    texts, marks, mistakes = {}, {}, []
    for heading, body in pieces:
        match = HEADING.fullmatch(heading)
        if match is None:
            raise ValueError(f"'### {heading}' is not one of the headings in docs/exercises.md")
        if match["words"]:
            expect(PYTHON.search(body), "a mistake needs a ```python block")
            mistakes.append((match["words"], PYTHON.findall(body)[0]))
            continue
        kind = match["marked"] or heading
        expect(kind not in texts, f"there are two '### {kind}' headings")
        texts[kind] = body
        if match["marked"]:
            marks[kind] = int(match["marks"])
    expect(task and texts.get("Hint") and texts.get("Solution"), "needs a task, Hint and Solution")
    expect(marks, "needs a Check, Written or Experiment heading, with its marks")
    expect(len(marks.keys() - {"Check"}) < 2, "an Experiment includes what is Written: keep one")
    expect(not NUMBERED.search(texts["Solution"]), "nothing in a solution may have a label")
    answers = ANSWER.findall(texts["Solution"])
    expect(
        len(answers) == bool(check) == bool(mistakes) == ("Check" in marks),
        "one cell tagged [answer], a Check with a ```python block and a Mistake go together",
    )
    marking = texts.get("Written") or texts.get("Experiment", "")
    answer = "".join(answers)
    part = Part(
        number,
        title,
        task,
        texts["Hint"],
        texts["Solution"],
        answer,
        check,
        mistakes,
        marks,
        marking,
    )
    expect(
        len(part.functions) == len(ast.parse(answer).body)
        and all(ast.get_docstring(function) for function in part.functions),
        "the answer cell may hold only functions, each with a docstring",
    )
    return part


def read(path: Path) -> Exercise:
    """The exercise in a file. A fault in it raises a PageError that says where it is."""
    where = str(path)
    try:
        match = re.fullmatch(r"---\n(.*?)\n---\n(.*)", path.read_text(encoding="utf-8"), re.DOTALL)
        facts = yaml.safe_load(match[1]) if match else None
        keys = {"title", "difficulty", "minutes", "needs"}
        if not (match and isinstance(facts, dict) and facts.keys() == keys):
            raise ValueError("the front matter must give title, difficulty, minutes and needs")
        expect(facts["difficulty"] in DIFFICULTIES, f"the difficulty is one of {DIFFICULTIES}")
        expect(isinstance(facts["minutes"], int), "minutes must be a whole number")
        expect(
            facts["needs"] and isinstance(facts["needs"], list), "needs is a list of sec- labels"
        )
        opening, texts = sections(match[2], "##")
        expect(texts, "there is no part: each begins with a ## heading")
        checks, parts = sources.checks(path), []
        for number, (title, text) in enumerate(texts, 1):
            where = f"{path}, part {number}"
            parts.append(read_part(number, title, text, checks.get(number, "")))
    except (ValueError, SyntaxError, yaml.YAMLError) as error:
        raise PageError(f"{where}: {error}") from None
    name = path.stem.partition("-")[2]
    return Exercise(path, name, sources.label(path), opening=opening, parts=parts, **facts)


def read_all(book: Path) -> dict[str, Exercise]:
    """The exercises that the book's contents hold, by name, in reading order."""
    names = {path: name for name, path in sources.files(book / "exercises").items()}
    paths = (page.path for page in contents.pages(book))
    return {names[path]: read(path) for path in paths if path in names}
