"""Execute pages in parallel, into a cache that lasts only as long as the code and the data."""

import hashlib
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn, JupyterCacheAbstract
from nbformat import NotebookNode
from sphinx.application import ENV_PICKLE_FILENAME, Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from booktools import kernel
from booktools.exercises.edition import edition

logger = logging.getLogger(__name__)
# Each kernel may take 1 GB.
MOST_KERNELS = 4


def fingerprint(book: Path) -> str:
    """A hash of everything besides its own cells that a page's outputs depend on."""
    digest = hashlib.sha256()
    styles = book / "code" / "booktools" / "site" / "static"
    for path in sorted([*book.glob("code/**/*"), *book.glob("data/**/*"), *book.glob("req*.txt")]):
        if path.is_file() and "__pycache__" not in path.parts and styles not in path.parents:
            digest.update(os.fsencode(path.relative_to(book)))
            digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:16]


def choose_cache(app: Sphinx, config: Config) -> None:
    """Name the cache after the fingerprint. A new name makes Sphinx read every page again."""
    parent = Path(config.cache_parent or app.outdir.parent)
    cache = parent / ".jupyter_cache" / fingerprint(Path(app.srcdir))
    for other in cache.parent.glob("*/"):
        if other != cache:
            shutil.rmtree(other)
    config.nb_execution_cache_path = str(cache)


def is_cached(cache: JupyterCacheAbstract, notebook: NotebookNode) -> bool:
    try:
        cache.match_cache_notebook(notebook)
    except KeyError:
        return False
    return True


def run_all(cache: JupyterCacheAbstract, notebooks: dict[Path, NotebookNode], book: Path) -> None:
    """Run the notebooks that the cache lacks, side by side, and put them in it."""

    def execute(path: Path) -> CacheBundleIn:
        start = time.perf_counter()
        kernel.run(notebooks[path], path, book, site=True)
        seconds = time.perf_counter() - start
        return CacheBundleIn(notebooks[path], str(path), data={"execution_seconds": seconds})

    failures = []
    missing = [path for path in notebooks if not is_cached(cache, notebooks[path])]
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_KERNELS))
    try:
        for finished in as_completed([pool.submit(execute, path) for path in missing]):
            try:
                bundle = finished.result()
            except kernel.PageError as error:
                failures.append(str(error))
                continue
            cache.cache_notebook_bundle(bundle, check_validity=False, overwrite=True)
            logger.info("ran %s in %.1f s", Path(bundle.uri).name, bundle.data["execution_seconds"])
    finally:
        pool.shutdown(cancel_futures=True)  # After Ctrl-C, start no more pages.
    if failures:
        raise kernel.PageError("\n\n".join(failures))


def fill_cache(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """Run the pages that the cache lacks, so that MyST-NB, which runs one at a time, finds all."""
    if app.config.nb_execution_mode != "cache":
        return
    cache, book = get_cache(app.config.nb_execution_cache_path), edition(app)
    paths = [Path(env.doc2path(docname)) for docname in docnames]
    pages = {p: page for p in paths if kernel.is_executed(app, p) and (page := book.notebook(p))}
    run_all(cache, pages, Path(app.srcdir))


def forget_if_warned(app: Sphinx, error: Exception | None) -> None:
    """Sphinx would not read an unchanged page again, so a second try would pass in silence."""
    if app._warncount:
        (app.doctreedir / ENV_PICKLE_FILENAME).unlink(missing_ok=True)


def setup(app: Sphinx) -> None:
    app.add_config_value("cache_parent", "", "")  # So that editions can share a cache.
    app.connect("config-inited", choose_cache)
    app.connect("env-before-read-docs", fill_cache)
    app.connect("build-finished", forget_if_warned)
