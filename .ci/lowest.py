"""Print, as pins, the lowest version that pyproject.toml allows of Python and of each library."""

import re
import tomllib
from itertools import chain
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
python = "python" + project["requires-python"]
for needed in chain([python], project["dependencies"], *project["optional-dependencies"].values()):
    print(re.sub(r">=([\w.]+)[^;]*", r"==\1", needed, count=1))
