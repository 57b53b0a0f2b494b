"""A demo: one definition, shown as plain HTML on the site and as widgets in a notebook."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

from IPython.display import display

from ...display import on_site
from . import markup, still
from .controls import Choice, Control
from .frames import Frame, pack
from .panels import Panel

MAX_SETTINGS = 10_000  # the site holds a frame for every combination of the controls' values


@dataclass(frozen=True, repr=False)
class Demo:
    """Leave it as the last value of a cell to show it.

    function: takes one keyword argument for each control and returns the frame to draw. It must
        give the same frame for the same settings, so any randomness needs a fixed seed.
    pause: milliseconds between the moments of a film.
    """

    name: str
    controls: Sequence[Control]
    function: Callable[..., Frame]
    panels: Sequence[Panel]
    pause: int = 150

    def at(self, **settings: Any) -> Frame:
        """The frame for these settings. Controls that are not named keep their defaults."""
        defaults = {control.name: control.values[control.position] for control in self.controls}
        if unknown := sorted(settings.keys() - defaults.keys()):
            raise ValueError(f"{self.name} has the controls {list(defaults)}, not {unknown}")
        settings = defaults | settings
        for control in self.controls:
            value, values = settings[control.name], control.values
            if isinstance(control, Choice) or control.film:
                if value not in values:
                    raise ValueError(f"{control.name} must be one of {values}, not {value!r}")
            elif not control.values[0] - 1e-9 <= value <= control.values[-1] + 1e-9:
                raise ValueError(f"{control.name} runs from {values[0]} to {values[-1]}: {value}")
        frame = self.function(**settings)
        for panel in self.panels:
            if missing := [name for name in panel.tables if name not in frame.tables]:
                raise ValueError(f"{panel.title!r} draws {missing}, which the frame lacks")
        return frame

    def html(self) -> str:
        """The site's form: the function evaluated at every combination of the controls' values."""
        names, values = [c.name for c in self.controls], [c.values for c in self.controls]
        if (count := prod(map(len, values))) > MAX_SETTINGS:
            raise ValueError(f"{self.name} has {count:,} settings: the limit is {MAX_SETTINGS:,}")
        frames = (self.function(**dict(zip(names, v, strict=True))) for v in product(*values))
        texts = {control.name: control.texts for control in self.controls}
        data = self._parts([panel.spec for panel in self.panels])
        data |= {"controls": list(texts.items()), "frames": pack(frames)}
        first = self.at()
        figure = markup.figure(self.panels, first, [panel.still(first) for panel in self.panels])
        return markup.page(self.name, self.controls, figure, data)

    def widget(self) -> Any:
        """The notebook's form: ipywidgets that call the function as they move."""
        from .widget import live  # it loads Vega, which a page of the site need not wait for

        parts = self._parts([panel.chart for panel in self.panels])
        parts["html"] = markup.figure(self.panels, self.at(), [""] * len(self.panels))
        return live(self.controls, self.function, parts)

    def _parts(self, specs: Sequence[dict[str, Any]]) -> dict[str, Any]:
        panels = [
            {"spec": spec, "tables": panel.tables, "fixed": panel.equal}
            for panel, spec in zip(self.panels, specs, strict=True)
        ]
        return {"name": self.name, "panels": panels, "pause": self.pause}

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        if on_site():
            return {"text/html": self.html()}
        view = {"model_id": self.widget().model_id, "version_major": 2, "version_minor": 0}
        return {
            "application/vnd.jupyter.widget-view+json": view,
            "image/png": b64encode(still.png(self.controls, self.panels, self.at())).decode(),
            "text/plain": repr(self),
        }

    def _ipython_display_(self) -> None:
        # Colab finds a custom widget in what is displayed, but not in the value of a cell.
        forms = self._repr_mimebundle_()
        display(forms, raw=True, metadata={"image/png": {"width": still.WIDTH}})
        if "image/png" in forms:
            alt = " ".join(["A still of the demo.", *(panel.alt for panel in self.panels)])
            display({"text/html": markup.stand_in(forms["image/png"], still.WIDTH, alt)}, raw=True)

    def __repr__(self) -> str:
        return f"<the demo {self.name}: run this cell in a notebook to use it>"
