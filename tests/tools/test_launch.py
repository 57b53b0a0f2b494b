"""The launch buttons, and the files from which Binder makes its environment."""

import re
import subprocess
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
import yaml
from repo2docker.app import Repo2Docker
from sphinx.errors import ConfigError

from books import ROOT
from booktools.site.addresses import (
    public_address,
    repository_address,
    service_address,
    site_address,
)
from booktools.site.launch import origin


def buttons(book, name="first"):
    return {a.text.strip(): a["href"] for a in book.page(name).select(".dropdown-launch-buttons a")}


def set_remote(folder, remote):
    subprocess.run(["git", "init", "--quiet", folder], check=True)
    subprocess.run(["git", "-C", folder, "config", "remote.origin.url", remote], check=True)


def whole_site(book):
    return b"".join(path.read_bytes() for path in book.html.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("remote", "address"),
    [
        ("https://github.com/owner/book", "https://github.com/owner/book"),
        ("https://github.com/owner/book.js.git/", "https://github.com/owner/book.js"),
        ("git@github.com:owner/book.git", "https://github.com/owner/book"),
        ("ssh://git@gitlab.com/group/team/book.git", "https://gitlab.com/group/team/book"),
        ("https://user:secret@github.com/owner/book", ""),
        ("https://secret@github.com/owner/book", ""),
        ("https://github.com/owner/book?token=secret", ""),
        ('https://github.com/owner/"><b>', ""),
        ("https://github.com.example.org/owner/book", ""),
        ("https://github.com:8443/owner/book", ""),
        ("https://github.com/owner", ""),
        ("https://git.example.org/owner/book", ""),
        ("http://localhost:3000/owner/book", ""),
        ("git@laptop:owner/book.git", ""),
        ("/home/someone/book", ""),
        ("file:///home/someone/book", ""),
        ("", ""),
    ],
)
def test_only_a_plain_remote_on_a_public_host_gives_an_address(remote, address):
    assert public_address(remote) == address


@pytest.mark.parametrize(
    ("given", "address"),
    [
        ("https://github.com/owner/book/tree/main", "https://github.com/owner/book"),
        ("http://www.GitHub.com/owner/book.git/", "https://github.com/owner/book"),
        ("https://github.com/tree/main", "https://github.com/tree/main"),
        ("https://gitlab.com/group/team/book/-/tree/main/", "https://gitlab.com/group/team/book"),
        ("https://codeberg.org/owner/book/src/branch/main", "https://codeberg.org/owner/book"),
        ("https://bitbucket.org/owner/book/src/main/", "https://bitbucket.org/owner/book"),
    ],
)
def test_the_page_of_the_branch_stands_for_its_repository(given, address):
    assert repository_address(given, "main") == address


@pytest.mark.parametrize(
    "given",
    [
        "https://github.com/owner/book/tree/autumn",
        "https://github.com/owner/book/tree/main/notebooks",
        "https://github.com/owner/book/issues",
        "https://github.com/owner",
        "https://gitlab.com/owner/book/-/blob/main/README.md",
        "https://git.example.org",
    ],
)
def test_any_other_page_is_refused(given):
    with pytest.raises(ConfigError, match="must end at the repository's name"):
        repository_address(given, "main")


@pytest.mark.parametrize("base", ["https://hub", "https://example.org/jupyterhub", "http://a:81/b"])
@pytest.mark.parametrize("page", ["", "/", "/hub", "/hub/", "/hub/home", "/user/ada/lab/tree/hub"])
def test_any_page_of_a_hub_stands_for_the_hub(base, page):
    assert service_address(base + page, "jupyterhub_url") == base


def test_the_other_addresses_are_trimmed_too():
    assert service_address("https://a.org/hub/hub/", "jupyterhub_url") == "https://a.org/hub"
    assert service_address("https://a.org/v2/gh/b/c/main", "binderhub_url") == "https://a.org"
    assert service_address("https://a.org/github/", "colab_url") == "https://a.org"
    for page in "", "index.html", "chapters/mcmc.html#sec-gibbs", "exercises/warm-up/06-a.html":
        assert site_address(f"https://a.org/book/{page}") == "https://a.org/book/"


class LabelsNotebooksAsJson(SimpleHTTPRequestHandler):
    def guess_type(self, path):
        return "application/json" if path.endswith(".ipynb") else super().guess_type(path)


