"""Citations as (Hinton, 2002), and a bibliography in order of author and year."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pybtex.database import Entry
from pybtex.plugin import register_plugin
from pybtex.style.formatting.plain import Style
from pybtex.style.labels import BaseLabelStyle
from sphinx.application import Sphinx
from sphinxcontrib.bibtex import plugin
from sphinxcontrib.bibtex.style.referencing import BracketStyle
from sphinxcontrib.bibtex.style.referencing.author_year import AuthorYearReferenceStyle


@dataclass
class RoundBrackets(AuthorYearReferenceStyle):
    bracket_parenthetical: BracketStyle = field(
        default_factory=lambda: BracketStyle(left="(", right=")", sep="; ")
    )
    bracket_textual: BracketStyle = field(default_factory=lambda: BracketStyle(left="(", right=")"))


class KeyLabels(BaseLabelStyle):
    """Labels must be unique, but an author-year bibliography does not show them."""

    def format_labels(self, sorted_entries: list[Entry]) -> Iterator[str]:
        return (entry.key for entry in sorted_entries)


class AuthorYear(Style):
    default_label_style = KeyLabels


def mark_entries(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    """Screen readers expect a list to hold list items. docutils gives entries a retired role."""
    if "body" in context:
        context["body"] = context["body"].replace('role="doc-biblioentry"', 'role="listitem"')


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", mark_entries)
    plugin.register_plugin(
        "sphinxcontrib.bibtex.style.referencing", "author_year_round", RoundBrackets
    )
    register_plugin("pybtex.style.formatting", "author_year", AuthorYear)
