"""Test that a student's function takes all its random numbers from the generator that it is given.

One call can have exactly the right distribution and still be useless in a chain, as when every
call has the same noise. So the function is called again, from the same state and from the next.
"""

import copy
import dataclasses
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np

from .._core import Array
from .chance import surprise
from .compare import Wrong, numbers

ELSEWHERE = (
    "Two calls with `rng` in the same state gave different results. Likely cause: random numbers"
    " that do not come from `rng`, such as np.random's own, or a call that is not passed `rng`."
)
REPEATED = (
    "Two calls in a row gave the same result, but each should draw afresh from `rng`. Likely cause:"
    " a generator seeded inside your function, or a result that depends on no draw."
)
PARTLY_REPEATED = (
    "Two calls in a row share some of their noise. Likely cause: a generator seeded inside your"
    " function makes some of the draws. Take them all from `rng`."
)


def arrays_in(value: Any) -> list[Array]:
    """The numbers and arrays in a result, be it a model, a dictionary or a tuple of those."""
    if dataclasses.is_dataclass(value):
        value = [getattr(value, field.name) for field in dataclasses.fields(value)]
    elif isinstance(value, Mapping):
        value = list(value.values())
    try:
        return [numbers(value, "The result")]
    except Wrong:
        pieces = value if isinstance(value, list | tuple) else []
        return [array for piece in pieces for array in arrays_in(piece)]


def alike(one: list[Array], other: list[Array]) -> bool:
    """Whether two results agree, but for rounding."""
    return [a.shape for a in one] == [b.shape for b in other] and all(
        np.allclose(a, b, equal_nan=True) for a, b in zip(one, other, strict=True)
    )


def share_noise(one: Array, other: Array, inputs: Iterable[Any]) -> bool:
    """Whether two results, with one sample a row, are more alike than chance explains.

    Take two rows that have the same input. If the calls are independent, which row comes out
    larger in one says nothing about the other: the product of the two signs has mean zero.
    """
    n = len(one)
    by_row = [x.reshape(n, -1) for x in inputs if isinstance(x, np.ndarray) and x.shape[:1] == (n,)]
    given = np.hstack([np.zeros((n, 1)), *by_row])
    pairs = np.lexsort(given.T)[: n - n % 2].reshape(-1, 2)
    i, j = pairs[(given[pairs[:, 0]] == given[pairs[:, 1]]).all(axis=1)].T
    signs = [1.0 * (y[i] > y[j]) - (y[i] < y[j]) for y in (one, other)]
    agreement = (1 + signs[0] * signs[1]) / 2
    return len(i) > 0 and surprise(agreement.mean(axis=0), np.array(0.5), len(i)).max() > 1


def fault_in_draws(result: Any, again: Callable, inputs: list[Any], must_draw: bool) -> str:
    """What is amiss, if anything. `again` repeats the call, with its generator wound back once."""
    first = arrays_in(result)
    if not alike(first, arrays_in(again())):
        return ELSEWHERE
    if not (first and must_draw):
        return ""
    second = arrays_in(again())
    if alike(first, second):
        return REPEATED
    # A result has one sample a row if it is as long as an input, or as a count that was asked for.
    lengths = [x.shape[:1] for x in inputs if isinstance(x, np.ndarray) and x.ndim]
    lengths += [(x,) for x in inputs if isinstance(x, int)]
    pairs = zip(first, second, strict=False)
    samples = [(a, b) for a, b in pairs if a.size and a.shape == b.shape and a.shape[:1] in lengths]
    return PARTLY_REPEATED if any(share_noise(a, b, inputs) for a, b in samples) else ""


def watched(function: Callable, faults: list[str], must_draw: bool) -> Callable:
    """`function`, whose first call with a generator is repeated. What is amiss goes in `faults`."""
    tried = False

    def call(*arguments: Any, **keywords: Any) -> Any:
        nonlocal tried
        inputs = [*arguments, *keywords.values()]
        if tried or not any(isinstance(x, np.random.Generator) for x in inputs):
            return function(*arguments, **keywords)
        tried = True
        before = [copy.deepcopy(x) if isinstance(x, np.random.Generator) else x for x in inputs]
        named = dict(zip(keywords, before[len(arguments) :], strict=True))
        result = function(*arguments, **keywords)
        again = partial(function, *before[: len(arguments)], **named)
        if fault := fault_in_draws(result, again, inputs, must_draw):
            faults.append(fault)
        return result

    return call
