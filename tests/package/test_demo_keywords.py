"""A misspelt keyword of a mark is an error."""

import pytest

from boltzmann.demos.kit import marks


@pytest.mark.parametrize("mark", [marks.line, marks.curve, marks.dots, marks.boxes, marks.labels])
def test_a_misspelt_property_is_refused_with_the_right_spelling(mark):
    with pytest.raises(TypeError, match="no property strokeWidht: try strokeWidth"):
        mark("table", "black", strokeWidht=2)
    assert "'strokeWidth': 2" in str(mark("table", "black", strokeWidth=2))
