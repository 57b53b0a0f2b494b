"""The built website, as files and in a real browser."""

import gzip
import json
import re
import threading
from collections import defaultdict
from contextlib import contextmanager
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from matplotlib.colors import to_rgb
from playwright.sync_api import expect

from boltzmann.palette import COLOURS, GRID, INK, MUTED, PAPER
from books import ROOT, SAMPLE, Book, read_html
from booktools import contents
from booktools.site.assets import STATIC
from booktools.site.figures import DARK
from booktools.site.search.passages import PASSAGES, SKIPPED
from source_tree import SUPPORT

PHONE, DESKTOP = 375, 1280
MOST_KILOBYTES, MOST_PIXELS = 1000, 25_000
EXCEPTIONS = {"chapters/index": {"kilobytes": 1600}, "chapters/api": {"pixels": np.inf}}
HEIGHT = """async () => {
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
  return document.documentElement.scrollHeight;
}"""
# The theme sees to this a moment after the window's size has changed.
SCROLLS_BY_KEY = """() => [...document.querySelectorAll("article pre")].every(
  (code) => code.scrollWidth <= code.clientWidth || code.tabIndex === 0)"""
MISCOUNTED = """([passages, skipped, places]) => {
  const all = [...document.querySelector("article").querySelectorAll(passages)];
  const counted = all.filter((element) => !element.matches(skipped) && element.textContent.trim());
  const lost = places.filter(([place, word]) => !counted[place]?.textContent.includes(word));
  return lost.slice(0, 1).map((passage) => `search would open the wrong passage: ${passage}`);
}"""
LOADED = "[location.href, ...performance.getEntriesByType('resource').map((file) => file.name)]"
# An icon that booktools/site/icons.py lacks brings in a whole font.
UNUSED = re.compile(r"^(fa-|fontawesome|search(index|tools))")
PAGE_FAULTS = (SUPPORT / "page_faults.js").read_text(encoding="utf-8")
# axe takes its time over each element, so drop the glyphs of formulae and repeated kinds of token.
THIN_OUT = """() => {
  document.querySelectorAll("mjx-math, math").forEach((formula) => formula.replaceChildren("x"));
  const seen = new Set();
  for (const token of document.querySelectorAll(".highlight pre > span")) {
    const kind = [token.className, !token.closest(".admonition"), !token.closest(".output")].join();
    if (seen.has(kind)) token.replaceWith(token.textContent);
    else if (token.checkVisibility()) seen.add(kind);
  }
  document.normalize();
}"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextmanager
def visit(browser, folder, path, width, scheme="light"):
    """Serve a site on loopback and open a page. Gives the page and a list of what goes wrong."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder))
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    home = f"http://127.0.0.1:{server.server_port}/"
    faults = []

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    def note(message):
        if message.type == "error" and not message.location["url"].endswith("favicon.ico"):
            faults.append(f"console error: {message.text}")

    page = browser.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
    page.route(lambda url: not url.startswith(home), refuse)
    page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
    page.on("console", note)
    try:
        page.goto(home + path, timeout=180_000)  # Typesetting a long page is slow.
        yield page, faults
    finally:
        page.close()
        server.shutdown()
        server.server_close()


def barriers(page):
    """What axe finds serious or critical in the text of a page. The frame is the theme's."""
    page.evaluate(THIN_OUT)
    options = {"resultTypes": ["violations"], "preload": False}
    found = Axe().run(page, "article", options).response["violations"]
    return [
        f"axe, {rule['id']}: {node['html'][:200]}"
        for rule in found
        for node in rule["nodes"]
        if node["impact"] in ("serious", "critical")
    ]


@cache
def zipped_kilobytes(path):
    return len(gzip.compress(path.read_bytes(), 6)) / 1000


@cache
def indexed(folder):
    """For each page, the place and the first word of each passage in the search's index."""
    script = (folder / "searchindex.js").read_text(encoding="utf-8")
    found = defaultdict(list)
    for page, place, _, _, text, *_ in json.loads(script.partition("INDEX = ")[2][:-2])["passages"]:
        found[page].append([place, re.match(r"\w*", text)[0]])
    return found


