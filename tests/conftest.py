"""Built books, and a real browser."""

import os

import pytest
from playwright.sync_api import sync_playwright

from books import ROOT, STRICT, Book
from booktools.browser import NO_BROWSER, find_browser

# These need the network or an environment of their own: see docs/authoring.md.
collect_ignore = ["elsewhere"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """In a parallel run, a file stays together, and one process alone builds the real book."""
    building = {item.path for item in items if "site" in item.fixturenames}
    for item in items:
        item.add_marker(
            pytest.mark.xdist_group("site" if item.path in building else item.path.stem)
        )


@pytest.fixture(scope="session")
def browser():
    executable = find_browser()
    if executable is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_BROWSER)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=["--disable-quic"])


@pytest.fixture(scope="session")
def site():
    """The folder of the real book's website, brought up to date with no warning."""
    book = Book(ROOT)
    book.build(*STRICT)
    return book.html


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The sample book, built once. Do not edit it."""
    book = Book.sample(tmp_path_factory.mktemp("sample"))
    book.build(*STRICT)
    return book


@pytest.fixture(scope="session")
def practice(tmp_path_factory):
    """The sample book with exercises, built once. Do not edit it."""
    book = Book.with_exercises(tmp_path_factory.mktemp("practice"))
    book.build(*STRICT)
    return book


@pytest.fixture
def book(tmp_path):
    """A copy of the sample book for one test, not yet built."""
    return Book.sample(tmp_path)
