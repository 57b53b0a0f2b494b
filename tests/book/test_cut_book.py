"""The real book: its numbers, and the courses that an instructor can cut from it."""

import json
import re
import shutil

import pytest
import yaml

from books import ROOT, STRICT, Book, read_html
from booktools import contents
from booktools.pdf.articles import parse
from booktools.pdf.binding import bind

# Those of version 0.1.0, which other people's notes cite.
SECTIONS = """energy 1, counting 1.1, likelihood 2, divergence 2.1, mcmc 3, metropolis 3.1,
gibbs 3.2, machines 4, restriction 4.1, gaussian 4.2, contrastive 5, implementation 6, cd-bias 6.1,
libraries 7, agree 7.1, real-data 7.2, summary 8, exercises 9, warm-ups 9.1, project 9.2,
bayesnets 10, beliefnets 11, deep 12, problems 13"""
THEOREMS = """def-free-energy thm-two-phases def-detailed-balance prop-balance prop-metropolis
prop-gibbs thm-rbm prop-cd-bias def-bayesnet prop-weighting prop-blanket def-belief-net
thm-delta-rule prop-unrolled def-dbn thm-stacking"""
PAGES = contents.pages(ROOT)
DROPPABLE = [name for name in Book(ROOT).pages if name not in ("index", "references")]
FOURTEEN = re.compile(r"(?<![\w.])14\.\d[\d.]*(?<!\.)")
CITED = re.compile(
    r"(?i)(section|figure|table|theorem|definition|proposition|equation|eq\.)s?\W+14\.\d"
    r"|(?<![\w.])14\.\d+\.\d|\(14\.\d+\)"
)
UNEXECUTED = """\
from pathlib import Path
from booktools.builds import UNEXECUTED, built
assert built(Path.cwd(), Path("_build/html"), nb_execution_mode="off", **UNEXECUTED)"""


def copy_of_the_book(folder, *, only=None):
    def ignored(parent, names):
        if parent != str(ROOT):
            return ["__pycache__"]
        unwanted = [name for name in names if name[0] in "._" and (ROOT / name).is_dir()]
        return unwanted + [name for name in names if only and name.split(".")[0] not in only]

    return Book(shutil.copytree(ROOT, folder / "course", ignore=ignored))


def drop(book, names):
    """Edit the contents as an instructor would. The pages under a dropped one take its place."""

    def kept(entries):
        for entry in entries:
            under = list(kept(entry.pop("sections", [])))
            if entry.get("file", "").removeprefix("chapters/") not in names:
                yield entry | ({"sections": under} if under else {})
            else:
                yield from (page for page in under if "file" in page)

    toc = yaml.safe_load((ROOT / "_toc.yml").read_bytes())
    parts = [part | {"chapters": list(kept(part["chapters"]))} for part in toc["parts"]]
    toc["parts"] = [part for part in parts if part["chapters"]]
    (book.root / "_toc.yml").write_text(yaml.safe_dump(toc), encoding="utf-8")


def test_sections_and_theorems_keep_their_numbers_and_no_page_pins_one(site):
    sections, theorems = {}, {}
    for name in Book(ROOT).pages:
        page = Book(ROOT).page(name)
        for number in page.select("article section > :is(h1, h2) > .section-number"):
            section = number.find_parent("section")
            for label in [section, *section.find_all("span", id=True, recursive=False)]:
                sections[label["id"]] = number.text.strip()
        for number in page.select(".proof .caption-number"):
            theorems[number.find_parent(class_="proof")["id"]] = number.text.split()[1]
    for label, number in map(str.split, SECTIONS.split(",")):
        assert sections[f"sec-{label}"] == f"14.{number}"
    assert theorems == {label: f"14.{n}" for n, label in enumerate(THEOREMS.split(), 1)}
    assert not any("section_number" in page.path.read_text("utf-8") for page in PAGES)


def test_the_sidebar_has_parts_and_unfolds_only_the_section_that_is_open(site):
    book, bar = Book(ROOT), ".bd-sidebar-primary"
    assert book.texts("using", f"{bar} .caption") == [
        "Boltzmann machines",
        "Belief nets",
        "Reference",
    ]
    unfolded = book.texts("using", f"{bar} details[open] a")
    assert [title.split()[0] for title in unfolded] == ["14.7.2", "14.7.3", "14.7.4"]
    folded = book.texts("using", f"{bar} details:not([open]) a")
    assert len(folded) == len(list(ROOT.glob("exercises/*/*.md")))


@pytest.fixture(scope="module")
def nine(site, tmp_path_factory):
    """Chapter 9 of somebody's course, on Boltzmann machines alone."""
    book = copy_of_the_book(tmp_path_factory.mktemp("nine"))
    shutil.copytree(site.parent / ".jupyter_cache", book.root / "_build" / ".jupyter_cache")
    drop(book, ["bayesnets", "beliefnets", "deep", "problems"])
    book.edit("_config.yml", "chapter_number: 14", "chapter_number: 9")
    book.edit("_config.yml", "author: the Boltzmann Machines contributors", "author: Ada Byron")
    output = book.build(*STRICT)
    assert not re.findall(r"^ran .*|Executing notebook.*", output, re.MULTILINE)
    return book


