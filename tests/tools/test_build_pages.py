"""What the pages' syntax turns into, shown on the sample book."""

import pytest

from books import STRICT


def test_only_labelled_headings_are_numbered(sample):
    headings = "article :is(h1, h2, h3)"
    assert sample.texts("index", headings) == ["A sample book"]
    assert sample.texts("references", headings) == ["References"]
    assert sample.texts("second", headings) == [
        "14.2 The second page",
        "Unnumbered",
        "Deeper",
        "14.2.1 Numbered",
    ]
    assert sample.texts("first", ".page-toc a") == [
        "A plain heading",
        "14.1.1 A numbered heading",
    ]
    assert sample.texts("first", ".bd-sidenav a") == [
        "A sample book",
        "14.1 The first page",
        "14.2 The second page",
        "References",
    ]


def test_equations_theorems_and_figures_are_counted_across_pages(sample):
    def both(selector):
        return sample.texts("first", selector) + sample.texts("second", selector)

    assert both(".eqno") == ["(14.1)", "(14.2)", "(14.3)"]
    assert both(".proof .caption-number") == ["Definition 14.1", "Theorem 14.2", "Proposition 14.3"]
    assert both("figure .caption-number") == ["Figure 14.1", "Figure 14.2"]
    assert sample.texts("index", "article p a") == [
        "Section 14.2",
        "Section 14.2.1",
        "Figure 14.2",
        "(14.3)",
        "Proposition 14.3",
    ]


def test_citations_give_author_and_year(sample):
    expected = (
        "As Hopfield (1982) showed, and others after him (Ackley et al., 1985; Hopfield, 1982),"
    )
    assert expected in sample.texts("first", "article p")


def test_tags_fold_and_remove_code(sample):
    assert "sample.panel" in sample.texts("first", "details:not([open])")[0]
    assert "sample.panel" not in sample.texts("second")[0]
    assert "a hidden claim" not in sample.texts("first")[0]


def test_markdown_outputs_are_rendered(sample):
    assert sample.texts("second", ".cell_output th .math") == [r"\(k\)"]
    assert sample.texts("second", ".cell_output .highlight-python .nf") == ["shown"]


def test_a_figure_gathers_its_cells_images_with_dark_twins(sample):
    page = sample.page("first")
    light, dark = page.select("figure img.only-light"), page.select("figure img.only-dark")
    assert len(page.select("article img")) == 4
    for images in light, dark:
        assert [image["alt"] for image in images] == ["A blue disc", 'A "red" disc <b>']
    light, dark = ((sample.html / "chapters" / i[0]["src"]).read_text() for i in (light, dark))
    for colour in "#222222", "#666666", "#dddddd", "#fefefe":
        assert colour in light
        assert colour not in dark
    assert "#0072b2" in dark


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("A blue disc | ", "", "1 alt text(s), but 2 image(s)"),
        ("A blue disc |", "|", "needs an :alt: text for each image"),
        (":::{cell-figure}", "Words between.\n\n:::{cell-figure}", "but 0 image(s)"),
        ("SEED = 0", 'SEED = 0\nsample.panel("red")', "no cell-figure follows"),
    ],
)
def test_an_image_without_caption_and_alt_text_stops_a_plain_build(book, old, new, message):
    book.edit("chapters/first.md", old, new)
    assert message in book.build(fails=True)


def test_a_warning_fails_the_strict_build_each_time_until_it_is_mended(book):
    book.edit("chapters/second.md", "### Deeper", "(sec-deep)=\n### Deeper\n\n{unknown}`role`")
    for _ in range(2):
        output = book.build(*STRICT, fails=True)
        assert "a sec- label belongs on" in output
        assert 'Unknown interpreted text role "unknown"' in output
