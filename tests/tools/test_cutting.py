"""An instructor's changes to the sample book: dropping, reordering, signing and adding."""

import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from books import ROOT, STRICT, Book
from booktools import kernel

SENTENCES = {
    "{numref}`sec-second` ends it.": "The full book’s section “The second page” ends it.",
    "See, e.g. {numref}`Part %s <sec-beta>`.": "See, e.g. the full book’s section “Numbered”.",
    "By {eq}`eq-wide`, no.": "By an equation in the full book’s section “Numbered”, no.",
    "Try equation {eq}`eq-wide`.": "Try an equation in the full book’s section “Numbered”.",
    "The rule {eq}`eq-wide` holds.": "The rule (see the full book’s section “Numbered”) holds.",
    "A rule, {eq}`eq-wide`, holds.": "A rule (see the full book’s section “Numbered”), holds.",
    "If so, {eq}`eq-wide` is.": "If so, an equation in the full book’s section “Numbered” is.",
    "Use *{prf:ref}`prop-last`*.": "Use the full book’s proposition “The last”.",
    "Use {prf:ref}`thm-second`.": "Use a theorem in the full book’s section “Numbered”.",
    "As {numref}`fig-lone` is.": "As a figure in the full book’s section “Numbered” is.",
    "Do {ref}`ex-halve`.": "Do the full book’s exercise “Drill 2: Halving”.",
    "Read {doc}`second`.": "Read the full book’s section “The second page”.",
    "Read {ref}`the end <sec-beta>`.": "Read the end (in the full book).",
    "Read [*this*](second.md).": "Read this (in the full book).",
    "Read [](#sec-beta).": "Read the full book’s section “Numbered”.",
}
FRONT = """\
# A sample book

```{edition-note}
```

## Map

```{book-map}
```

## Terms

:::{entries}
**One.** Early. {numref}`sec-first`

**Two.** Late {numref}`sec-second`, says {cite:t}`two`.

It has a second paragraph.
:::

## Symbols

:::{entries}
| Symbol | See |
|---|---|
| $L$ | {eq}`eq-wide` |
:::

## Sentences

:::{if-kept} sec-second
There is a second page.
:::

"""
SECOND, FIRST = "  - file: chapters/second\n", "  - file: chapters/first\n"


def pages_run(output):
    return re.findall(r"^ran (\S+)\.md", output, re.MULTILINE)


def notebook_path(book, name):
    return book.html / book.notebook(name)


def readable(site):
    """Each file and folder of a site, with the content of those that hold text or numbers."""
    found = dict.fromkeys(site.rglob("*"), "")
    for path in [*site.rglob("*.html"), *site.rglob("*.ipynb")]:
        found[path] = re.sub(r"\?v=\w+", "", path.read_text("utf-8"))  # Less the checksums.
    return found


@pytest.fixture
def course(tmp_path):
    book = Book.with_exercises(tmp_path)
    (book.root / "chapters" / "index.md").write_text(FRONT + "\n\n".join(SENTENCES), "utf-8")
    with (book.root / "references.bib").open("a", encoding="utf-8") as file:
        file.write("@misc{two, author = {Late, A.}, title = {Afterthoughts}, year = {2000}}\n")
    book.edit("chapters/first.md", "---\n", "---\ndescription: Where $x$ begins.\n")
    return book


def test_a_dropped_page_does_not_run_and_references_to_it_become_words(course):
    course.edit("_toc.yml", SECOND, "")
    course.edit("chapters/second.md", "SEED = 0", "raise SystemError")
    assert sorted(pages_run(course.build(*STRICT))) == ["1-double", "first"]
    assert course.texts("index", "#sentences > p") == list(SENTENCES.values())
    assert not course.page("index").select("#sentences p a")
    assert course.texts("index", "article h2") == ["Map", "Terms", "Sentences"]
    assert course.texts("index", "#terms p") == ["One. Early. Section 14.1"]
    assert course.texts("index", ".edition-note") == [
        "This edition leaves out some pages of the full book."
    ]
    assert "Afterthoughts" not in course.texts("references")[0]
    assert "Halving" not in course.texts("practice", "body")[0]
    text = notebook_path(course, "index").read_text(encoding="utf-8")
    assert "The rule (see the full book’s section “Numbered”) holds." in text


