PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint docs

# Resolve the sample news in a throw-away database, and print its event chains.
demo: .venv/.installed
	$(BIN)/jcoref demo

test: .venv/.installed-dev
	$(BIN)/pytest

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Write the command reference again, after a command has changed.
docs: .venv/.installed
	$(BIN)/python -m jcoref.cli.reference > docs/commands.md

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' \
		|| { echo 'jcoref needs Python 3.11 or later: make PYTHON=python3.11 $(MAKECMDGOALS)'; exit 1; }
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/.installed