def words_and_data(page):
    """What a page says in words, alt texts and listings, and what its cells have computed."""
    for unseen in page.select("script, style, svg"):
        unseen.extract()
    computed = page.select(".cell_output :is(td, .stream, .text_plain), [data-demo]")
    data = " ".join(element.extract().get_text(" ") for element in computed)
    labels = [e.get(key, "") for e in page.find_all() for key in ("alt", "title", "aria-label")]
    return " ".join([page.text, *labels]), data


def strays(text, data=None):
    """Each 14.x with its surroundings, unless it is among `data` and is not cited like a number."""
    found = [m for m in FOURTEEN.finditer(text) if m[0] not in (data or ())]
    return [text[max(m.start() - 40, 0) : m.end() + 20] for m in [*found, *CITED.finditer(text)]]


def test_the_search_for_strays_tells_a_number_from_a_measurement():
    assert strays("-14.2 nats, 114.3, 0.14, 1e-14. Then 14.2.", {"14.2"}) == []
    for text in "as in 14.3", "Section 14.2", "Theorem\N{NO-BREAK SPACE}14.2", "by (14.2)":
        assert strays(text, {"14.2"})


def test_as_chapter_nine_nothing_is_numbered_fourteen(nine):
    measured = set()
    documents = [*map(read_html, nine.html.rglob("*.html")), parse(bind(nine.root, nine.html)[0])]
    assert len(documents) > 35
    for page in documents:
        words, data = words_and_data(page)
        measured |= set(FOURTEEN.findall(data))
        assert strays(words) + strays(data, measured) == []
    notebooks = list(nine.html.rglob("*.ipynb"))
    assert len(notebooks) == len(contents.pages(nine.root))
    for path in notebooks:
        cells = json.loads(path.read_bytes())["cells"]
        assert strays("\n".join("".join(cell["source"]) for cell in cells)) == []
    index = (nine.html / "searchindex.js").read_text(encoding="utf-8")
    assert "Contrastive divergence" in index and strays(index, measured) == []
    titles = [nine.texts(name, "article h1")[0] for name in nine.pages]
    assert [t.split()[0] for t in titles if re.match(r"9\.\d+ ", t)] == [
        f"9.{n}" for n in range(1, 10)
    ]


def test_as_chapter_nine_nothing_is_left_of_the_dropped_part(nine):
    files = [path.relative_to(nine.html).as_posix() for path in nine.html.rglob("*")]
    assert not [file for file in files if re.search(r"bayesnets|belief|deep\b|problem", file)]
    assert sum(bool(re.fullmatch(r"exercises/.*\.html", file)) for file in files) == 17
    for name, gone, kept in [
        ("glossary", ["belief net", "Markov blanket", "Explaining away", "Softmax"], "Softplus"),
        ("notation", ["Directed models", "names of nodes", "belief net"], "partition function"),
        ("index", ["Bayesian", "belief net", "Belief nets"], "Section 9.9, Exercises"),
        ("exercises", ["Problem"], "Warm-up 10"),
        ("summary", ["Models with arrows"], "Your own machine"),
        ("references", ["Tai Sing", "Pearl"], "Hjorth-Jensen"),
    ]:
        whole, cut = Book(ROOT).texts(name)[0], nine.texts(name)[0]
        assert kept in cut and [words for words in gone if words in cut] == []
        assert name == "exercises" or all(words in whole for words in gone)
    for name in "glossary", "notation", "index", "exercises":
        assert not nine.page(name).select(".dropped")
    assert "build in the full book’s section “Deep belief nets”." in nine.texts("summary")[0]
    credit = "Adapted by Ada Byron from the book “Boltzmann Machines”, by the Boltzmann Machines"
    assert credit in nine.texts("mcmc", "footer .credit")[0]
    assert credit in parse(bind(nine.root, nine.html)[0]).header.text


def test_dropping_any_one_page_takes_just_the_exercises_that_need_it(tmp_path):
    book = copy_of_the_book(tmp_path, only=["chapters", "exercises"])
    for name in DROPPABLE:
        drop(book, [name])
        text = (ROOT / "chapters" / f"{name}.md").read_text(encoding="utf-8")
        expected = []
        for page in PAGES:
            needs = re.search(r"^needs: \[(.*)\]", page.path.read_text("utf-8"), re.MULTILINE)
            needed = needs and any(f"({label})=" in text for label in needs[1].split(", "))
            listed_there = needs and page.above[-1] == f"chapters/{name}"
            if not (needed or listed_there or page.name == f"chapters/{name}"):
                expected.append(page.name)
        assert [page.name for page in contents.pages(book.root)] == expected, name


@pytest.mark.parametrize("half", [0, 1])
def test_every_other_page_can_go_and_links_find_it_in_the_full_book(site, tmp_path, half):
    """Between them the two builds drop each page. They run no code."""
    book = copy_of_the_book(tmp_path)
    going = set(DROPPABLE[::2]) - {"api"}  # The summary, which links to the API, is among these.
    drop(book, going if half else set(DROPPABLE) - going)
    book.edit("_config.yml", 'full_book_url: ""', "full_book_url: https://example.org/full")
    book.python("-c", UNEXECUTED)
    links = {
        link["href"].removeprefix("https://example.org/full/")
        for path in book.html.rglob("*.html")
        for link in read_html(path).select(".dropped a")
    }
    assert len(links) > 10
    for file in {link.partition("#")[0] for link in links}:
        ids = {element["id"] for element in read_html(site / file).select("[id]")}
        assert {link.partition("#")[2] for link in links if link.startswith(f"{file}#")} <= ids
