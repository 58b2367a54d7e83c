PYTHON ?= python3
BIN := .venv/bin
# For targets that load the settings, which would otherwise set up your real home.
SCRATCH_HOME := $(CURDIR)/.venv/home

.PHONY: setup run demo test lint format pin

setup: .venv/.installed

.venv/.installed: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else "Radar needs Python 3.11 or newer: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements.txt uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --requirements requirements.txt --editable .
	$(BIN)/python -m compileall -q radar_site sources sandbox stories digests
	-RADAR_HOME=$(SCRATCH_HOME) $(BIN)/python manage.py shell -v 0 -c 'from stories.triage import embedding; embedding.prepare()'
	touch $@

run: setup
	@exec $(BIN)/radar serve

demo: setup
	@exec $(BIN)/radar demo

test: setup
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

lint: export RADAR_HOME = $(SCRATCH_HOME)
lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

format: setup
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

pin:
	$(BIN)/uv pip compile --quiet pyproject.toml --group dev --universal --python-version 3.11 --no-header --no-annotate --output-file requirements.txt
