PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint corpus bench clean

demo: $(VENV)/.installed
	$(BIN)/parsimony-ts demo

test: $(VENV)/.installed-dev
	$(BIN)/pytest -n auto -q

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# These two need the corpus and its sources; docs/performance.md says where they are looked for.
corpus: $(VENV)/.installed-dev
	$(BIN)/python -m bench.corpus

bench: $(VENV)/.installed-dev
	$(BIN)/python -m bench.score
	$(BIN)/python -m bench.scaling
	$(BIN)/python -m bench.live
	$(BIN)/python -m bench.board
	$(BIN)/python -m bench.soak

clean:
	rm -rf $(VENV) build dist

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	@touch $@ $(VENV)/.installed
