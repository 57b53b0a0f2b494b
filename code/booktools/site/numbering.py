"""Number the book as one chapter: sections 14.3 and 14.3.1, and everything else 14.1, 14.2, ...

A page's title or a second-level heading is numbered only if it has a label that starts `sec-`.
Pages count on from the one before, unless their front matter gives a `section_number`. A page
under a section counts on from that section's headings.
"""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

logger = logging.getLogger(__name__)
Number = tuple[int, ...]
MISPLACED = "a sec- label belongs on a page's title or a ## heading of such a page"


def is_labelled(section: nodes.section) -> bool:
    return any(name.startswith("sec-") for name in section["names"])


def number_headings(page: nodes.section, number: Number) -> dict[str, Number]:
    """The number of each heading by its anchor. The title's anchor is empty; () is no number."""
    numbers = {"": number}
    count = 0
    for section in page.findall(nodes.section, include_self=False):
        anchor = "#" + section["ids"][0]
        numbers[anchor] = ()
        if is_labelled(section) and number and section.parent is page:
            count += 1
            numbers[anchor] = (*number, count)
        elif is_labelled(section):
            logger.warning(MISPLACED, location=section)
    return numbers


def section_number(env: BuildEnvironment, docname: str, previous: int) -> int:
    """The number that a page states for itself, or else the next one."""
    stated = str(env.metadata[docname].get("section_number", previous + 1))
    if stated.isdecimal() and int(stated) > previous:
        return int(stated)
    message = f"section_number must be a whole number above {previous}, not {stated}"
    logger.warning(message, location=docname)
    return previous + 1


def number_pages(env: BuildEnvironment, parent: str, prefix: Number, count: int) -> int:
    """Number the pages under `parent` from `prefix.count` on, and return the last count used."""
    for docname in env.toctree_includes.get(parent, []):
        page = env.get_doctree(docname).next_node(nodes.section)
        if page and is_labelled(page):
            count = section_number(env, docname, count)
            numbers = number_headings(page, (*prefix, count))
            env.toc_secnumbers[docname] = numbers
            env.titles[docname]["secnumber"] = numbers[""]
            for entry in env.tocs[docname].findall(nodes.reference):
                entry["secnumber"] = numbers.get(entry["anchorname"], ())
            number_pages(env, docname, numbers[""], sum(map(bool, numbers.values())) - 1)
        else:
            if page:
                number_headings(page, ())
            count = number_pages(env, docname, prefix, count)
    return count


def assign_numbers(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Runs after Sphinx has counted equations, figures and theorems through the whole book."""
    chapter = app.config.chapter_number
    number_pages(env, app.config.root_doc, (chapter,), 0)
    for kinds in env.toc_fignumbers.values():
        for counted in kinds.values():
            counted.update({key: (chapter, number[-1]) for key, number in counted.items()})
    # Any page may quote a number that has just changed, so all are written again.
    return sorted(env.found_docs)


def setup(app: Sphinx) -> None:
    app.add_config_value("chapter_number", 1, "env")
    app.connect("env-get-updated", assign_numbers, priority=900)
