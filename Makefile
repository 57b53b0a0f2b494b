PYTHON ?= python3
BIN := .venv/bin
# Under a Latin-1 locale pip misspells an accented path in the first line of each script.
RUN := $(BIN)/python $(BIN)
# The tests share out the cores, so each keeps to one thread.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(RUN)/pytest -n auto --maxprocesses 4 --dist loadgroup
# Print an escape for a symbol that the locale lacks, instead of failing.
export PYTHONIOENCODING ?= :backslashreplace

.PHONY: book check test lint seeds bench notebooks lab serve student-edition pdf student-pdf
.PHONY: test-pins test-colab test-lowest test-tensorflow

book: .venv/requirements.installed
	$(RUN)/jupyter-book build . --warningiserror --keep-going

student-edition: .venv/requirements.installed
	$(BIN)/python -m booktools.student

pdf: .venv/requirements-dev.installed book
	$(BIN)/python -m booktools.pdf _build/html _build/pdf/book.pdf

student-pdf: .venv/requirements-dev.installed student-edition
	$(BIN)/python -m booktools.pdf _build/student/html _build/student/book.pdf

check: lint
	$(PYTEST) -m "not slow" tests/package

test: lint book
	$(PYTEST)

# The next three need the network, and two of them micromamba: see docs/authoring.md.
test-pins: .venv/requirements-dev.installed
	$(RUN)/pytest tests/elsewhere/test_pins.py

test-colab test-lowest:
	.ci/versions $(@:test-%=%)

# TensorFlow is large and optional, so it gets an environment of its own.
test-tensorflow: .venv/tensorflow/installed
	.venv/tensorflow/bin/python -c "import tensorflow"
	.venv/tensorflow/bin/python .venv/tensorflow/bin/pytest --noconftest tests/package/test_tensorflow.py

.venv/tensorflow/installed: pyproject.toml | .venv/requirements.installed
	$(BIN)/python -m venv --clear .venv/tensorflow
	.venv/tensorflow/bin/python -m pip install --quiet -e ".[tensorflow]" pytest
	touch $@

lint: .venv/requirements-dev.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(RUN)/mypy

seeds: .venv/requirements.installed
	$(BIN)/python -m booktools.pages --seeds 1 2 3 4 5
	$(BIN)/python -m booktools.exercises --seeds 1 2 3 4 5

# For single rows, the slow group or a smoke test: make bench BENCH=--help
bench: .venv/requirements-bench.installed
	$(BIN)/python -m benchmarks $(BENCH)

notebooks: .venv/requirements.installed
	$(BIN)/python -m booktools.notebooks

lab: .venv/requirements.installed
	$(BIN)/python -m booktools.lab

# On a port of your choice: make serve PORT=9000
serve: .venv/requirements.installed
	$(BIN)/python -m booktools.serve $(if $(PORT),--port $(PORT))

# If the Python behind this link goes or is upgraded, everything is installed again.
$(BIN)/python: ;

.venv/%.installed: %.txt requirements.txt requirements-indirect.txt pyproject.toml $(BIN)/python
	@$(PYTHON) install.py $<
	touch $@
