"""Search the book as a reader would, and follow the first result."""

import re

import pytest
from playwright.sync_api import expect

from test_site import DESKTOP, PHONE, barriers, become, visit

# The query, the page that defines it, words of the passage there, and what is marked in it.
DEFINED = [
    ("Jensen", "measuring", "the logarithm of the mean", "Jensen"),
    ("softplus", "machines", "softplus", "softplus"),
    ("weight decay", "training", "We add a little weight decay", "decay"),
    ("likelihood_weighting", "api", "likelihood_weighting(net", "weighting"),
    ("Warm-up 6", "06-free-energy", "Warm-up 6: Free energy", "6"),
    ("Theorem 14.7", "machines", "Theorem 14.7 (Conditionals", "14.7"),
    ("14.44", "machines", "(14.44)", "14.44"),
    ("τ", "mcmc", "Var", None),
    ("centering", "training", "Centring", "Centring"),
    ("Metropolis-Hastings", "mcmc", "14.3.1 Metropolis–Hastings", "Hastings"),
]
FIRST = {
    "detailed balance": "mcmc.html.*#detailed-balance",
    "Partition Function": "energy.html",
    "PCD": "contrastive.html",
    "what is a deep belief net?": "deep.html",
    "eq. (14.2)": "energy.html.*#equation-eq-partition",
    "Z": "energy.html.*#equation-eq-partition",
    "tau": "mcmc.html.*#equation-eq-tau",
    "fig 14.7": "mcmc.html.*#fig-",
    "14.7": "libraries.html",
    "warmup 2": "02-gradients.html",
    "Project A": "a-scratch.html",
    "autocorelation time": "mcmc.html",
    "gibs sampling": "mcmc.html",
    "burnin": "mcmc.html",
    "metrop": "mcmc.html",
    "log-likelihood": "likelihood.html",
    "log_likelihood()": r"api.html.*\.log_likelihood$",
    "RBM.load": "api.html.*RBM.load$",
    "boltzmann.fast.fit": "api.html.*fast.fit$",
}


def results(page, query):
    page.locator("article input[name=q]").fill(query)
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text(f"“{query}”")
    return page.locator("#search-results > li")


@pytest.fixture(scope="module")
def from_disk(browser, site):
    """A phone in the dark theme, with the site opened from file://."""
    page, faults = (
        browser.new_page(viewport={"width": PHONE, "height": 667}, color_scheme="dark"),
        [],
    )
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r.url))
    yield page
    page.close()
    assert faults == []


@pytest.mark.parametrize(("query", "name", "words", "marked"), DEFINED)
def test_the_defining_place_is_first_and_opens_marked(from_disk, site, query, name, words, marked):
    page = from_disk
    page.goto((site / "search.html").as_uri())
    found = results(page, query)
    assert found.first.locator("mark").count() > 0
    for text in found.all_inner_texts():
        assert not re.search(r"\\[a-z(\[]|[_^]\{|^(from \S+ )?import ", text, re.MULTILINE), text
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE
    found.first.locator("a").click()
    page.wait_for_url(f"**/{name}.html?*")
    expect(page.locator(".found")).to_contain_text(words, timeout=60_000)
    marks = page.locator(".found mark")
    expect(marks.first).to_be_in_viewport()
    assert marked in marks.all_text_contents() if marked else marks.locator("mjx-math").count() == 1


def test_other_queries_find_their_places_first(from_disk, site):
    from_disk.goto((site / "search.html").as_uri())
    links = {q: results(from_disk, q).first.locator("a").get_attribute("href") for q in FIRST}
    assert {query: link for query, link in links.items() if not re.search(FIRST[query], link)} == {}


def test_by_keyboard_under_a_sub_path_a_result_opens_the_fold_that_hides_it(browser, practice):
    folder, path = practice.html.parent, f"{practice.html.name}/chapters/index.html"
    folds = {"Because": ".dropdown", "0072b2": "details.hide", "prosemarker": "details.solution"}
    for query, fold in folds.items():
        with visit(browser, folder, path, DESKTOP) as (page, faults):
            page.keyboard.press("Control+k")
            page.keyboard.type(f"{query}\n")
            link = page.locator("#search-results a").first
            link.wait_for()
            assert barriers(page) == []
            become(page, PHONE, "dark")
            assert barriers(page) == []
            page.locator("article input[name=q]").press("Tab")
            expect(link).to_be_focused()
            page.keyboard.press("Enter")
            expect(page.locator(f"{fold} .found")).to_be_focused()
            expect(page.locator(f"{fold} mark").first).to_be_visible()
            expect(page.locator(f"{fold} mark").first).to_be_in_viewport(ratio=1)
            page.go_back()
            expect(page.locator("article input[name=q]")).to_have_value(query)
            assert faults == []


def test_a_query_and_the_books_own_words_stay_text(browser, sample):
    with visit(browser, sample.html, "search.html?q=literal+tag", PHONE) as (page, faults):
        expect(page.locator("#search-results p")).to_contain_text("a <tag> and a price of $5")
        for query in ["<img src=x> <b>bold", r"\(x\) $y$", "(((", "[a-", "constructor", "x" * 150]:
            results(page, query)
            expect(page.get_by_role("status").locator("*")).to_have_count(0)
            assert page.evaluate("document.documentElement.scrollWidth") <= PHONE
        expect(page.get_by_role("status")).to_contain_text("Nothing in the book matches")
        first = page.url.replace("search.html", "chapters/first.html").partition("?")[0]
        for address in ["at=2&mark=<b>+(+\\", "at=9999", "at=length&mark=x"]:
            page.goto(f"{first}?{address}")
            page.evaluate("MathJax.startup.promise")
        assert faults == []
