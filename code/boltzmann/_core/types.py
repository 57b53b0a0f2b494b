"""The names of types that the whole package uses."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Seed = np.random.Generator | int | None
Statistics = dict[str, Array]  # one array for each parameter of a model, under its name
Values = Literal["real", "unit", "binary"]  # any finite number; in [0, 1]; 0 or 1
