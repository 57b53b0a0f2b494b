"""Execute pages in parallel, into a cache that keeps each until one of its inputs changes."""

import os
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from logging import WARNING, Handler, LogRecord, getLogger
from math import inf
from pathlib import Path

from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn, JupyterCacheAbstract
from nbformat import NotebookNode
from sphinx.application import ENV_PICKLE_FILENAME, Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from boltzmann import palette
from booktools import kernel
from booktools.exercises.edition import edition
from booktools.inputs import record
from booktools.inputs.record import Record

logger = logging.getLogger(__name__)
# Each kernel may take 1 GB.
MOST_KERNELS = 4
SLOW = ("mnist", "torch", "fast")
# Runs kept, of all editions together and with earlier drafts. The longest unused go first.
MOST_CACHED = 400


def configure(app: Sphinx, config: Config) -> None:
    parent = Path(config.cache_parent or app.outdir.parent)
    config.nb_execution_cache_path = str(parent / ".jupyter_cache")
    # With other tools Sphinx must read every page again, though none need run.
    tools = [*sorted(Path(kernel.__file__).parent.rglob("*.py")), Path(palette.__file__)]
    states = [*map(record.contents, tools), *sorted(record.versions().items())]
    config.tools_digest = record.digest(ascii(states).encode())


def run_all(
    cache: JupyterCacheAbstract, notebooks: dict[Path, NotebookNode], book: Path
) -> dict[Path, Record]:
    """See that the cache has true outputs for every notebook, and return their inputs."""

    def execute(path: Path) -> CacheBundleIn:
        start = time.perf_counter()
        data = {"inputs": record.run(notebooks[path], path, book), "folder": folder(path)}
        seconds = time.perf_counter() - start
        return CacheBundleIn(notebooks[path], str(path), data=data | {"execution_seconds": seconds})

    def folder(path: Path) -> str:
        return os.path.relpath(path.parent, book)

    def cost(path: Path) -> tuple[float, bool, int]:
        """Its last time. If it never ran, a guess from what it uses and how much code it has."""
        code = "".join(cell.source for cell in notebooks[path].cells if cell.cell_type == "code")
        return times.get(str(path), inf), any(word in code for word in SLOW), len(code)

    inputs, failures, holds = {}, [], record.checker(book)
    for path, notebook in notebooks.items():
        with suppress(KeyError):
            data = cache.match_cache_notebook(notebook).data
            if data["folder"] == folder(path) and holds(data["inputs"]):
                cache.merge_match_into_notebook(notebook)  # Marks it as used, if it is whole.
                inputs[path] = data["inputs"]
    times = {kept.uri: kept.data.get("execution_seconds", 0) for kept in cache.list_cache_records()}
    slowest_first = sorted(notebooks.keys() - inputs.keys(), key=cost, reverse=True)
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_KERNELS))
    try:
        for finished in as_completed([pool.submit(execute, path) for path in slowest_first]):
            try:
                bundle = finished.result()
            except kernel.PageError as error:
                failures.append(str(error))
                continue
            cache.cache_notebook_bundle(bundle, check_validity=False, overwrite=True)
            inputs[Path(bundle.uri)] = bundle.data["inputs"]
            logger.info("ran %s in %.1f s", Path(bundle.uri).name, bundle.data["execution_seconds"])
    finally:
        pool.shutdown(cancel_futures=True)  # After Ctrl-C, start no more pages.
    if failures:
        raise kernel.PageError("\n\n".join(failures))
    return inputs


def inputs_shown(env: BuildEnvironment) -> dict[str, Record]:
    """The inputs of the outputs that this edition has read. Another may have run pages since."""
    return vars(env).setdefault("inputs_shown", {})


def outdated(app: Sphinx, env: BuildEnvironment, *known: set[str]) -> list[str]:
    holds, shown = record.checker(Path(app.srcdir)), inputs_shown(env)
    return [name for name in env.found_docs if not holds(shown.get(name, {}))]


def fill_cache(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """Run the pages that the cache lacks, so that MyST-NB, which runs one at a time, finds all."""
    if app.config.nb_execution_mode != "cache":
        inputs_shown(env).clear()
        return
    cache, book = get_cache(app.config.nb_execution_cache_path), edition(app)
    cache.change_cache_limit(MOST_CACHED)
    paths = [Path(env.doc2path(docname)) for docname in docnames]
    pages = {p: page for p in paths if kernel.is_executed(app, p) and (page := book.notebook(p))}
    inputs = run_all(cache, pages, Path(app.srcdir))
    inputs_shown(env).update(zip(docnames, (inputs.get(path, {}) for path in paths), strict=True))


class Warnings(Handler):
    """Notices whether Sphinx has warned."""

    def __init__(self, config: Config) -> None:
        super().__init__(WARNING)
        self.config, self.heard = config, False

    def emit(self, warning: LogRecord) -> None:
        kind, subkind = getattr(warning, "type", ""), getattr(warning, "subtype", "")
        self.heard |= not logging.is_suppressed_warning(
            kind, subkind, self.config.suppress_warnings
        )

    def forget_if_heard(self, app: Sphinx, error: Exception | None) -> None:
        """Sphinx would not read an unchanged page again, so a second try would pass in silence."""
        if self.heard:
            (app.doctreedir / ENV_PICKLE_FILENAME).unlink(missing_ok=True)


def setup(app: Sphinx) -> None:
    app.add_config_value("cache_parent", "", "")  # So that editions can share a cache.
    app.add_config_value("tools_digest", "", "env")
    app.connect("config-inited", configure)
    app.connect("env-get-outdated", outdated)
    app.connect("env-before-read-docs", fill_cache)
    warnings = Warnings(app.config)
    getLogger(logging.NAMESPACE).addHandler(warnings)
    app.connect("build-finished", warnings.forget_if_heard)
