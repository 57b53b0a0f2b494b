"""What a page's source defines and refers to, found without Sphinx and without running it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from myst_parser.config.main import MdParserConfig
from myst_parser.parsers.mdit import create_md_parser

MYST = create_md_parser(
    MdParserConfig(enable_extensions={"colon_fence", "dollarmath"}), RendererHTML
)
DIRECTIVE = re.compile(r"\s*\{(\S+)\}\s*(.*)")
NOT_PROSE = {"code-cell", "raw-cell", "code", "code-block", "sourcecode", "raw", "eval-rst", "math"}
OPTIONS = re.compile(r"\s*(---\n(?s:.*?)^---|(:.*\n?( +.*\n)*)+)", re.MULTILINE)
NAMED = re.compile(r"^\s*:?(?:label|name): *(\S.*?)\s*$", re.MULTILINE)
RST_LABEL = re.compile(r"^\s*\.\. _(.+):\s*$", re.MULTILINE)


@dataclass(frozen=True)
class Target:
    """Something that has a label."""

    kind: str  # page, section, exercise, equation, figure, theorem, ...
    title: str  # Its own, or "".
    section: str  # The title of the labelled section that it is in.


@dataclass(frozen=True)
class Reference:
    role: str  # numref, eq, prf:ref, ref, doc, cite:p, ..., or "link" for [text](target).
    target: str
    line: int


@dataclass
class Source:
    front_matter: dict[str, Any] = field(default_factory=dict)
    title: str = ""
    label: str = ""  # Of its title.
    targets: dict[str, Target] = field(default_factory=dict)
    references: list[Reference] = field(default_factory=list)
    directives: list[tuple[str, str]] = field(default_factory=list)  # Each name, with its argument.
    lists: set[str] = field(default_factory=set)  # The kinds of exercise that it lists.

    @property
    def needs(self) -> list[str]:
        """The labels that the front matter says the page cannot do without."""
        needs = self.front_matter.get("needs") or []
        return [str(label).lower() for label in (needs if isinstance(needs, list) else [needs])]


def tokens(text: str, line: int = 1) -> Iterator[tuple[Token, int]]:
    """The blocks of some MyST, with those inside its directives, and the line of each."""
    for token in MYST.parse(text):
        start = line + (token.map[0] if token.map else 0)
        yield token, start
        directive = DIRECTIVE.match(token.info) if token.type.endswith("fence") else None
        if directive and directive[1] not in NOT_PROSE:
            yield MYST.parseInline(directive[2])[0], start
            yield from tokens(token.content, start + 1)


def references(inline: Token, line: int) -> Iterator[Reference]:
    for token in inline.children or []:
        if token.type == "myst_role":
            target = re.sub(r"(?s).*<(.+)>$", r"\1", token.content)
            yield Reference(token.meta["name"], " ".join(target.split()), line)
        elif token.type == "link_open":
            yield Reference("link", MYST.normalizeLinkText(str(token.attrs["href"])), line)
        line += token.type.endswith("break")


def front_matter(text: str) -> dict[str, Any]:
    """Nothing, if it is faulty: what reads the page in full will say so, and where."""
    try:
        facts = yaml.safe_load(text)
    except yaml.YAMLError:
        return {}
    return facts if isinstance(facts, dict) else {}


@cache
def scan(text: str) -> Source:
    source, section = Source(), ""
    blocks = list(tokens(text))
    for index, (token, line) in enumerate(blocks):
        source.references += references(token, line)
        following = [block for block, _ in blocks[index + 1 : index + 3]]
        if token.type == "front_matter" and line == 1:
            source.front_matter = front_matter(token.content)
        elif token.type == "heading_open" and not source.title:
            source.title = section = following[0].content
        elif token.type == "myst_target" and following and following[0].type == "heading_open":
            section = following[1].content
            kind = "section" if source.title or token.content.startswith("sec-") else "page"
            source.targets[token.content] = Target(kind, section, section)
            source.label = source.label if source.title else token.content
        elif token.type == "myst_target":
            source.targets[token.content] = Target("passage", "", section)
        elif token.type == "myst_line_comment":
            source.lists.update(re.findall(r"^ ?exercises: (\S+)$", token.content, re.MULTILINE))
        elif token.type == "math_block_label":
            source.targets[token.info] = Target("equation", "", section)
        elif token.type.endswith("fence") and (directive := DIRECTIVE.match(token.info)):
            name, argument = directive.groups()
            source.directives.append((name, argument))
            kind = "equation" if name == "math" else re.split("[:-]", name)[-1]
            options = OPTIONS.match(token.content)
            labels = NAMED.findall(options[0] if options else "")
            labels += [argument] * (name == "cell-figure")
            title = argument if name.startswith("prf:") else ""
            source.targets |= dict.fromkeys(labels, Target(kind, title, section))
    source.targets |= dict.fromkeys(RST_LABEL.findall(text), Target("passage", "", source.title))
    source.targets = {label.lower(): target for label, target in source.targets.items()}
    return source


def read(path: Path) -> Source:
    """Of a Jupyter notebook, the Markdown cells and the metadata. A missing file is empty."""
    text = path.read_text(encoding="utf-8-sig") if path.is_file() else ""
    if not (text and path.suffix == ".ipynb"):
        return scan(text)
    notebook = json.loads(text)
    cells = (cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "markdown")
    source = scan("\n\n".join(map("".join, cells)))
    return replace(source, front_matter=notebook.get("metadata", {}))
