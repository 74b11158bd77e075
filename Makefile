PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test lint proto bench campaign install dev

demo: install
	$(BIN)/cutcard demo --rounds 5

test: dev
	$(BIN)/pytest --numprocesses 4 --dist worksteal -ra

lint: dev node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint
	$(BIN)/buf lint proto
	for image in tests/releases/*/protos.binpb; do $(BIN)/buf breaking proto --against $$image || exit; done
	$(BIN)/python proto/generate.py --check
	$(BIN)/python proto/reference.py --check

proto: dev
	$(BIN)/python proto/generate.py
	$(BIN)/python proto/reference.py

bench: dev
	$(BIN)/cutcard bench

campaign: install
	$(BIN)/cutcard campaign

install: .venv/.runtime

dev: .venv/.dev

node_modules: package-lock.json
	npm ci --silent --no-audit --no-fund
	@touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "cutcard needs Python 3.11 or later: set PYTHON")'
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/.runtime
