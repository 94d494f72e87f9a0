PYTHON ?= python3
BIN := .venv/bin

.PHONY: docs test lint wheel-check benchmark

docs: .venv/installed
	$(BIN)/refwright build --strict
	$(BIN)/refwright check
	$(BIN)/refwright test --python $(BIN)/python

docs/rules.md: .venv/installed $(wildcard src/refwright/rules/*.py) src/refwright/render/rules.py
	$(BIN)/python -c "from refwright.render.rules import rules_page; from refwright.rules.catalogue import RULES; \
		open('$@', 'w', encoding='utf-8').write(rules_page([each.about for each in RULES.values()]))"

test: .venv/installed
	$(BIN)/pytest -n auto

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/installed
	$(BIN)/python -m compileall -q src
	$(BIN)/python benchmarks/speed.py

wheel-check: .venv/installed
	bash .ci/wheel-check $(BIN)/python

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