@pytest.fixture(params=["file", "http"])
def served(request, sample):
    """An address of the sample book's site."""
    if request.param == "file":
        yield sample.html.as_uri()
        return
    handler = partial(LabelsNotebooksAsJson, directory=sample.html)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_download_button_saves_the_notebook(browser, sample, served):
    with browser.new_context() as context:
        page = context.new_page()
        for name in "first", "second":
            page.goto(f"{served}/chapters/{name}.html")
            with page.expect_download() as saved:
                page.locator(".btn-download-notebook-button").click()
            notebook = sample.html / sample.notebook(name)
            assert saved.value.suggested_filename == notebook.name
            assert saved.value.path().read_bytes() == notebook.read_bytes()
        assert context.pages == [page]


def test_the_remote_of_a_surrounding_repository_is_not_the_books(book):
    set_remote(book.root.parent, "https://github.com/owner/dotfiles")
    assert origin(book.root.parent) == "https://github.com/owner/dotfiles"
    assert origin(book.root) == ""


def test_with_no_address_there_is_only_the_download(sample):
    assert buttons(sample) == {}
    links = sample.page("first").select(".article-header-buttons a")
    assert [link["href"] for link in links] == ["../notebooks/01-first.ipynb"]


def test_buttons_follow_the_remote_but_notebooks_do_not(book, sample):
    set_remote(book.root, "git@github.com:owner/book.git")
    book.build()
    assert buttons(book) == {
        "Binder": "https://mybinder.org/v2/gh/owner/book/main?urlpath=lab/tree/notebooks/01-first.ipynb",
        "Colab": "https://colab.research.google.com/github/owner/book/blob/main/notebooks/01-first.ipynb",
    }
    assert buttons(book, "references") == {}
    notebook = "notebooks/01-first.ipynb"
    assert (book.html / notebook).read_bytes() == (sample.html / notebook).read_bytes()

    set_remote(book.root, "https://someone:sesame123@github.com/owner/hushhush.git")
    book.build()
    assert buttons(book) == {}
    assert not re.search(b"sesame123|hushhush", whole_site(book))


def test_the_configured_address_wins_and_a_hub_can_be_set(book):
    set_remote(book.root, "git@github.com:owner/book.git")
    book.edit("_config.yml", 'url: ""', "url: https://git.example.org/course/book/-/tree/year/1")
    book.edit("_config.yml", "branch: main", "branch: year/1")
    book.edit("_config.yml", 'jupyterhub_url: ""', "jupyterhub_url: https://hub.example.org/hub/")
    book.build("--warningiserror")
    assert buttons(book) == {
        "JupyterHub": "https://hub.example.org/hub/user-redirect/git-pull"
        "?repo=https%3A//git.example.org/course/book&branch=year/1"
        "&urlpath=lab/tree/book/notebooks/01-first.ipynb",
        "Binder": "https://mybinder.org/v2/git/https%3A%2F%2Fgit.example.org%2Fcourse%2Fbook"
        "/year%2F1?urlpath=lab/tree/notebooks/01-first.ipynb",
    }


def test_a_configured_password_is_refused_and_not_repeated(book):
    book.edit("_config.yml", 'url: ""', "url: https://someone:sesame123@github.com/owner/book")
    output = book.build(fails=True)
    assert "repository.url in _config.yml must be" in output
    assert "sesame123" not in output


def test_binder_pins_the_versions_that_the_book_is_built_with():
    *conda, pip = yaml.safe_load((ROOT / "binder/environment.yml").read_text())["dependencies"]
    conda = set(conda) - {"python=3.12", "libblas=*=*openblas", "pip"}
    pins = {pin.replace("pytorch-cpu", "torch").replace("=", "==") for pin in conda}
    pins |= set(pip["pip"])
    for_pages = (ROOT / "requirements.txt").read_text().split("# The pages")[1].split("#")[0]
    assert pins == set(for_pages.split())


def test_repo2docker_accepts_the_binder_folder(monkeypatch):
    monkeypatch.chdir(ROOT)
    app = Repo2Docker()
    packs = (kind(base_image=app.base_image) for kind in app.buildpacks)
    pack = next(pack for pack in packs if pack.detect())
    pack.platform = "linux/amd64"
    dockerfile = pack.render()
    assert pack.python_version == "3.12"
    for name in "environment.yml", "postBuild", "start":
        assert f"binder/{name}" in dockerfile
    assert "requirements-dev.txt" not in dockerfile
    assert '"requirements.txt"' not in dockerfile
