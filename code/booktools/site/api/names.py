"""Which names the reference explains, and under which module."""

import inspect
from collections.abc import Iterator
from types import ModuleType
from typing import Any, NamedTuple, get_args

from sphinx.application import Sphinx
from sphinx.pycode import ModuleAnalyzer


class Entries(NamedTuple):
    own: dict[str, str]  # By its full name, the kind of each thing that is explained here.
    borrowed: dict[str, str]  # By its name here, the full name of each that is explained elsewhere.


def is_under(thing: Any, module: str) -> bool:
    return f"{getattr(thing, '__module__', '')}.".startswith(f"{module}.")


def is_defined(thing: Any) -> bool:
    return inspect.isclass(thing) or inspect.isfunction(inspect.unwrap(thing))


def public(module: ModuleType) -> dict[str, Any]:
    """What `__all__` lists, or else what the module defines. A constant needs a `#:` comment."""
    explained = {n for _, n in ModuleAnalyzer.for_module(module.__name__).find_attr_docs()}
    listed = getattr(module, "__all__", None)
    return {
        name: thing
        for name, thing in vars(module).items()
        if not name.startswith("_") and not inspect.ismodule(thing)
        if (
            is_under(thing, module.__name__) and is_defined(thing)
            if listed is None
            else name in listed
        )
        or name in explained
    }


def classes_in(annotation: Any) -> Iterator[type]:
    if inspect.isclass(annotation):
        yield annotation
    for part in get_args(annotation):
        yield from classes_in(part)


def entries(modules: list[ModuleType]) -> dict[str, Entries]:
    """Each thing is explained once: where it is defined, or else where it is first offered.

    So is each class that a function returns, though no module offers it.
    """
    found = {module.__name__: Entries({}, {}) for module in modules}
    offers = [(m.__name__, name, thing) for m in modules for name, thing in public(m).items()]
    homes: dict[int, str] = {}
    # The package itself lies above every definition, and is nobody's first choice.
    for module, name, thing in sorted(
        offers, key=lambda o: "." not in o[0] or not is_under(o[2], o[0])
    ):
        if is_defined(thing):
            homes.setdefault(id(thing), f"{module}.{name}")
    for module, name, thing in offers:
        path = f"{module}.{name}"
        if homes.get(id(thing), path) != path:
            found[module].borrowed[name] = homes[id(thing)]
            continue
        kind = "class" if inspect.isclass(thing) else "function" if is_defined(thing) else "data"
        found[module].own[path] = kind
        for result in classes_in(getattr(thing, "__annotations__", {}).get("return")):
            if id(result) not in homes and is_under(result, module.partition(".")[0]):
                homes[id(result)] = f"{result.__module__}.{result.__name__}"
                found[module].own[homes[id(result)]] = "class"
    return found


def is_foreign(app: Sphinx, kind: str, name: str, member: Any, *rest: Any) -> bool | None:
    """Leave out what a class inherits from Python or a library. Of the rest, autodoc decides."""
    function = getattr(member, "fget", None) or getattr(member, "func", member)
    return None if is_under(function, app.config.api_package) else True
