"""From the pages to plain notebooks: see docs/notebooks.md."""
