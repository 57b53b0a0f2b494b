"""Drawings of networks: text stays text, and nothing covers a label."""

from io import BytesIO
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pytest

from boltzmann import graphs
from boltzmann.bayesnet import BayesNet
from boltzmann.bayesnet.layout import layout


def drawn(parents, **options):
    net = BayesNet({v: (up, np.full([2] * (len(up) + 1), 0.5)) for v, up in parents.items()})
    ax = graphs.draw(net, **options)
    ax.figure.canvas.draw()
    plt.close(ax.figure)
    return ax, net


def width(text):
    return text.get_window_extent().width


@pytest.mark.parametrize(
    "words", ["Win $5 (50%) or lose $10", "US$ & CA$", "$5 to $10", "$%$", "$$", r"a\$b", "$5"]
)
def test_dollars_are_text(words):
    ax, _ = drawn({words: []}, title=words)
    for text in ax.texts[0], ax.title:
        plain = ax.text(0, 0, words, parse_math=False, font=text.get_fontproperties())
        assert text.get_text() == words and width(text) == pytest.approx(width(plain))


def test_a_whole_formula_is_typeset():
    ax, _ = drawn({r"$\alpha_1$": []}, title=r"$\varepsilon$")
    assert width(ax.texts[0]) < 30 and width(ax.title) < 30


def test_one_observed_name_is_not_read_letter_by_letter():
    ax, _ = drawn({"A": [], "B": [], "AB": ["A", "B"]}, observed="AB")
    A, B, AB = (text.get_bbox_patch().get_facecolor() for text in ax.texts)
    assert A == B != AB


@pytest.mark.parametrize("seed", range(3))
def test_in_a_network_of_long_names_no_label_is_covered_or_cut_off(seed):
    rng = np.random.default_rng(seed)
    names = [f"{'W' * rng.integers(1, 12)}{i}" for i in range(37)]
    parents = {v: names[:i] and rng.permutation(names[:i])[: i % 3] for i, v in enumerate(names)}
    ax, net = drawn({v: list(map(str, up)) for v, up in parents.items()}, title="A title")
    boxes = [text.get_bbox_patch().get_window_extent() for text in ax.texts]
    boxes.append(ax.title.get_window_extent())
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert all(ax.figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert len(ax.patches) == sum(map(len, parents.values()))
    for arrow in ax.patches:
        path = arrow.get_path().transformed(ax.transData)
        points = np.vstack([curve(np.linspace(0, 1, 30)) for curve, _ in path.iter_bezier()])
        assert not any(text.get_window_extent().count_contains(points) for text in ax.texts)
    places = layout(net)
    assert all(places[u][1] > places[v][1] for v in names for u in net.parents[v])


@pytest.mark.filterwarnings("error")
def test_a_drawing_is_the_same_each_time_that_it_is_saved():
    with plt.rc_context({"figure.constrained_layout.use": True}):
        figure, files = drawn({"A": [], "B": ["A"]})[0].figure, [BytesIO(), BytesIO()]
        for file in files:
            figure.savefig(file, format="png")
    assert files[0].getvalue() == files[1].getvalue()
