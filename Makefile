PYTHON ?= python3
BIN := .venv/bin
# As an ordinary install does. Where Python may not write bytecode, each run would compile the source again.
COMPILE := $(BIN)/python -m compileall -q condorlog parsers

.PHONY: demo test lint docs bench install-check

demo: .venv/.demo
	$(BIN)/condorlog diagnose sample_logs/busy.tar.xz

test: .venv/.dev
	$(BIN)/pytest -q -rs -n auto --maxprocesses 4

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/.dev
	$(BIN)/python docs/generate.py

# For a quick run: make bench ARGS="--size 100 --repeats 1"
bench: .venv/.dev
	@$(COMPILE)
	@$(BIN)/python -m bench $(ARGS)

install-check:
	PYTHON=$(PYTHON) bash .ci/install-check

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.demo: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	$(COMPILE)
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e '.[dev]'
	$(COMPILE)
	touch $@ .venv/.demo
