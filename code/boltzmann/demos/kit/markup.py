"""A demo's HTML. All text is escaped here, and the script only ever inserts it as text."""

import json
from collections.abc import Sequence
from html import escape
from typing import Any

from . import assets
from .controls import Choice, Control, Slider
from .frames import Frame, show
from .panels import Panel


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


def page(name: str, controls: Sequence[Control], body: str, data: dict[str, Any]) -> str:
    """The whole demo for the site: its controls, its `figure`, and `data` for the script."""
    inputs = "".join(_slider(c) if isinstance(c, Slider) else _choice(c) for c in controls)
    settings = "".join(
        f"<span>{escape(c.label)}: <b>{escape(c.texts[c.position])}</b></span>" for c in controls
    )
    text = json.dumps(data, separators=(",", ":"), ensure_ascii=False, allow_nan=False)
    text = text.replace("<", r"\u003c")
    return (
        f'<div class="demo mathjax_ignore" data-demo="{escape(name)}">'
        f'<form class="demo-controls" autocomplete="off">{inputs}</form>'
        f'<p class="demo-settings">{settings}</p>{body}'
        f'<script type="application/json">{text}</script></div>'
    )


def stand_in(png: str, width: int, alt: str) -> str:
    """To follow a widget in a notebook: nothing, unless JupyterLab has lost the widget."""
    return (
        f"<style>{assets.read('still.css')}</style>"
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


def _slider(slider: Slider) -> str:
    label, text = escape(slider.label), escape(slider.texts[slider.position])
    buttons = (
        '<button type="button" class="demo-play">Play</button>'
        '<button type="button" class="demo-step">Step</button>'
    )
    return (
        f'<div class="demo-control demo-slider{" demo-film" * slider.film}"><label>'
        f'<span class="demo-label">{label} <b aria-hidden="true">{text}</b></span>'
        f'<input type="range" name="{escape(slider.name)}" min="0" max="{len(slider.values) - 1}" '
        f'value="{slider.position}" aria-valuetext="{text}"></label>{buttons * slider.film}</div>'
    )


def _choice(choice: Choice) -> str:
    options = "".join(
        f'<label><input type="radio" name="{escape(choice.name)}" value="{i}"'
        f"{' checked' * (i == choice.position)}><span>{escape(text)}</span></label>"
        for i, text in enumerate(choice.texts)
    )
    return (
        f'<fieldset class="demo-control demo-choice"><legend class="demo-label">'
        f"{escape(choice.label)}</legend><div>{options}</div></fieldset>"
    )
