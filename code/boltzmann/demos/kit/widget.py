"""A demo in a notebook: ipywidgets controls that call its function, and the site's renderer."""

from collections.abc import Callable, Sequence
from math import floor, log2, log10
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from . import markup
from .controls import Choice, Control, Slider
from .frames import Frame, pack


class Drawing(anywidget.AnyWidget):
    """The panels, which the browser redraws whenever `frame` changes."""

    # Installing the package writes vega.js, which holds Vega and Vega-Lite.
    _esm = markup.read("vega.js") + markup.read("demo.js") + "export default {render: mountWidget};"
    _css = markup.style()
    parts = traitlets.Dict().tag(sync=True)
    frame = traitlets.Dict().tag(sync=True)


def live(
    controls: Sequence[Control], function: Callable[..., Frame], parts: dict[str, Any]
) -> widgets.VBox:
    """Controls above a drawing. `parts` holds the demo's name, HTML, panels and film speed."""
    inputs = [_input(control) for control in controls]
    drawing = Drawing(parts=parts)

    def redraw(change: object = None) -> None:
        settings = {c.name: _setting(c, w.value) for c, w in zip(controls, inputs, strict=True)}
        drawing.frame = pack([function(**settings)])

    redraw()
    boxes = []
    for control, widget in zip(controls, inputs, strict=True):
        widget.observe(redraw, "value")
        film = isinstance(control, Slider) and control.film
        row = [widget, *_film_buttons(widget, parts["pause"])] if film else [widget]
        boxes.append(widgets.VBox([widgets.Label(control.label), widgets.HBox(row)]))
    bar = widgets.HBox(boxes, layout={"flex_flow": "row wrap", "grid_gap": "0 16px"})
    return widgets.VBox([bar, drawing], layout={"max_width": "760px"})


def _input(control: Control) -> widgets.ValueWidget:
    value = control.values[control.position]
    if isinstance(control, Choice):
        return widgets.Dropdown(options=control.values, value=value, layout={"width": "auto"})
    common = {"value": value, "layout": {"width": "220px"}}
    if control.film:
        options = list(zip(control.texts, control.values, strict=True))
        return widgets.SelectionSlider(options=options, **common)
    low, high = control.values[0], control.values[-1]
    common["readout_format"] = ".0f" if control.whole else ".3g"
    if control.log:
        return widgets.FloatLogSlider(base=2, min=log2(low), max=log2(high), step=0.02, **common)
    step = 1 if control.whole else 10 ** floor(log10((high - low) / 100))  # round, and fine
    return widgets.FloatSlider(min=low, max=high, step=step, **common)


def _setting(control: Control, value: Any) -> Any:
    """A widget's value without the round-off of its steps."""
    if isinstance(control, Choice) or control.film:
        return value
    return round(value) if control.whole else round(value, 9)


def _film_buttons(slider: widgets.SelectionSlider, pause: int) -> list[widgets.Widget]:
    moments = len(slider.options)
    play = widgets.Play(value=slider.index, max=moments - 1, interval=pause, show_repeat=False)
    widgets.link((slider, "index"), (play, "value"))
    step = widgets.Button(description="Step", layout={"width": "auto"})
    step.on_click(lambda _: setattr(slider, "index", (slider.index + 1) % moments))
    return [play, step]
