PYTHON ?= python3
BIN := .venv/bin

.PHONY: docs test lint wheel-check benchmark

docs: .venv/installed
	$(BIN)/refwright build --strict

test: .venv/installed
	$(BIN)/pytest

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/installed
	$(BIN)/python benchmarks/speed.py

wheel-check: .venv/installed
	bash .ci/wheel-check $(BIN)/python

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
