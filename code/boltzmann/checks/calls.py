"""Call a student's function so that whatever goes wrong in it, even a flood, becomes a message."""

import copy
import inspect
import io
import traceback
from collections.abc import Callable, Mapping
from typing import Any, TextIO

import numpy as np

from .compare import OVERFLOW, Wrong

SHOWN, ENDLESS = 2_000, 20_000_000  # Characters printed, in one check.
PRODUCT = "a transposed W, swapped biases, or a wrong order. Rows are samples; W is (M, N)."
# Words in an error's message, and what most often lies behind them.
CAUSES = {
    "matmul": PRODUCT,
    "not aligned": PRODUCT,
    "broadcast": "a transposed array, swapped biases, or a sum over the wrong axis.",
    "is not defined": "a misspelt name, or a cell above that has not been run.",
    "positional argument": "arguments that differ from those of the stub.",
    "truth value": "`if`, `min` or `max` on a whole array. Try np.where or np.minimum.",
    "of type int": "an integer too large for NumPy. Try the math module, or a float.",
    "OverflowError": "overflow. Work with logarithms throughout.",
    "enumerating": "too many states are listed. The task has an exact way that needs fewer.",
    "requires grad": "NumPy is used on a tensor. Stay in PyTorch: detaching would cut the chain.",
    "same dtype": "32-bit and 64-bit tensors are mixed.",
    "read-only": "a change to an array that belongs to a model. Work on a copy.",
}


def fresh(argument: Any) -> Any:
    """A copy of plain data, for the student's function to do as it likes with."""
    if type(argument) in (list, tuple):
        return type(argument)(map(fresh, argument))
    if type(argument) is dict:
        return {key: fresh(value) for key, value in argument.items()}
    return copy.copy(argument) if isinstance(argument, np.ndarray) else argument


def leaves(value: Any) -> list[Any]:
    """All that lies inside nested lists, tuples and dictionaries."""
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return [leaf for item in value for leaf in leaves(item)]
    return [value]


def unchanged(before: Any, after: Any) -> bool:
    """Whether every array and number inside the two is the same."""
    old, new = leaves(before), leaves(after)
    pairs = zip(old, new, strict=False)
    return len(old) == len(new) and all(a is b or np.array_equal(a, b) for a, b in pairs)


def has_nan(value: Any) -> bool:
    """Whether any array or number inside `value` holds NaN."""
    arrays = (np.asarray(v) for v in leaves(value) if isinstance(v, float | np.ndarray | np.number))
    return any(array.dtype.kind == "f" and np.isnan(array).any() for array in arrays)


def brief(value: Any) -> str:
    """An argument as a message quotes it: whole if it is short, and else by its kind."""
    if isinstance(value, np.ndarray):
        small = value.size <= 6 and value.ndim <= 1
        return np.array2string(value, precision=4) if small else f"<array {value.shape}>"
    text = f"{value:.6g}" if isinstance(value, float) else repr(value)
    return text if len(text) <= 50 and " at 0x" not in text else f"<{type(value).__name__}>"


def summary(error: BaseException) -> str:
    """An error's type and message, cut short if it quotes a great deal."""
    text = f"{type(error).__name__}: {error}".strip()
    return text if len(text) <= 500 else f"{text[:500]}…"


def explain(error: BaseException, function: Callable) -> str:
    """An error, the student's line that led to it, and its likely cause."""
    text = summary(error)
    file = getattr(getattr(function, "__code__", None), "co_filename", None)
    lines = [f.line for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
    at = f"\nThe line was: {lines[-1]}" if lines and lines[-1] else ""
    causes = (f"\nLikely cause: {cause}" for words, cause in CAUSES.items() if words in text)
    return f"Your function raised {text}{at}{next(causes, '')}"


class Capped(io.TextIOBase):
    """Passes on the start of what is written, drops the rest, and stops a flood."""

    def __init__(self, stream: TextIO) -> None:
        self.stream, self.count = stream, 0

    def write(self, text: str) -> int:
        """Show as much of `text` as there is room for."""
        room = SHOWN - self.count
        self.count += len(text)
        if room >= 0:
            self.stream.write(text[:room])
            if self.count > SHOWN:
                self.stream.write("\n[The rest of what your function prints is not shown.]\n")
        if self.count > ENDLESS:
            raise Wrong(
                f"Your function was stopped after printing {ENDLESS:,} characters. Likely cause:"
                " a loop that never ends, or a `print` in the innermost loop."
            )
        return len(text)


def guarded(function: Callable, name: str, log: list[str]) -> Callable:
    """`function`, raising `Wrong` for the faults that any answer can have. Calls go in `log`."""

    def call(*arguments: Any, **keywords: Any) -> Any:
        shown = [*map(brief, arguments), *(f"{k}={brief(v)}" for k, v in keywords.items())]
        log[:] = [f"{name}({', '.join(shown)})"]
        given, named = fresh(arguments), fresh(keywords)
        try:
            result = function(*given, **named)
        except Wrong:
            raise
        except (Exception, SystemExit) as error:
            if isinstance(error, NotImplementedError) and not error.args:  # A stub, not a library.
                raise
            raise Wrong(explain(error, function)) from None
        if result is None or result is Ellipsis:
            raise Wrong(f"Your function returned {result}. Likely cause: a missing `return`.")
        if not unchanged((arguments, keywords), (given, named)):
            before, after = (
                inspect.signature(function).bind(*a, **k).arguments
                for a, k in [(arguments, keywords), (given, named)]
            )
            changed = next(key for key in before if not unchanged(before[key], after[key]))
            raise Wrong(
                f"Your function changed its argument `{changed}`, which the caller still needs."
                " Likely cause: `+=` or an assignment to its elements. Work on a copy."
            )
        if has_nan(result):
            raise Wrong(f"Your answer holds NaN, as 0/0, 0 × inf and inf − inf do. {OVERFLOW}")
        return result

    return call
