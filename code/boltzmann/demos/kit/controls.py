"""The two kinds of control. Each sets the argument of the demo's function called `name`."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from ..._core import Array


@dataclass(frozen=True)
class Slider:
    """A number. The site offers `values`, in rising order; a notebook offers their whole range.

    log: in a notebook, spread the range logarithmically.
    film: `values` are the moments of a film, with nothing between them, to play or step through.
    """

    name: str
    label: str
    values: Sequence[float] | Array
    default: float
    log: bool = False
    film: bool = False

    def __post_init__(self) -> None:
        if len(self.values) < 2 or not (np.diff(self.values) > 0).all():
            raise ValueError(f"the slider {self.name} needs two or more values, in rising order")
        if not np.isclose(self.values, self.default).any():
            raise ValueError(f"the slider {self.name} lacks its default, {self.default}")

    @property
    def whole(self) -> bool:
        """Does it count something, so that only whole numbers will do?"""
        return all(isinstance(value, Integral) for value in self.values)

    @property
    def position(self) -> int:
        """Where the default stands among the values."""
        return int(np.isclose(self.values, self.default).argmax())

    @property
    def texts(self) -> list[str]:
        """The values as the reader sees them."""
        form = "," if self.whole else ".3g"
        return [format(value, form).replace("-", "−") for value in self.values]


@dataclass(frozen=True)
class Choice:
    """One of a few named options."""

    name: str
    label: str
    values: Sequence[str]
    default: str

    def __post_init__(self) -> None:
        if self.default not in self.values:
            raise ValueError(f"the choice {self.name} lacks its default, {self.default!r}")

    @property
    def position(self) -> int:
        """Where the default stands among the values."""
        return self.values.index(self.default)

    @property
    def texts(self) -> list[str]:
        """The values as the reader sees them."""
        return list(self.values)


Control = Slider | Choice
