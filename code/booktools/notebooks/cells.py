"""A notebook's cells, as JSON."""

from typing import Any

Json = dict[str, Any]
FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form"}  # For JupyterLab, and Colab.


def markdown_cell(source: str) -> Json:
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def code_cell(source: str, label: str = "") -> Json:
    """A cell with a label is folded, and shows only that."""
    return {
        "cell_type": "code",
        "execution_count": None,
        "metadata": FOLDED if label else {},
        "outputs": [],
        "source": f"#@title {label}\n{source}" if label else source,
    }
