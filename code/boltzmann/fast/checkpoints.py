"""Keep the state of a long run on disk, so that an interruption costs next to nothing."""

import re
import time
import warnings
import zlib
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from .._core import Array, as_floats
from .._core.blocks import row_blocks
from .._core.storage import File, as_path, load_arrays, save_arrays, temporary_path

INTERVAL = 15  # seconds between writes
ROUNDED = "net.lam"  # an array that may always differ: each processor rounds λ in its own way


class Checkpoint(AbstractContextManager["Checkpoint"]):
    """The latest state of a run, as a context: `done` epochs led to `state`.

    It is read from `path` if that exists, and written there now and then and on leaving.
    Without a path it is written only on Ctrl-C or an OSError, to a temporary file that the error
    names. A write that fails is a warning, and the run goes on.

    The `arrays` and `settings` that the run starts from keep any other from taking up its state.
    Their order is part of the file's format. Those named in `free` may differ. The first setting
    is the seed, and the file's has the say.
    """

    def __init__(
        self, path: File | None, arrays: dict[str, Array], settings: dict[str, Any], free: list[str]
    ) -> None:
        self.path = None if path is None else as_path(path)
        self.arrays, self.settings, self.seed = arrays, settings, settings["seed"]
        self.written, self.warned = -float("inf"), False
        self.latest: tuple[int, dict[str, Array]] = (0, {})
        if self.path is not None and self.path.exists():
            state = load_arrays(self.path, "checkpoint")
            self._take_over(str(state.pop("identity")), free)
            self.latest = int(state.pop("done")), state

    @cached_property
    def identity(self) -> str:
        """The run in one line. It takes all the data to make, so only a file asks for it."""
        return repr(([*map(_checksum, self.arrays.values())], *self.settings.values()))

    def keep(self, done: int, state: dict[str, Array]) -> None:
        """Note the state after `done` epochs."""
        self.latest = done, state
        if self.path is not None and time.monotonic() - self.written > INTERVAL:
            self._write(self.path)

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if not (done := self.latest[0]):
            return
        path = self.path if self.path is not None and self._write(self.path) else None
        if not isinstance(error, KeyboardInterrupt | OSError):
            return
        if path is None and self._write(spare := temporary_path(".npz")):
            path = spare
        if path is not None:
            offer_checkpoint(error, f"after epoch {done}", path)
        else:
            error.add_note("No checkpoint could be written. The error's .model is the run so far.")

    def _take_over(self, found: str, free: list[str]) -> None:
        """Become the run whose identity is `found`, if it is this one."""
        names, old, new = [*self.arrays, *self.settings], _entries(found), _entries(self.identity)
        changes = ["it trains another kind of model"]
        if len(old) == len(new):
            changes = [
                f"{name} differs" if name in (*self.arrays, "seed") else f"{name} was {was}"
                for name, was, now in zip(names, old, new, strict=True)
                if was != now and name not in (*free, ROUNDED)
            ]
        if changes:
            raise ValueError(
                f"{self.path} belongs to a run with other data or settings: {', '.join(changes)}. "
                "To go on with it, repeat its call. To start afresh, delete it or name another."
            )
        self.identity, self.seed = found, int(old[len(self.arrays)])

    def _write(self, path: Path) -> bool:
        done, state = self.latest
        try:
            save_arrays(path, "checkpoint", {"identity": self.identity, "done": done, **state})
            self.warned = False
        except OSError as error:
            if not self.warned:
                warnings.warn(f"the checkpoint {path} was not written: {error}", stacklevel=2)
            self.warned = True
        self.written = time.monotonic()
        return not self.warned


def left_to_chance(seed: object) -> bool:
    """Whether a repeated call draws anew, since its seed is None or a generator that moves on."""
    return seed is None or isinstance(seed, np.random.Generator | np.random.BitGenerator)


def offer_checkpoint(error: BaseException, when: str, path: Path) -> None:
    """Have the error say how to go on, in place of any such advice that it had."""
    others = [note for note in getattr(error, "__notes__", []) if not note.startswith("To go on")]
    error.__notes__ = [*others, f"To go on {when}, repeat the call with checkpoint={str(path)!r}"]
    if isinstance(error, KeyboardInterrupt):  # older IPythons, such as Colab's, show no notes
        error.args = (f"the run is kept in checkpoint={str(path)!r}",)


def _entries(identity: str) -> list[str]:
    return re.sub(r"[][()]", "", identity).split(", ")


def _checksum(array: Array) -> int:
    """The CRC-32 of the entries as floats, row by row."""
    crc = 0
    for block in row_blocks(np.atleast_2d(array)):
        crc = zlib.crc32(as_floats(block, "array").ravel().data, crc)
    return crc
