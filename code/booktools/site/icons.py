"""A font of the few icons that the site shows, in place of Font Awesome's 700 KB.

Any other icon, such as that of an instructor's own page, still comes from the whole font.
"""

import io
from base64 import b64encode
from importlib.resources import files

from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont
from sphinx.application import Sphinx

FONT = "theme/pydata_sphinx_theme/static/vendor/fontawesome/webfonts/fa-solid-900.ttf"
ICONS = (
    "angle-down angle-left angle-right arrow-up bars chevron-down circle-half-stroke download"
    " list magnifying-glass moon play rocket sun"
)


def write_font(app: Sphinx) -> None:
    if app.builder.format != "html":
        return
    font = TTFont(io.BytesIO((files("pydata_sphinx_theme") / FONT).read_bytes()))
    codes = sorted(code for code, name in font.getBestCmap().items() if name in ICONS.split())
    # Its licence keeps the name for the whole font, so only the copyright notice stays.
    subsetter = Subsetter(Options(name_IDs=[0], layout_features=[]))
    subsetter.populate(unicodes=codes)
    subsetter.subset(font)
    font.recalcTimestamp = False
    font.save(small := io.BytesIO())
    (app.outdir / "_static").mkdir(parents=True, exist_ok=True)
    (app.outdir / "_static" / "icons.css").write_text(
        "/* Icons from Font Awesome Free: see the third-party licences. */\n"
        '@font-face { font-family: "Book icons"; font-weight: 900;\n'
        f"  src: url(data:font/ttf;base64,{b64encode(small.getvalue()).decode()}); }}\n"
        '.fa-solid, .fas { font-family: "Book icons", "Font Awesome 6 Free"; }\n',
        encoding="utf-8",
    )


def setup(app: Sphinx) -> None:
    app.add_css_file("icons.css", priority=900)
    app.connect("builder-inited", write_font)
