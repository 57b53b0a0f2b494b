"""Print verdicts, and keep what a student's function prints from flooding the notebook."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import TextIO

from .compare import Wrong

SHOWN, ENDLESS = 2_000, 20_000_000  # Characters, in one check.


def say(text: str) -> None:
    """Print, with escapes for symbols that the output cannot hold, as in a pipe on Windows."""
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding))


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


@contextmanager
def capped_output() -> Iterator[None]:
    """Send all printing to stdout, up to a limit."""
    capped = Capped(sys.stdout)
    # nbgrader gives no marks to a cell that writes to stderr, even if only a progress bar.
    with redirect_stdout(capped), redirect_stderr(capped):
        yield
