PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint lint-page corpus bench clean

demo: $(VENV)/.installed
	$(BIN)/parsimony-ts demo

# TESTS takes arguments for pytest: make test TESTS=tests/live
test: $(VENV)/.installed-dev
	$(BIN)/pytest -n auto --dist worksteal -q $(TESTS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# The one step that needs Node.js.
lint-page:
	cd parsimony_ts/_board/page && npx --yes @biomejs/biome@2.6.11 ci --error-on-warnings

# These two need the corpus and its sources; docs/performance.md says where they are looked for.
corpus: $(VENV)/.installed-dev
	$(BIN)/python -m bench.corpus
	$(BIN)/python -m bench.commits
	$(BIN)/python -m bench.deepswe
	$(BIN)/python -m bench.languages

# One that misses a target fails this, but only after the rest have run.
BENCHMARKS ?= score score_languages in_process reparse scaling live hook review printing inputs board soak
bench: $(VENV)/.installed-dev
	@missed=; for name in $(BENCHMARKS); do echo "== $$name"; $(BIN)/python -m bench.$$name || missed="$$missed $$name"; done; \
	[ -z "$$missed" ] || { echo "Missed a target:$$missed"; exit 1; }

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
