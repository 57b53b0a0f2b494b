"""A demo: one definition, which a notebook shows as widgets and the site replays."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from IPython.display import display

from . import markup, still
from .controls import Choice, Control
from .frames import Frame
from .panels import Panel

WIDGET = "application/vnd.jupyter.widget-view+json"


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

    def widget(self) -> Any:
        """The notebook's form: ipywidgets that call the function as they move."""
        from .widget import live  # it loads Vega, which a page of the site need not wait for

        parts = self.parts([panel.chart for panel in self.panels])
        parts["html"] = markup.figure(self.panels, self.at(), [""] * len(self.panels))
        return live(self.controls, self.function, parts)

    def parts(self, specs: Sequence[dict[str, Any]]) -> dict[str, Any]:
        """What demo.js needs besides the frames, given each panel in Vega or Vega-Lite."""
        panels = [
            {"spec": spec, "tables": panel.tables, "fixed": panel.equal}
            for panel, spec in zip(self.panels, specs, strict=True)
        ]
        return {"name": self.name, "panels": panels, "pause": self.pause}

    def _ipython_display_(self) -> None:
        # Colab finds a custom widget in what is displayed, but not in the value of a cell.
        view = {"model_id": self.widget().model_id, "version_major": 2, "version_minor": 0}
        png = b64encode(still.png(self.controls, self.panels, self.at())).decode()
        forms = {WIDGET: view, "image/png": png, "text/plain": repr(self)}
        display(forms, raw=True, metadata={"image/png": {"width": still.WIDTH}})
        alt = " ".join(["A still of the demo.", *(panel.alt for panel in self.panels)])
        display({"text/html": markup.stand_in(png, still.WIDTH, alt)}, raw=True)

    def __repr__(self) -> str:
        return f"<the demo {self.name}: run this cell in a notebook to use it>"
