"""The tables for the demos: their Python side, and the browser's from `demo_latency`."""

import sys
from functools import partial

from threadpoolctl import threadpool_limits

from boltzmann import demos
from booktools.memory import peak_megabytes
from booktools.site import replay

from .book import ROOT
from .calls import isolated
from .timing import Options, Row, Table, duration, timed


def _measure(name: str, options: Options) -> list[Row]:
    make = getattr(demos, name)
    with threadpool_limits(1):
        making, demo = timed(make, options)
        first, _ = timed(demo.at, options)
        moves = [
            timed(partial(demo.at, **{control.name: value}), options)[0]
            for control in demo.controls
            for value in (control.values[0], control.values[-1])
        ]
        site = "" if options.quick else duration(timed(lambda: replay.html(make()), options)[0])
    return [
        [demo.name, duration(making + first), duration(max(moves)), site, f"{peak_megabytes():.0f}"]
    ]


def _in_a_browser(options: Options) -> list[Row]:
    """It drives the site and JupyterLab with the tests' own launchers, and needs what they do."""
    sys.path.append(str(ROOT / "tests" / "support"))
    from .demo_latency import measure

    return measure(options)


BROWSER = Table(
    ["Demo", "Build, s", "Gzipped, KB", "Site, ms", "JupyterLab, ms"], {"browser": _in_a_browser}
)
TABLE = Table(
    ["Demo", "First frame", "Slowest move to an end", "Every frame, for the site", "Peak, MB"],
    {f"demo-{name.replace('_', '-')}": partial(isolated, _measure, name) for name in demos.__all__},
)
