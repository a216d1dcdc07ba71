PYTHON ?= python3
VENV ?= .venv
export PYTHONDONTWRITEBYTECODE =
AGENTS ?= $(HOME)/.cache/m2000-test-agents
PYTHON312 ?= python3.12
BIN := $(VENV)/bin

.PHONY: demo test test-long test-all test-agents lint generated fixtures bench

demo: $(VENV)/.installed
	$(BIN)/m2000 demo

test: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n auto --dist loadgroup -m 'not long and not agents'

test-long: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n auto --dist loadgroup -m long

test-all: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n auto --dist loadgroup

# The real agent tools, installed with npm, uv and pipx, against mocks. They get a network that has only loopback,
# and a user who is not root. It needs npm, ripgrep, Python 3.12 and 3 GB.
test-agents: $(VENV)/.installed-dev $(AGENTS)/tools-installed
	PATH="$(AGENTS)/npm/node_modules/.bin:$$PATH:$(AGENTS)/bin" M2000_FORMATS=$(AGENTS)/formats \
	  bwrap --dev-bind / / --unshare-net --unshare-user --uid 1000 --gid 1000 $(BIN)/pytest -q -n 2 -m agents $(ARGS)

$(AGENTS)/tools-installed:
	npm install --silent --prefix $(AGENTS)/npm @anthropic-ai/claude-code @openai/codex @google/gemini-cli opencode-ai \
	  @modelcontextprotocol/server-memory
	for name in installers formats; do $(PYTHON312) -m venv $(AGENTS)/$$name || exit; done
	$(AGENTS)/installers/bin/pip install --quiet uv pipx
	UV_TOOL_DIR=$(AGENTS)/uv UV_TOOL_BIN_DIR=$(AGENTS)/bin \
	  $(AGENTS)/installers/bin/uv tool install --quiet --compile-bytecode --python $(AGENTS)/installers/bin/python aider-chat
	PIPX_HOME=$(AGENTS)/pipx PIPX_BIN_DIR=$(AGENTS)/bin $(AGENTS)/installers/bin/pipx install --quiet mini-swe-agent
	$(AGENTS)/formats/bin/pip install --quiet harbor inspect-ai pandas pyarrow
	touch $@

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

bench: $(VENV)/.installed-dev
	for script in benchmarks/bench_*.py; do $(BIN)/python $$script || exit; done

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@ $(VENV)/.installed
