"""`make serve` and `make lab`: the site on this computer, and the links to solutions."""

import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
from playwright.sync_api import expect

from books import OFFLINE, Book
from booktools import serve
from booktools.notebooks import solutions
from lab import open_in_lab

DOUBLE = "exercises/drill/1-double"
fetch = build_opener(ProxyHandler({})).open


@contextmanager
def serving(book, *arguments):
    """Run the command on a free port, and give the address that it prints."""
    command = [sys.executable, "-m", "booktools.serve", "--port", "0", *arguments]
    settings = {"env": os.environ | {"PYTHONPATH": OFFLINE}, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=book.root, **settings) as server:
        try:
            found = (re.search(rb"The book is at (\S+)", line) for line in server.stdout)
            yield next(filter(None, found))[1].decode()
        finally:
            server.terminate()


def test_it_builds_the_site_and_serves_that_alone(book):
    with serving(book) as address:
        assert address.startswith("http://127.0.0.1:")
        assert b"The first page" in fetch(f"{address}chapters/first.html").read()
        with pytest.raises(HTTPError, match="404"):
            fetch(f"{address}_config.yml")


def test_a_faulty_book_and_a_folder_with_no_site_are_reported(book):
    assert "no built site in data" in book.python("-m", "booktools.serve", "data", fails=True)
    book.edit("_toc.yml", "root: chapters/index", "")
    assert "The build failed" in book.python("-m", "booktools.serve", fails=True)


def test_a_busy_port_is_passed_over_unless_it_was_asked_for(monkeypatch, capsys, tmp_path):
    handler = partial(serve.Files, directory=tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as other:
        busy = other.getsockname()[1]
        monkeypatch.setattr(serve, "PORTS", [busy, 0])
        with serve.listen(handler, None) as server:
            said = f"Port {busy} is in use, so this is on {server.server_port}."
            assert server.server_port != busy and said in capsys.readouterr().out
        with pytest.raises(SystemExit, match=f"Port {busy} cannot be used"):
            serve.listen(handler, busy)


def test_only_the_links_that_lab_has_made_are_taken_out_again():
    words = solutions.pointer("", "a.html#b")
    published = solutions.pointer("http://127.0.0.1:8000", "a.html#b")
    shown = solutions.linked(solutions.linked(f"{words} {published}", 8000), 8001)
    assert shown.count("](http://127.0.0.1:8001/a.html#b)") == 1 and published in shown
    assert solutions.unlinked(shown) == f"{words} {published}"


def follow_to_the_solution(lab):
    """From the first screen. Gives the solution's address."""
    shown = lab.locator(".jp-Notebook:visible")
    expect(shown.locator("li", has_text="Shift+Enter")).to_be_in_viewport()
    shown.get_by_role("link", name="Drill 1").click()
    with lab.expect_popup() as opened:
        shown.get_by_role("link", name="Worked solution").click()
    page = opened.value
    expect(page.get_by_text("Here is the prosemarker")).to_be_in_viewport(timeout=120_000)
    expect(page.locator("details.solution mjx-container")).to_be_visible()
    expect(page.locator("details.solution > summary")).to_have_css("cursor", "pointer")
    return page.url


def test_lab_builds_the_site_and_links_to_it_but_saves_no_link(browser, practice, tmp_path):
    book = Book.with_exercises(tmp_path)
    shutil.copytree(practice.html / "notebooks", book.root / "notebooks")
    with open_in_lab(browser, book.root, book.notebook("index"), "booktools.lab") as lab:
        assert follow_to_the_solution(lab).endswith(f"/{DOUBLE}.html#solution-double-1")
        lab.get_by_text("raise NotImplementedError").last.click()
        lab.keyboard.press("End")
        lab.keyboard.type(" Mine.")
        with lab.expect_response(
            lambda response: response.request.method == "PUT" and "double" in response.url
        ):
            lab.keyboard.press("Control+s")
    saved = (book.root / book.notebook(DOUBLE)).read_text(encoding="utf-8")
    assert "Mine." in saved and "Worked solution" in saved and "127.0.0.1" not in saved


def test_with_a_published_site_any_jupyterlab_links_to_it(browser, practice, tmp_path):
    book = Book.with_exercises(tmp_path)
    with serving(book, str(practice.html)) as address:
        book.edit("_config.yml", 'baseurl: ""', f"baseurl: {address}chapters/first.html")
        book.make_notebooks()
        with open_in_lab(browser, book.root, book.notebook("index")) as lab:
            assert follow_to_the_solution(lab) == f"{address}{DOUBLE}.html#solution-double-1"
