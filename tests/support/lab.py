"""A real JupyterLab on loopback, with stock settings and no network."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from books import OFFLINE

OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]


@contextmanager
def open_in_lab(browser, folder, notebook, module="jupyterlab"):
    """Serve `folder` with `module`, and give a browser page that shows `notebook`, a path in it."""
    with tempfile.TemporaryDirectory() as home:
        private = {f"JUPYTER_{kind}_DIR": home for kind in ("CONFIG", "DATA", "RUNTIME")}
        server = subprocess.Popen(
            [sys.executable, "-m", module, *OPTIONS],
            cwd=folder,
            env=os.environ | private | {"PYTHONPATH": OFFLINE, "OMP_NUM_THREADS": "1"},
        )
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(90_000)
        try:
            deadline = time.monotonic() + 90
            while not list(Path(home).glob("jpserver-*-open.html")):
                assert server.poll() is None and time.monotonic() < deadline, "JupyterLab is not up"
                time.sleep(0.1)
            info = json.loads(next(Path(home).glob("jpserver-*.json")).read_text())
            page.goto(f"{info['url']}lab/tree/{notebook}?token={info['token']}")
            page.locator(".jp-Notebook .jp-Cell").first.wait_for()
            page.locator("#jupyterlab-splash").wait_for(state="detached")
            yield page
        finally:
            page.close()
            server.terminate()
            server.wait()
