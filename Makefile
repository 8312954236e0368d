PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))'

.PHONY: install run test quick check check-js benchmark

install: $(VENV)/.app

run: $(VENV)/.app
	$(BIN)/streamlit run app.py

test: $(VENV)/.dev
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

quick: $(VENV)/.dev
	$(BIN)/pytest -n auto --maxprocesses 4 -q -m 'not slow'

check: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check-js: node_modules/.installed
	npm run --silent check

benchmark: $(VENV)/.dev
	$(BIN)/python -m benchmarks

# An environment that was made with too old a Python is replaced.
$(VENV)/.python:
	@$(BIN)/python $(NEW_ENOUGH) 2>/dev/null || $(PYTHON) $(NEW_ENOUGH) || { \
		echo "gemviz needs Python 3.11 or later, but $(PYTHON) gives: $$($(PYTHON) -V 2>&1)." \
			"Name a newer one, as in: make run PYTHON=python3.12" >&2; exit 1; }
	@[ ! -f $(VENV)/pyvenv.cfg ] || $(BIN)/python $(NEW_ENOUGH) || $(PYTHON) -m venv --clear $(VENV)
	[ -x $(BIN)/pip ] || $(PYTHON) -m venv $(VENV)
	touch $@

$(VENV)/.app: requirements.txt | $(VENV)/.python
	$(BIN)/pip install -r requirements.txt
	touch $@

$(VENV)/.dev: requirements.txt pyproject.toml | $(VENV)/.python
	$(BIN)/pip install -e '.[dev]'
	touch $@ $(VENV)/.app

node_modules/.installed: package.json
	npm install --no-package-lock --no-audit --no-fund
	touch $@
