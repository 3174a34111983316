PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo install test test-slow lint docs

demo: install
	$(BIN)/puzzleq run examples

install: .venv/installed

test: .venv/installed-for-development
	$(BIN)/pytest -n 2 -m "not slow"

test-slow: .venv/installed-for-development
	$(BIN)/pytest -n 2 -m slow

lint: .venv/installed-for-development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: install
	$(BIN)/python docs/make_cli.py > docs/cli.md

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"puzzleq needs Python 3.11 or later. Name one: make PYTHON=python3.12 $(MAKECMDGOALS)")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	@echo "Installing puzzleq and its libraries into .venv ..."
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-for-development: pyproject.toml | $(BIN)/python
	@echo "Installing puzzleq and its development tools into .venv ..."
	$(BIN)/pip install --quiet --editable '.[test,lint]'
	@touch $@ .venv/installed
