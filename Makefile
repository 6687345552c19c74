PYTHON ?= python3
PORT ?= 9092
WORKERS ?= auto
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses $(WORKERS)
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --constraint constraints.txt
# mypy uses one core, so `make check` runs it beside the tests.
MAKEFLAGS += --jobs=2

.PHONY: install demo broker check quick-tests test lint

install: .venv/installed

demo: install
	$(BIN)/streamer demo

broker: install
	exec $(BIN)/python -m tests.broker $(PORT)

check: lint quick-tests

quick-tests: .venv/installed-dev
	$(PYTEST) -m 'not server and not installs'

test: lint
	$(PYTEST)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --compile-bytecode --editable .
	$(BIN)/python -m compileall -q consumers storage streamer
	touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) --compile-bytecode --editable '.[dev]'
	touch $@