def test_rebuilds_follow_the_contents_and_the_settings_and_leave_nothing_behind(course):
    course.build(*STRICT)
    assert not course.page("index").select(".edition-note, .dropped")
    assert "There is a second page." in course.texts("index")[0]
    assert "Afterthoughts" in course.texts("references")[0]
    (course.html / "CNAME").write_text("example.org")
    worked = notebook_path(course, "second")
    worked = worked.with_name("my work.ipynb"), worked.read_bytes()

    course.edit("_toc.yml", SECOND, "")
    course.edit("_toc.yml", FIRST, SECOND + FIRST)
    assert pages_run(course.build(*STRICT)) == []
    assert course.texts("index", "#map li") == [
        "Section 14.1, The second page.",
        r"Section 14.2, The first page. Where \(x\) begins.",
        "Section 14.3, Practice.",
        "References.",
    ]
    assert course.texts("first", ".eqno") == ["(14.2)", "(14.3)"]

    course.edit("_toc.yml", SECOND, "")
    course.edit("_config.yml", "chapter_number: 14", "chapter_number: 3")
    course.edit("_config.yml", "the Boltzmann Machines contributors", "Zoë <b>& co")
    address = "https://example.org/all/chapters/index.html"
    course.edit("_config.yml", 'full_book_url: ""', f"full_book_url: {address}")
    worked[0].parent.mkdir(exist_ok=True)
    worked[0].write_bytes(worked[1])
    assert pages_run(course.build(*STRICT)) == []
    assert course.texts("first", "article h1, .eqno") == ["3.1 The first page", "(3.1)", "(3.2)"]
    assert course.texts("first", ".credit")[0].startswith("Adapted by Zoë <b>& co from the book")
    link = "https://example.org/all/chapters/second.html#equation-eq-wide"
    assert course.page("index").select("#sentences p a")[2]["href"] == link
    assert f"]({link})" in notebook_path(course, "index").read_text(encoding="utf-8")

    for theirs in course.html / "CNAME", worked[0]:
        theirs.unlink()
    rebuilt = readable(course.html)
    for folder in "html", ".doctrees":
        (course.root / "_build" / folder).rename(course.root / "_build" / f"old{folder}")
    course.build(*STRICT)
    assert rebuilt == readable(course.html)


def test_real_faults_stop_the_build_before_any_page_runs(course):
    faults = {
        "{numref}`sec-absent`": "index.md:3: no page has the label 'sec-absent'",
        "{eq}`eq-absent`": "'eq-absent'",
        "{prf:ref}`thm-absent`": "'thm-absent'",
        "{ref}`words <absent>`": "the label 'absent'",
        "{doc}`third`": "no page 'third'",
        "[words](fourth.md)": "no file 'fourth.md'",
        "[words](#sec-lost)": "'sec-lost'",
        "{cite:p}`one,nobody`": "no entry 'nobody'",
    }
    course.edit("chapters/index.md", "```{edition-note}", " ".join(faults) + "\n```{edition-note}")
    course.edit("exercises/drill/1-double.md", "sec-alpha", "sec-alpah")
    course.edit("_toc.yml", SECOND, "  - file: chapters/secnod\n")
    course.edit("_toc.yml", "  - file: chapters/references\n", "")
    output = course.build(fails=True)
    for words in *faults.values(), "'sec-alpah'", "lists chapters/secnod", "page of references":
        assert words in output
    assert "sec-beta" not in output and pages_run(output) == []


def test_the_guides_own_page_and_demo_work_on_the_site_and_in_the_notebook(book, tmp_path):
    guide = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    module = re.search(r"```python\n(# chapters/my_demos.py\n.*?)```", guide, re.DOTALL)[1]
    page = re.search(r"````markdown\n(.*?)````", guide, re.DOTALL)[1]
    awkward = """\nimport helpers.quotes\nassert helpers.quotes.TEXT == "\\n\'\'\'é"\n"""
    (book.root / "chapters" / "helpers").mkdir()
    for name, text in {
        "my_demos.py": module + awkward,
        "helpers/quotes.py": '''TEXT = "\\n\'\'\'é"''',
        "mine.md": page,
    }.items():
        (book.root / "chapters" / name).write_text(text, encoding="utf-8")
    cells = [new_markdown_cell("# From Jupyter"), new_code_cell("print(6 * 7)")]
    facts = {"kernelspec": {"name": "python3", "display_name": ""}, "description": "As saved."}
    nbformat.write(new_notebook(cells=cells, metadata=facts), book.root / "saved.ipynb")
    under = "    sections:\n      - file: chapters/mine\n      - file: saved\n"
    book.edit("_toc.yml", FIRST, FIRST + under)
    book.edit("chapters/index.md", "It uses", "```{book-map}\n```\n\nIt uses")
    book.build(*STRICT)
    assert book.texts("index", "article li li") == [
        "Section 14.1.2, A single unit. How one unit responds to its input.",
        "From Jupyter. As saved.",
    ]
    assert book.texts("./saved", ".output") == ["42"]
    assert "print(6 * 7)" in next(book.html.rglob("*saved.ipynb")).read_text(encoding="utf-8")
    assert book.page("mine").select("[data-demo='logistic-unit']")
    assert book.page("mine").select("script[src*='demos.js']")

    notebook = nbformat.read(notebook_path(book, "mine"), as_version=4)
    kernel.run(notebook, tmp_path / "elsewhere.ipynb", ROOT, site=False)
    assert "application/vnd.jupyter.widget-view+json" in notebook.cells[-1].outputs[0].data

    book.edit("chapters/my_demos.py", "sharper step", "steeper rise")
    assert pages_run(book.build(*STRICT)) == ["mine"]
    assert "steeper rise" in book.texts("mine")[0]
    assert "steeper rise" in notebook_path(book, "mine").read_text(encoding="utf-8")