def page_faults(browser, folder, name, kilobytes=MOST_KILOBYTES, pixels=MOST_PIXELS):
    """All that is wrong with a page, on a phone in the dark theme and then on a desk in the light.

    Its height is that on the phone as it opens, with its folds closed. Its weight is that of all
    that it has loaded once every fold is open and every figure has been seen.
    """
    with visit(browser, folder, f"{name}.html", PHONE, "dark") as (page, faults):
        height = page.evaluate(HEIGHT)
        faults += page.evaluate(PAGE_FAULTS)
        paths = {folder / unquote(urlsplit(url).path)[1:] for url in page.evaluate(LOADED)}
        weight = sum(map(zipped_kilobytes, filter(Path.is_file, paths)))
        print(f"{name}: {height} px, {weight:.0f} KB")
        faults += [f"too tall: {height} px"] * (height > pixels)
        faults += [f"too heavy: {weight:.0f} KB"] * (weight > kilobytes)
        faults += [f"loaded for nothing: {path.name}" for path in paths if UNUSED.search(path.name)]
        faults += page.evaluate(MISCOUNTED, [PASSAGES, SKIPPED, indexed(folder)[f"{name}.html"]])
        become(page, DESKTOP, "light")
        faults += page.evaluate(PAGE_FAULTS) + barriers(page)
        become(page, PHONE, "dark")
        return faults + barriers(page)


def become(page, width, scheme):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    expect(page.locator("html")).to_have_attribute("data-theme", scheme)
    page.wait_for_function(SCROLLS_BY_KEY)


def broken_links(folder):
    parsed = cache(read_html)

    @cache
    def anchors(path):
        return {element["id"] for element in parsed(path).select("[id]")}

    broken = []
    for path in set(folder.rglob("*.html")) - set(folder.glob("_static/*.html")):
        for element in parsed(path).select("a[href], link[href], img[src], script[src]"):
            address = element.get("href") or element.get("src")
            url = urlsplit(address)
            if not url.scheme:
                target = (path.parent / unquote(url.path)).resolve() if url.path else path
                fragment = unquote(url.fragment)
                if not target.is_file() or (fragment and fragment not in anchors(target)):
                    broken.append(f"{path.name}: {address}")
    return broken


@pytest.mark.parametrize("name", [page.name for page in contents.pages(ROOT)])
def test_each_page_of_the_book_is_sound(browser, site, name):
    assert page_faults(browser, site, name, **EXCEPTIONS.get(name, {})) == []


def test_every_page_is_in_the_table_of_contents():
    assert sorted(Book(ROOT).pages) == sorted(path.stem for path in ROOT.glob("chapters/*.md"))


def test_no_internal_link_of_the_book_is_broken(site):
    assert broken_links(site) == []


def test_the_books_root_leads_to_the_front_page_and_the_phone_menu_works(browser, site):
    with visit(browser, site, "", PHONE) as (page, faults):
        page.wait_for_url("**/chapters/index.html")
        link = page.locator(".bd-sidenav a", has_text="References")
        expect(link).not_to_be_in_viewport()
        page.locator("button.primary-toggle:visible").click()
        link.click()
        expect(page.locator("article h1")).to_contain_text("References")
        assert faults == []


def test_on_a_phone_the_contents_close_after_a_choice(browser, site):
    with visit(browser, site, "chapters/machines.html", PHONE) as (page, faults):
        for place in 2, 1, 1:
            page.locator("button.secondary-toggle:visible").click()
            link = page.locator("dialog[open] .toc-h2 > a").nth(place)
            heading = page.locator(f"[id='{link.get_attribute('href')[1:]}'] > h2")
            link.click()
            expect(page.locator("dialog[open]")).to_have_count(0)
            expect(heading).to_be_in_viewport(ratio=1)
        page.locator("button.primary-toggle:visible").click()
        page.locator("dialog[open] a.current").click()
        expect(page.locator("dialog[open]")).to_have_count(0)
        assert faults == []


