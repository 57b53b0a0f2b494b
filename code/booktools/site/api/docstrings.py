"""Our docstrings are plain text, for `help()`. Turn them into what napoleon reads."""

import inspect
import re
from functools import partial
from textwrap import dedent, indent
from typing import Any, Protocol

from sphinx.application import Sphinx
from sphinx.util.inspect import stringify_signature

# A line such as "k: sweeps for each update.", with any indented lines after it.
ARGUMENT = re.compile(r"^(\w+(?:, \w+)*): .*\n(?: +.*\n)*", re.MULTILINE)
CODE = re.compile(r"`([^`]+)`")


def parameters(thing: Any) -> set[str]:
    try:
        return set(inspect.signature(thing).parameters)
    except (TypeError, ValueError):  # A module, a property or a constant.
        return set()


def inline(text: str, arguments: set[str], package: str) -> str:
    """Nothing is markup but `code`, which links to its entry if it has one."""

    def code(words: str) -> str:
        if words in arguments or not re.fullmatch(r"[A-Za-z][\w.]+", words):
            return f"``{' '.join(words.split())}``"
        is_path = "." in words and words[0].islower() and not words.startswith(package)
        return f":py:obj:`{words} <{package}.{words}>`" if is_path else f":py:obj:`{words}`"

    pieces = CODE.split(text)
    pieces[::2] = [re.sub(r"[*|\\`]|_\b", r"\\\g<0>", piece) for piece in pieces[::2]]
    # An escaped space is not shown, and lets markup touch a letter.
    pieces[2::2] = [re.sub(r"^(?=[^\s.,;:)])", r"\\ ", piece) for piece in pieces[2::2]]
    pieces[:-1:2] = [re.sub(r"(?<=[^\s(])\Z", r"\\ ", piece) for piece in pieces[:-1:2]]
    pieces[1::2] = map(code, pieces[1::2])
    return "".join(pieces)


def convert(app: Sphinx, kind: str, name: str, thing: Any, options: Any, lines: list[str]) -> None:
    if not lines and inspect.isfunction(thing):  # The book prints it, and it explains itself.
        source = indent(dedent(inspect.getsource(thing)), " ")
        lines[:] = [".. code-block:: python", "", *source.split("\n")]
        return
    arguments = parameters(thing)
    fields = {*getattr(thing, "_fields", []), *getattr(thing, "__dataclass_fields__", [])}

    def explained(item: re.Match[str]) -> str:
        """Napoleon wants a heading above each run of lines about arguments or a result's fields."""
        others = re.search(r" \w+: \(", item[0])  # "W: (M, N), a: (M,)" is a sentence.
        if others or not set(item[1].split(", ")) <= arguments | fields:
            return " ".join(item[0].split()) + "\n"
        return f"\nArgs:\n{indent(item[0], '    ')}\n"

    blocks = []
    for block in "\n".join(lines).strip().split("\n\n"):
        if block.startswith((" ", ">>>")):
            blocks.append(f"::\n\n{indent(block, ' ')}")
            continue
        text = inline(block, arguments, app.config.api_package) + "\n"
        blocks.append(ARGUMENT.sub(explained, text).replace("\n\n\nArgs:", "") if blocks else text)
    lines[:] = "\n\n".join(blocks).split("\n")


def tidy_signature(
    app: Sphinx, kind: str, name: str, thing: Any, options: Any, given: str | None, result: Any
) -> tuple[str, None] | None:
    """A protocol is not called, and a default that is made anew each time has no short form."""
    if given == "(*args, **kwargs)" and kind == "class":
        if Protocol in thing.__bases__ or "__init__" not in vars(thing):
            return "", None
        # The stand-in for a base class from an absent library has hidden the signature.
        signature = inspect.signature(partial(thing.__init__, None))
        return stringify_signature(signature, show_annotation=False), None
    return (given.replace("<factory>", "..."), None) if given else None
