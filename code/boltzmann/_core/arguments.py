"""Check arguments on their way in, so that the code the book prints is its equation alone.

An annotation `Annotated[..., check]` asks for it: the function then receives
`check(argument, *the arguments before it)`, which for a method begin with the model.
"""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

Rng = Annotated[Any, lambda seed, *_: np.random.default_rng(seed)]  # a `Generator` or a seed


def checked(function: Function) -> Function:
    """The function, with the checks that its annotations ask for."""
    signature = inspect.signature(function)
    parameters = [p for p in signature.parameters.values() if p.kind is p.POSITIONAL_OR_KEYWORD]
    notes = enumerate(getattr(p.annotation, "__metadata__", ()) for p in parameters)
    checks = [(place, check) for place, note in notes for check in note]
    defaults = [p.default for p in parameters if p.default is not p.empty]

    @wraps(function)
    def call(*given: Any, **named: Any) -> Any:
        left_out = len(parameters) - len(given)
        if named or not 0 <= left_out <= len(defaults):  # binding is slow, so only if need be
            bound = signature.bind(*given, **named)
            bound.apply_defaults()
            values, named = list(bound.args), bound.kwargs
        else:
            values = [*given, *defaults[len(defaults) - left_out :]]
        for place, check in checks:
            values[place] = check(values[place], *values[:place])
        return function(*values, **named)

    return cast(Function, call) if checks else function


class Checked:
    """A base for classes whose methods are `checked`. A reader's subclass is left as it is."""

    def __init_subclass__(cls, **settings: Any) -> None:
        super().__init_subclass__(**settings)
        for name, method in list(vars(cls).items()):
            if inspect.isfunction(method) and method.__module__.startswith("boltzmann."):
                setattr(cls, name, checked(method))
