"""Copy Vega out of vl-convert. The builds of the wheel and of the site run this.

The wheel's build has no NumPy, so nothing of the package may be imported here.
"""

import vl_convert

# Modules inside vl-convert: nothing is downloaded.
VEGA = 'import {parse, View} from "/npm/vega@6.2.0/+esm";'
VEGA_LITE = 'import {compile} from "/npm/vega-lite@6.4.1/+esm";'


def script(lite: bool) -> str:
    """A script that defines `vega`, which with `lite` can also compile Vega-Lite."""
    imports, names = (VEGA + VEGA_LITE, "parse, View, compile") if lite else (VEGA, "parse, View")
    code = vl_convert.javascript_bundle(f"{imports} provide({{{names}}});")
    return (
        "// Includes Vega, D3 and their dependencies: see the third-party licences on\n"
        "// the site, or vega-licences.txt in the package.\n"
        f"let vega;\n(provide => {{{code}\n}})(library => vega = library);\n"
    )
