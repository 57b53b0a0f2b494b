"""Run a page or a notebook in a fresh kernel, on one CPU thread, with its own book's package."""

import os
from pathlib import Path

import matplotlib.font_manager  # noqa: F401  Builds the font cache, which a kernel would announce.
from jupyter_core.utils import ensure_event_loop
from myst_nb.core.read import is_myst_markdown_notebook, read_myst_markdown_notebook
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode, reads
from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from traitlets.config import Config

CELL_SECONDS = 600
FRONT_MATTER = "---\nfile_format: mystnb\nkernelspec:\n  name: python3\n---\n\n"
THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
# A GPU would draw other random numbers. PyTorch warns of an old driver even if it sees no GPU.
NO_GPU = {"CUDA_VISIBLE_DEVICES": "-1", "PYTHONWARNINGS": "ignore:CUDA initialization"}
# On the site a demo is replayed. Nothing is imported for that until a page shows one.
REPLAY = (
    "get_ipython().display_formatter.ipython_display_formatter.for_type_by_name("
    "'boltzmann.demos.kit.demo', 'Demo', "
    "lambda demo: __import__('importlib').import_module('booktools.site.replay').show(demo));"
)


class PageError(SphinxError):
    """A fault in a page. It stops the build whether or not warnings are errors."""

    category = "Page error"


def is_executed(app: Sphinx, page: Path) -> bool:
    skipped = any(map(page.match, app.config.nb_execution_excludepatterns))
    return app.config.nb_execution_mode != "off" and not skipped


def is_notebook(text: str) -> bool:
    return is_myst_markdown_notebook(text)


def read_text(text: str, path: Path) -> NotebookNode:
    return read_myst_markdown_notebook(text, path=path)


def read_page(path: Path) -> NotebookNode | None:
    """The page as a notebook, or None if it is plain Markdown."""
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".ipynb":
        return reads(text, as_version=4)
    return read_text(text, path) if is_notebook(text) else None


def run(notebook: NotebookNode, path: Path, book: Path, *, site: bool) -> None:
    """Fill in the outputs of `notebook`, which came from `path`.

    Raises PageError if a cell fails or writes to stderr. With `site`, demos take their static form.
    """
    environment = os.environ | dict.fromkeys(THREAD_LIMITS, "1") | NO_GPU
    search_path = [str(book.resolve() / "code"), os.environ.get("PYTHONPATH")]
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, search_path))
    environment.pop("MPLBACKEND", None)  # Any backend but the kernel's own would drop the figures.
    environment.pop("BOLTZMANN_SITE", None)
    if site:
        environment["BOLTZMANN_SITE"] = "1"
    ensure_event_loop(prefer_selector_loop=True)  # ZeroMQ cannot use the default one of Windows.
    encrypted = Config(KernelManager={"transport_encryption": "auto"})
    client = NotebookClient(notebook, timeout=CELL_SECONDS, record_timing=False, config=encrypted)
    client.extra_arguments = [f"--IPKernelApp.code_to_run={REPLAY}"] if site else []
    try:
        client.execute(cwd=str(path.parent), env=environment)
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        raise PageError(f"{path}: {error}") from None
    for cell in notebook.cells:
        stderr = "".join(out.text for out in cell.get("outputs", []) if out.get("name") == "stderr")
        if stderr:
            raise PageError(f"{path}: this cell wrote to stderr.\n\n{cell.source}\n\n{stderr}")
