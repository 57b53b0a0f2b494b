"""Download, Binder, Colab and JupyterHub buttons that lead to a page's generated notebook.

The theme's own buttons would open the page's MyST source.
"""

import json
import shutil
import subprocess
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

from booktools.exercises.folds import work
from booktools.notebooks.layout import build_places
from booktools.site import addresses
from booktools.site.figures import is_cell

ICONS = {
    "Binder": "logo_binder.svg",
    "Colab": "logo_colab.png",
    "JupyterHub": "logo_jupyterhub.svg",
}


def configured_repository(config: Config) -> tuple[str, str]:
    """The address in `_config.yml`, which may be empty, and the branch."""
    options = config.html_theme_options
    branch = str(options["repository_branch"])
    return addresses.repository_address(options["repository_url"], branch), branch


def origin(book: Path) -> str:
    """The remote of the repository whose root is `book`: one further up is somebody else's."""
    if not shutil.which("git"):
        return ""
    command = ["git", "--git-dir", str(book / ".git"), "config", "--local", "remote.origin.url"]
    return subprocess.run(command, capture_output=True).stdout.decode(errors="replace").strip()


def launch_links(url: str, branch: str, services: dict[str, str], notebook: str) -> dict[str, str]:
    """Where each service opens `notebook`, a path in the repository at `url`."""
    if not url:
        return {}
    links = {}
    on_github = url.startswith("https://github.com/")
    name = url.removeprefix("https://github.com/")
    if hub := services["jupyterhub_url"]:
        urlpath = f"lab/tree/{url.rsplit('/', 1)[1]}/{notebook}"
        query = urlencode({"repo": url, "branch": branch, "urlpath": urlpath}, safe="/")
        links["JupyterHub"] = f"{hub}/hub/user-redirect/git-pull?{query}"
    if binder := services["binderhub_url"]:
        source = f"gh/{name}" if on_github else f"git/{quote(url, safe='')}"
        query = urlencode({"urlpath": f"lab/tree/{notebook}"}, safe="/")
        links["Binder"] = f"{binder}/v2/{source}/{quote(branch, safe='')}?{query}"
    if (colab := services["colab_url"]) and on_github:
        links["Colab"] = f"{colab}/github/{name}/blob/{quote(branch)}/{quote(notebook)}"
    return links


def write_download(app: Sphinx, notebook: Path) -> None:
    """Wrap a notebook in the script that static/download.js loads when its button is pressed."""
    script = app.outdir / "_static" / "notebooks" / f"{notebook.name}.js"
    script.parent.mkdir(parents=True, exist_ok=True)
    arguments = json.dumps([notebook.name, notebook.read_text("utf-8")])
    script.write_text(f"saveNotebook(...{arguments});\n", "ascii")


def add_buttons(
    links_to: partial[dict[str, str]],
    app: Sphinx,
    docname: str,
    template: str,
    context: dict[str, Any],
    doctree: nodes.document | None,
) -> None:
    if doctree is None or docname not in build_places(app.env):
        return
    if not any(doctree.findall(lambda node: is_cell(node) or isinstance(node, work))):
        return
    notebook = f"notebooks/{build_places(app.env)[docname]}"
    launchers = [
        {"type": "link", "text": text, "url": url, "icon": f"_static/images/{ICONS[text]}"}
        for text, url in links_to(notebook).items()
    ]
    buttons = context["header_buttons"]
    if launchers:
        group = {"type": "group", "icon": "fas fa-rocket", "label": "launch-buttons"}
        buttons.append(group | {"tooltip": "Run this page as a notebook", "buttons": launchers})
    download = {"type": "link", "icon": "fas fa-download", "label": "download-notebook-button"}
    url = context["pathto"](notebook, 1)
    buttons.append(download | {"tooltip": "Download this page as a notebook", "url": url})
    write_download(app, app.outdir / notebook)
    app.add_js_file("download.js", loading_method="defer")


def take_over_buttons(app: Sphinx, config: Config) -> None:
    options = config.html_theme_options
    url, branch = configured_repository(config)
    wanted = options.pop("launch_buttons")
    services = {name: addresses.service_address(wanted[name], name) for name in addresses.SERVICES}
    config.html_baseurl = addresses.site_address(config.html_baseurl)
    # The theme refuses a host whose kind it cannot guess, though none of these buttons cares.
    options.setdefault("repository_provider", "github" if "github" in url else "gitlab")
    url = url or addresses.public_address(origin(Path(app.srcdir)))
    links_to = partial(launch_links, url, branch, services)
    app.connect("html-page-context", partial(add_buttons, links_to), priority=502)


def setup(app: Sphinx) -> None:
    app.connect("config-inited", take_over_buttons)
