"""Open the notebooks in JupyterLab, and serve the site beside it, for the worked solutions.

JupyterLab opens at once, while the site is built or brought up to date. Arguments go to JupyterLab.
"""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from pathlib import Path
from threading import Thread
from typing import Any, ClassVar

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from jupyterlab.labapp import LabApp

from booktools import contents, serve
from booktools.builds import book_here
from booktools.notebooks import solutions
from booktools.notebooks.cells import Json
from booktools.notebooks.layout import START

LOG = Path("_build", "lab.log")
WAITING = """\
<!doctype html><meta charset="utf-8"><title>The site is being built</title>
<p style="margin: 3em; font: 1.1em sans-serif">The book's website is being built, which takes a few
minutes the first time. This page will open by itself.</p>
<script>setTimeout(() => location.reload(), 2000)</script>"""


class FilesOnceBuilt(serve.Files):
    """While the first build runs, every address is a page that waits for it."""

    def __init__(self, *arguments: Any, unfinished: Callable[[], bool], directory: Path) -> None:
        self.unfinished = unfinished
        super().__init__(*arguments, directory=directory)

    def do_GET(self) -> None:
        if self.unfinished():
            self.send_response(HTTPStatus.SERVICE_UNAVAILABLE)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(WAITING.encode())
        else:
            super().do_GET()

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        super().send_error(code, message, f"If the site's build has failed, {LOG} says why")


def rewrite(model: Json, change: Callable[[str], str]) -> Json:
    """Change the Markdown of a notebook on its way between the disk and the browser."""
    if model.get("type") == "notebook" and model.get("content"):
        for cell in model["content"].get("cells", []):
            if cell.get("cell_type") == "markdown":
                cell["source"] = change("".join(cell["source"]))
    return model


class LinkingFiles(AsyncLargeFileManager):
    """Shows "Worked solution" as a link to the site on `port`. The files never hold that link."""

    port: ClassVar[int]

    async def get(self, *arguments: Any, **options: Any) -> Json:
        model = await super().get(*arguments, **options)
        return rewrite(model, partial(solutions.linked, port=self.port))

    async def save(self, model: Json, path: str = "") -> Json:
        return await super().save(rewrite(model, solutions.unlinked), path)


def report(build: subprocess.Popen[bytes]) -> None:
    if build.wait() > 0:
        print(f"The site's build failed: see {LOG}. The notebooks do not need it.", flush=True)


def main() -> None:
    book = book_here()
    site, start = book / "_build" / "html", Path("notebooks", START)
    if not start.is_file():
        sys.exit(f"There is no {start}: `python -m booktools.notebooks` writes it.")
    whole = all((site / f"{page.name}.html").is_file() for page in contents.pages(book))
    LOG.parent.mkdir(exist_ok=True)
    with LOG.open("wb") as log:
        build = subprocess.Popen(serve.BUILD, stdout=log, stderr=subprocess.STDOUT)
    Thread(target=report, args=[build], daemon=True).start()
    try:
        handler = partial(
            FilesOnceBuilt, directory=site, unfinished=lambda: not whole and build.poll() is None
        )
        server = serve.listen(handler, None)
        Thread(target=server.serve_forever, daemon=True).start()
        print(f"The book's website is at {server.address} while JupyterLab runs.", flush=True)
        LinkingFiles.port = server.server_port
        LabApp.serverapp_config |= {"contents_manager_class": LinkingFiles}
        LabApp.launch_instance(["--notebook-dir=.", str(start), *sys.argv[1:]])
    finally:
        build.terminate()


if __name__ == "__main__":
    main()
