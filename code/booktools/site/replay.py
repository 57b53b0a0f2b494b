"""A demo on the site, where no kernel runs: plain HTML that holds a frame for every setting.

A page's kernel calls `show` in place of the demo's own display. All text is escaped.
"""

import json
import re
from collections.abc import Sequence
from functools import cache
from html import escape
from itertools import product
from math import prod
from typing import Any
from zlib import crc32

import vl_convert
from IPython.display import display

from boltzmann.demos.kit import Choice, Demo, Frame, Panel, Slider, markup
from boltzmann.demos.kit.controls import Control
from boltzmann.demos.kit.frames import pack, rows

MAX_SETTINGS = 10_000


def show(demo: Demo) -> None:
    display({"text/html": html(demo)}, raw=True)


def html(demo: Demo) -> str:
    """The demo, with its function evaluated at every combination of the controls' values."""
    names, values = [c.name for c in demo.controls], [c.values for c in demo.controls]
    if (count := prod(map(len, values))) > MAX_SETTINGS:
        raise ValueError(f"{demo.name} has {count:,} settings: the limit is {MAX_SETTINGS:,}")
    frames = (demo.function(**dict(zip(names, v, strict=True))) for v in product(*values))
    data = demo.parts([spec(panel) for panel in demo.panels])
    data |= {"controls": [(c.name, c.texts) for c in demo.controls], "frames": pack(frames)}
    first = demo.at()
    figure = markup.figure(demo.panels, first, [svg(panel, first) for panel in demo.panels])
    return _page(demo.name, demo.controls, figure, data)


compiled = cache(vl_convert.vegalite_to_vega)


def spec(panel: Panel) -> dict[str, Any]:
    """The panel in Vega, so that the site can do without Vega-Lite."""
    return compiled(json.dumps(panel.chart))


def svg(panel: Panel, frame: Frame, **changes: Any) -> str:
    """One frame, drawn by the same Vega as in the browser, with any `changes` to the `spec`."""
    filled = [
        data if "source" in data else {**data, "values": rows(frame.tables[data["name"]])}
        for data in spec(panel)["data"]
    ]
    drawn = vl_convert.vega_to_svg({**spec(panel), "data": filled, **changes})
    # Vega's ids would recur in the page's other panels.
    return re.sub(r'<[^>]*?( id="|="url\(#)', rf"\g<0>still{crc32(drawn.encode())}", drawn)


def _page(name: str, controls: Sequence[Control], body: str, data: dict[str, Any]) -> str:
    """Its controls, its `figure`, and `data` for the script."""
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
