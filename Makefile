PYTHON ?= python3
BIN := .venv/bin
FOLDERS := api_cli models puzzles search worker
LOCK := requirements-dev.lock
LOWEST := build/lowest

# The tests that lean hardest on other people's libraries.
LOWEST_TESTS := tests/migration tests/integration/test_several_servers.py \
	$(patsubst %,tests/unit/%.py,test_contract test_exporters readers/test_sources readers/test_tables) \
	$(patsubst %,tests/acceptance/test_%.py,dashboard frames numba_settings reports requirements service)

.PHONY: demo install test test-slow test-lowest tree lint docs lock

demo: install
	$(BIN)/puzzleq run examples

install: .venv/installed

test: .venv/installed-for-development
	$(BIN)/pytest -n 2 -m "not slow"

test-slow: .venv/installed-for-development
	$(BIN)/pytest -n 2 -m slow

# With every requirement at its lower bound. Another Numba needs another cache.
test-lowest: $(LOWEST)/installed
	PUZZLEQ_TEST_CACHE=$(CURDIR)/$(LOWEST)/cache $(LOWEST)/bin/pytest -n 2 $(LOWEST_TESTS)

# The type checker and import-linter need the folders laid out as they are installed.
tree:
	@rm -rf build/tree && mkdir -p build/tree/puzzleq
	@ln -s $(addprefix ../../../,$(wildcard src/puzzleq/*.*) $(FOLDERS)) build/tree/puzzleq

lint: .venv/installed-for-development tree
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=build/tree $(BIN)/lint-imports

docs: install
	$(BIN)/python docs/make_reference.py

# Keeps each locked version that still fits. `make lock UPGRADE=--upgrade` takes the newest ones.
lock: | $(BIN)/python
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --extra test --extra lint --universal --python-version 3.11 \
		--quiet --no-annotate --custom-compile-command "make lock" $(UPGRADE) -o $(LOCK)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"puzzleq needs Python 3.11 or later. Name one: make PYTHON=python3.12 $(MAKECMDGOALS)")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	@echo "Installing puzzleq and its libraries into .venv ..."
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-for-development: pyproject.toml $(LOCK) | $(BIN)/python
	@echo "Installing puzzleq and its development tools into .venv ..."
	$(BIN)/pip install --quiet --constraint $(LOCK) --editable '.[test,lint]'
	@touch $@ .venv/installed

$(LOWEST)/installed: pyproject.toml .ci/lowest.py
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info[:2] not in [(3, 11), (3, 12)] and \
		"The lowest versions need Python 3.11 or 3.12. Name one: make PYTHON=python3.12 test-lowest")'
	$(PYTHON) -m venv --clear $(LOWEST)
	$(PYTHON) .ci/lowest.py > $(LOWEST)/constraints.txt
	$(LOWEST)/bin/pip install --quiet --only-binary :all: --constraint $(LOWEST)/constraints.txt \
		--editable '.[test]'
	@touch $@
