"""The script and the style sheet that draw every demo, on the site and in notebooks."""

from pathlib import Path

from ...palette import BLUE, GREEN, GRID, INK, MUTED, PAPER, RED
from . import bundle


def read(name: str) -> str:
    """One of the files beside this one."""
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def site_script() -> str:
    """Vega and demo.js. The build compiles the panels, so Vega-Lite can stay behind."""
    return bundle.vega(lite=False) + read("demo.js")


def notebook_script() -> str:
    """Vega, Vega-Lite and demo.js. A clone that was never installed has to bundle its own."""
    vega = read(bundle.SAVED.name) if bundle.SAVED.is_file() else bundle.vega(lite=True)
    return vega + read("demo.js")


def style() -> str:
    """demo.css, with rules that make the palette's neutral colours follow the theme."""
    rules = [f".demo {{ --demo-accent: {BLUE}; --demo-yes: {GREEN}; --demo-no: {RED}; }}"]
    for name, colour in {"ink": INK, "muted": MUTED, "grid": GRID, "paper": PAPER}.items():
        for paint, use in {"fill": name, "stroke": name.replace("grid", "line")}.items():
            rules.append(f'.demo [{paint}="{colour}"] {{ {paint}: var(--demo-{use}); }}')
    return read("demo.css") + "\n".join(rules) + "\n"
