PYTHON ?= python3
VENV ?= .venv
export PYTHONDONTWRITEBYTECODE =
BIN := $(VENV)/bin

.PHONY: demo test test-long test-all lint generated fixtures bench

demo: $(VENV)/.installed
	$(BIN)/m2000 demo

test: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n auto --dist loadgroup -m 'not long'

test-long: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n auto --dist loadgroup -m long

test-all: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n auto --dist loadgroup

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports --no-logo

# Rewrites every file that is generated from the source. The tests fail when one is out of date.
generated: $(VENV)/.installed
	$(BIN)/python tests/generated.py
	$(BIN)/m2000 results render

# Stores what a released commit writes: make fixtures RELEASE=587c5ff
fixtures:
	$(PYTHON) tests/releases/make_fixtures.py $(RELEASE)

bench: $(VENV)/.installed
	for script in benchmarks/bench_*.py; do $(BIN)/python $$script || exit; done

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@ $(VENV)/.installed
