"""Run a notebook on the installed package, with none of the book's tools."""

from nbclient import NotebookClient

VIEW = "application/vnd.jupyter.widget-view+json"
STATE = "application/vnd.jupyter.widget-state+json"


def run_as_reader(notebook, folder):
    """Fill in the outputs. No cell may fail or warn."""
    NotebookClient(notebook, timeout=600).execute(cwd=folder)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []


def shows_a_demo(notebook, cell):
    """Whether the cell displays one widget, and the kernel has sent a drawing that is inside it."""
    models = notebook.metadata.widgets[STATE]["state"]

    def draws(model_id):
        state = models[model_id.removeprefix("IPY_MODEL_")]["state"]
        return bool(state.get("_esm")) or any(map(draws, state.get("children", [])))

    views = [output.data[VIEW] for output in cell.outputs if VIEW in output.get("data", {})]
    return len(views) == 1 and draws(views[0]["model_id"])
