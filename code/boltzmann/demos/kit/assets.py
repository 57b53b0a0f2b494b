"""The script and the style sheet that draw every demo, on the site and in notebooks."""

from pathlib import Path

from ...palette import BLUE, GREEN, GRID, INK, MUTED, PAPER, RED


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
