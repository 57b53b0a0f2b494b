"""A demo's HTML and style sheet. All text is escaped here, and the script inserts it as text."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

from ...palette import BLUE, GREEN, GRID, INK, MUTED, PAPER, RED
from .frames import Frame, show
from .panels import Panel


def read(name: str) -> str:
    """One of the files beside this one."""
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def style() -> str:
    """demo.css, with rules that make the palette's neutral colours follow the theme."""
    rules = [f".demo {{ --demo-accent: {BLUE}; --demo-yes: {GREEN}; --demo-no: {RED}; }}"]
    for name, colour in {"ink": INK, "muted": MUTED, "grid": GRID, "paper": PAPER}.items():
        for paint, use in {"fill": name, "stroke": name.replace("grid", "line")}.items():
            rules.append(f'.demo [{paint}="{colour}"] {{ {paint}: var(--demo-{use}); }}')
    return read("demo.css") + "\n".join(rules) + "\n"


def figure(panels: Sequence[Panel], frame: Frame, drawings: Sequence[str]) -> str:
    """The panels, each with its SVG of `frame` or with "", then the facts and the readout."""
    facts = "".join(
        f'<div><dt>{escape(name)}</dt><dd data-value="{escape(show(fact))}">'
        f"{escape(show(fact))}</dd></div>"
        for name, fact in frame.facts.items()
    )
    return (
        f'<div class="demo-panels">{"".join(map(_panel, panels, drawings))}</div>'
        f'<div class="demo-words" role="status"><dl class="demo-facts">{facts}</dl>'
        f'<p class="demo-readout">{escape(frame.readout)}</p></div>'
    )


def stand_in(png: str, width: int, alt: str) -> str:
    """To follow a widget in a notebook: nothing, unless JupyterLab has lost the widget."""
    return (
        f"<style>{read('still.css')}</style>"
        f'<div class="demo-still" role="img" aria-label="{escape(alt)}" '
        f'style="--width: {width}px; --still: url(data:image/png;base64,{png})"></div>'
    )


def _panel(panel: Panel, drawing: str) -> str:
    key = "".join(f"<span>{_swatch(c)}{escape(label)}</span>" for label, c in panel.key.items())
    return (
        f'<div class="demo-panel" style="--share: {panel.share:.4f}">'
        f'<p class="demo-title"><b>{escape(panel.title)}</b>{key}</p>'
        f'<div class="demo-drawing" role="img" aria-label="{escape(panel.alt)}">'
        f"{drawing}</div></div>"
    )


def _swatch(colour: str) -> str:
    """#rrggbb or #rrggbbaa. The two parts go separately, so that a theme can replace the first."""
    hue, opacity = escape(colour[:7]), int(colour[7:] or "ff", 16) / 255
    square = f'<rect width="1" height="1" fill="{hue}" opacity="{opacity:.2f}"/>'
    return f'<svg viewBox="0 0 1 1" aria-hidden="true">{square}</svg>'