# Each file of the site's `_static` folder, by the start of its path, and whose work is in it.
MAKERS = {
    "mathjax/": ["MathJax"],
    "demos.js": ["Vega and D3"],
    "clipboard.min.js": ["clipboard.js"],
    "scripts/bootstrap": ["Bootstrap"],
    "(scripts|vendor)/fontawesome|icons.css": ["Font-Awesome"],
    "scripts/pydata": ["pydata-sphinx-theme", "compare-versions"],
    "styles/pydata": ["pydata-sphinx-theme", "Bootstrap", "Font-Awesome"],
    "styles/theme|webpack-macros": ["pydata-sphinx-theme"],
    "(scripts|styles)/sphinx-book|sbt-|locales/|images/logo_": ["sphinx-book-theme"],
    "copybutton|copy-button|check-solid": ["sphinx-copybutton", "Tabler-Icons"],
    "togglebutton": ["sphinx-togglebutton"],
    "sphinx-design|design-tabs": ["sphinx-design"],
    "proof.css": ["sphinx-proof"],
    "mystnb": ["myst-nb"],
    "pygments.css": ["pygments", "accessible-pygments"],
    "basic.css|doc|language_data|searchtools|sphinx_highlight|(file|plus|minus).png": ["sphinx"],
}


def test_the_site_carries_the_licence_of_everything_in_it_by_others(site):
    folds = read_html(site / "licences.html").select("details.licence")
    texts = {fold.summary.text: " ".join(fold.pre.text.split()) for fold in folds}
    own = {"demos.css", *(path.relative_to(STATIC).as_posix() for path in STATIC.rglob("*"))}
    for path in (site / "_static").rglob("*.*"):
        name = path.relative_to(site / "_static").as_posix()
        makers = [maker for start in MAKERS if re.match(start, name) for maker in MAKERS[start]]
        ours = name in own or name.startswith("notebooks/")
        assert ours or makers, f"whose is {name}? Add its licence to booktools/site/licences.py"
        assert set(makers) <= texts.keys()
    for name, text in texts.items():
        assert "copyright" in text.lower() and "as is" in text.lower(), name
    for name, phrases in {
        "MathJax": ["END OF TERMS AND CONDITIONS", "SIL OPEN FONT LICENSE", "Design Science"],
        "Vega and D3": ["University of Washington", "Mike Bostock", "Redistributions in binary"],
        "Font-Awesome": ["CC BY 4.0", "SIL OPEN FONT LICENSE"],
        "DejaVu fonts, in the figures": ["Bitstream"],
    }.items():
        assert all(phrase in texts[name] for phrase in phrases), name


