PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable
YEAST ?= ../shared/data/yeast
CORPORA ?= ../shared/data/corpora

.PHONY: install demo test neo4j benchmark benchmark-tagger constraints

install: .venv/.installed

demo: install
	$(BIN)/citewalk demo

test: .venv/.installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses 2 --dist loadfile

neo4j: install
	$(BIN)/python tools/neo4j_server.py

benchmark: .venv/.installed-benchmark
	$(BIN)/python -m benchmarks.yeast $(YEAST)
	$(BIN)/python -m benchmarks.parsing

benchmark-tagger: install
	$(BIN)/python -m benchmarks.tagging $(CORPORA) tagging thesis-training rich-training

# Pins the newest versions that pyproject.toml allows.
constraints:
	$(PYTHON) -m venv --clear .venv/fresh
	.venv/fresh/bin/python -m pip install --quiet ".[test,benchmark]"
	.venv/fresh/bin/python -m pip list --format freeze --exclude citewalk --exclude pip --exclude setuptools > constraints.txt
	rm -r .venv/fresh

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "citewalk needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/.installed-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[$*]"
	touch $@ .venv/.installed
