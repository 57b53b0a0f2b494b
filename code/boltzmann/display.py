"""Show source code and tables in a notebook or on a page."""

import inspect
import re
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

from IPython.display import Markdown


def source(*objects: Any) -> Markdown:
    """The source of functions, methods or classes, read from the code that really runs."""
    listings = [textwrap.dedent(inspect.getsource(item)) for item in objects]
    return Markdown("```python\n" + "\n".join(listings) + "```")


def table(header: Sequence[str], rows: Iterable[Sequence[Any]], digits: int = 3) -> Markdown:
    """A table of Markdown cells, with floats to `digits` significant digits and bools in words."""

    def cell(value: Any) -> str:
        if str(value) in ("True", "False"):
            return "yes" if str(value) == "True" else "no"
        text = f"{value:#.{digits}g}".rstrip(".") if isinstance(value, float) else str(value)
        text = re.sub(r"(^|(?<=\de))-(?=\d)", "−", text)  # a line may break at a hyphen
        return text.replace(" ± ", "\N{NO-BREAK SPACE}±\N{NO-BREAK SPACE}").replace("|", r"\|")

    lines = [header, ["---"] * len(header), *rows]
    return Markdown("\n".join("| " + " | ".join(map(cell, line)) + " |" for line in lines))
