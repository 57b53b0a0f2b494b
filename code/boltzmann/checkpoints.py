"""Keep the state of a long run on disk, so that an interruption costs next to nothing."""

import tempfile
import time
import uuid
import zlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from types import TracebackType
from typing import Self

import numpy as np

from .arrays import Array, as_floats
from .blocks import row_blocks
from .storage import File, load_arrays, save_arrays

INTERVAL = 15  # seconds between writes


class Checkpoint:
    """The latest state of a run, as a context: `done` epochs led to `state`.

    It is read from `path` if that exists, and written there now and then and on leaving.
    Without a path it is written only on Ctrl-C, to a temporary file that the error names.
    The `arrays` and `settings` that the run starts from keep any other from taking up its state.
    """

    def __init__(
        self, path: File | None, arrays: Sequence[Array], settings: Sequence[object]
    ) -> None:
        self.path, self.arrays, self.settings, self.written = path, arrays, settings, -float("inf")
        self.latest: tuple[int, dict[str, Array]] = (0, {})
        if path is not None and Path(path).exists():
            state = load_arrays(path, "checkpoint")
            if (found := str(state.pop("identity"))) != self.identity:
                raise ValueError(
                    f"{path} belongs to a run with other data or settings: delete it or name "
                    f"another checkpoint.\nThat run: {found}\nThis run: {self.identity}"
                )
            self.latest = int(state.pop("done")), state

    @cached_property
    def identity(self) -> str:
        """The run in one line. It takes all the data to make, so only a file asks for it."""
        return repr(([*map(_checksum, self.arrays)], *self.settings))

    def keep(self, done: int, state: dict[str, Array]) -> None:
        """Note the state after `done` epochs."""
        self.latest = done, state
        if time.monotonic() - self.written > INTERVAL:
            self._write()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if isinstance(error, KeyboardInterrupt) and self.latest[0]:
            self.path = self.path or Path(tempfile.gettempdir(), f"rbm-{uuid.uuid4().hex}.npz")
            error.add_note(
                f"To go on after epoch {self.latest[0]}, repeat the call with "
                f"checkpoint={str(self.path)!r}"
            )
        self._write()

    def _write(self) -> None:
        done, state = self.latest
        if self.path is not None and done:
            save_arrays(self.path, "checkpoint", {"identity": self.identity, "done": done, **state})
            self.written = time.monotonic()


def _checksum(array: Array) -> int:
    """The CRC-32 of the entries as floats, row by row."""
    crc = 0
    for block in row_blocks(np.atleast_2d(array)):
        crc = zlib.crc32(as_floats(block, "array").ravel().data, crc)
    return crc
