"""The line in a notebook that leads to a worked solution.

With no published site it is words alone, since a link to this computer would be dead on Binder,
on Colab and in a download. `booktools.lab` makes them a link for as long as it serves the site.
"""

import re

PLACE = re.compile(r'<span data-solution="([\w./%#~-]+)">Worked solution</span>')
LINKED = re.compile(rf"\[({PLACE.pattern})\]\(http://127\.0\.0\.1:\d+/\2\)")


def pointer(site: str, place: str) -> str:
    """`place` is the solution's address within the site, and `site` may be empty."""
    if site:
        return f"[Worked solution]({site}/{place}) on the book's website."
    words = f'<span data-solution="{place}">Worked solution</span>'
    return f"{words}: under this part on the book's website."


def linked(markdown: str, port: int) -> str:
    return PLACE.sub(rf"[\g<0>](http://127.0.0.1:{port}/\1)", unlinked(markdown))


def unlinked(markdown: str) -> str:
    return LINKED.sub(r"\1", markdown)