def test_each_footer_leads_to_the_licences_which_a_phone_can_read(browser, sample):
    for path in [sample.html / "search.html", *sample.html.glob("chapters/*.html")]:
        link = read_html(path).select_one("footer .extra_footer a")["href"]
        assert (path.parent / link).resolve() == (sample.html / "licences.html").resolve()
    with visit(browser, sample.html, "chapters/first.html", PHONE) as (page, faults):
        page.get_by_role("link", name="Third-party licences").click()
        page.get_by_text("Bootstrap", exact=True).click()
        expect(page.get_by_text("The Bootstrap Authors")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE
        assert faults == []


def contrast(one, other):
    """WCAG's ratio between two colours, each three numbers from 0 to 1."""
    rgb = np.array([one, other])
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    low, high = sorted(linear @ [0.2126, 0.7152, 0.0722] + 0.05)
    return high / low


def test_in_the_dark_theme_every_colour_of_a_figure_stands_out():
    assert contrast([0, 0, 0], [1, 1, 1]) == pytest.approx(21)
    for colour in [*COLOURS, DARK[INK], DARK[MUTED], DARK[GRID]]:
        assert contrast(to_rgb(colour), to_rgb(DARK[PAPER])) >= 3
    assert contrast(to_rgb(DARK[INK]), to_rgb(DARK[GRID])) >= 4.5  # a label on a shaded node


def test_the_sites_figures_have_no_paper_of_their_own(site):
    paths = list(site.glob("_images/*.svg"))
    assert paths
    for path in paths:
        paper = re.search(r'id="patch_1">.*?style="(.*?)"', path.read_text("utf-8"), re.DOTALL)
        assert paper[1] == "fill: none"


@pytest.mark.parametrize("name", Book(SAMPLE).pages)
def test_each_page_of_the_sample_is_sound(browser, sample, name):
    assert page_faults(browser, sample.html, f"chapters/{name}") == []


@pytest.mark.parametrize(("width", "scheme"), [(PHONE, "dark"), (DESKTOP, "light")])
def test_sample_panels_follow_the_theme_and_the_width(browser, sample, width, scheme):
    with visit(browser, sample.html, "chapters/first.html", width, scheme) as (page, _):
        shown = page.locator("figure img:visible")
        expect(shown).to_have_class([re.compile(f"only-{scheme}")] * 2)
        page.evaluate(HEIGHT)
        one, two = (image.bounding_box() for image in shown.all())
        assert (one["y"] == two["y"]) == (width == DESKTOP)


def test_the_checks_find_faults_planted_in_the_sample(browser, book):
    planted = [
        r"$\nonsense$",
        "$$\n" + "x + " * 40 + "x\n$$",
        "$" + "y + " * 40 + "y$",
        "<script>undefinedFunction()</script>",
        # The test's own server under another name.
        "<script>fetch(location.href.replace('127.0.0.1', 'localhost')).catch(() => 0)</script>",
        '<div style="width: 500px">wide</div>',
        '<img src="absent.png">',
        '<p style="color: #eee">faint</p>',
        "An unclosed **bold.",
        "|" + " wide |" * 20 + "\n|" + "-|" * 20 + "\n|" + " x |" * 20,
        '<table><tr><td style="padding: 0">1</td><td style="padding: 0">2</td></tr></table>',
        '<div class="cell_output"><div class="output">50%|###</div></div>',
        '<img alt="Large" src="data:image/svg+xml,'
        "%3Csvg xmlns='http://www.w3.org/2000/svg' width='900' height='9'/%3E\">",
        '<a href="first.html#absent">link</a>',
        '<div style="height: 25000px"></div>',
        f"<script>// {np.random.default_rng(0).bytes(700_000).hex()}</script>",
        '<i class="fa-solid fa-bell"></i>',
    ]
    book.edit("chapters/index.md", "It uses", "\n\n".join([*planted, "It uses"]))
    book.build()
    faults = page_faults(browser, book.html, "chapters/index")
    assert {fault.split(":")[0] for fault in faults} == {
        "too tall",
        "too heavy",
        "loaded for nothing",
        "maths not rendered",
        "equation cut off, break it into lines",
        "inline maths too wide",
        "sideways scroll",
        "script error",
        "console error",
        "outside request",
        "no alt text",
        "image missing",
        "figure shrunk, draw it smaller",
        "table cut off",
        "columns touch",
        "raw markup",
        "debris",
        "axe, color-contrast",
        "axe, image-alt",
    }
    assert broken_links(book.html) == ["index.html: absent.png", "index.html: first.html#absent"]


@pytest.mark.parametrize(("ci", "outcome"), [("", "1 skipped"), ("true", "1 error")])
def test_no_browser_is_a_skip_with_advice_but_a_failure_in_ci(monkeypatch, tmp_path, ci, outcome):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("BOOK_BROWSER", "")
    monkeypatch.setenv("CI", ci)
    one_test = "tests/book/test_site.py::test_the_checks_find_faults_planted_in_the_sample"
    output = Book(ROOT).python("-m", "pytest", "-p", "no:cacheprovider", one_test, fails=bool(ci))
    assert outcome in output
    assert "Install Chromium" in output
