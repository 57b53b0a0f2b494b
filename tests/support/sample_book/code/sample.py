"""What the sample book's pages import."""

from pathlib import Path

from IPython.display import SVG, display

GREETING = "hello"


def stored():
    return (Path(__file__).parents[1] / "data" / "word.txt").read_text().strip()


def panel(colour):
    display(
        SVG(
            '<svg xmlns="http://www.w3.org/2000/svg" width="259pt" height="201pt">'
            '<rect width="340" height="260" fill="#fefefe" stroke="#dddddd"/>'
            f'<circle cx="170" cy="120" r="60" fill="{colour}" stroke="#666666"/>'
            '<text x="150" y="230" fill="#222222">label</text></svg>'
        )
    )
