"""Save arrays and models as `.npz` files: versioned, free of pickles, and written atomically."""

import os
import tempfile
import uuid
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import fields
from pathlib import Path
from typing import Any, BinaryIO, Self

import numpy as np
from numpy.typing import ArrayLike

from .types import Array

FORMAT_VERSION = 1
File = str | os.PathLike[str]


def as_path(path: File) -> Path:
    """The absolute path, with a leading ~ read as the home folder."""
    return Path(os.path.expanduser(path)).absolute()  # noqa: PTH111 (Path's own refuses "~a.npz")


def temporary_path(suffix: str = "") -> Path:
    """An unused name in the folder for temporary files."""
    return Path(tempfile.gettempdir(), f"rbm-{uuid.uuid4().hex}{suffix}")


@contextmanager
def replacing(path: File) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole. Until then the old one stands.

    A process that is killed leaves its draft behind, and the next write to `path` removes it.
    """
    path = as_path(path).resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    prefix = f".{zlib.crc32(os.fsencode(path.name)):08x}"
    earlier = list(path.parent.glob(f"{prefix}-*.part"))
    draft = path.with_name(f"{prefix}-{uuid.uuid4().hex}.part")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        try:
            draft.replace(path)
        except FileNotFoundError:  # a later write to this path has overtaken ours, and it stands
            path.stat()
    finally:
        draft.unlink(missing_ok=True)
    for old in earlier:
        with suppress(OSError):
            old.unlink()


def save_arrays(path: File, kind: str, arrays: Mapping[str, ArrayLike]) -> None:
    """Write named arrays to `path`, with no suffix added, marked as a thing of this `kind`."""
    content: dict[str, Any] = {"format_version": FORMAT_VERSION, "kind": kind, **arrays}
    # Not np.savez, which can refuse pickles and close a failed file only from NumPy 2.2.
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, value in content.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, np.asarray(value), allow_pickle=False)


def load_arrays(path: File, kind: str) -> dict[str, Array]:
    """Read what `save_arrays` wrote. Any other file gets a ValueError that says what is wrong."""
    damage = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError)
    with as_path(path).open("rb") as file:
        try:
            if broken := zipfile.ZipFile(file).testzip():
                raise ValueError(f"the checksum of {broken} is wrong")
            with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
                arrays = {name: np.asarray(archive[name]) for name in archive}
        except (ValueError, *damage) as error:
            raise ValueError(f"{path} is damaged, or is no .npz file of arrays: {error}") from error
    arrays.pop("allow_pickle", None)  # a stray entry in some files written under NumPy 2.0 or 2.1
    version, found = arrays.pop("format_version", None), arrays.pop("kind", None)
    if version is None or found is None:
        raise ValueError(f"{path} has no format version: it is damaged, or not from this package")
    if version.tolist() != FORMAT_VERSION:
        raise ValueError(
            f"{path} has format version {version}, but this package reads version "
            f"{FORMAT_VERSION}: upgrade the package"
        )
    if str(found) != kind:
        raise ValueError(f"{path} holds a saved {found}, not the {kind} that was asked for")
    return arrays


class Saved:
    """A base that gives `save` and `load` to a dataclass whose fields are arrays or numbers."""

    _kind = ""  # what a file says that it holds, if not the name of the class

    def save(self, path: File) -> None:
        """Write the model to an `.npz` file. An interrupted save leaves the old file whole."""
        arrays = {name: _shortened(np.asarray(v)) for name, v in self._arrays().items()}
        save_arrays(path, self._kind or type(self).__name__, arrays)

    @classmethod
    def load(cls, path: File) -> Self:
        """Read a model that `save` wrote."""
        arrays = load_arrays(path, cls._kind or cls.__name__)
        arrays |= {name: v.astype(float) for name, v in arrays.items() if v.dtype == np.float32}
        try:
            return cls._made_of(**{name: v if v.ndim else v.item() for name, v in arrays.items()})
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(f"{path} is damaged: {error}") from error

    def _arrays(self: Any) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def _made_of(cls, **arrays: Any) -> Self:
        return cls(**arrays)


def _shortened(v: Array) -> Array:
    """The array in float32, if it is of float64 and that loses nothing."""
    with np.errstate(over="ignore"):
        short = v.astype(np.float32) if v.dtype == float else v
    return short if np.array_equal(short, v) else v
