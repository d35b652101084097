PYTHON ?= python3
BIN := .venv/bin
BENCHMARKS := fits browser upload exports classroom

.PHONY: run test lint bench pictures

run: .venv/running
	$(BIN)/streamlit run app.py $(FLAGS)

test: .venv/developing $(if $(shell command -v npm),node_modules)
	$(BIN)/pytest -n 2 --dist loadfile $(FLAGS)

lint: .venv/developing node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	npx eslint
	npx tsc

bench: .venv/developing
	for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name || exit 1; done

pictures: .venv/developing
	$(BIN)/python -m docs.pictures.make

.venv/running: requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Separatrix needs Python 3.11 or newer. Name one: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/developing: .venv/running pyproject.toml
	$(BIN)/python -m pip install --quiet 'pip>=25.1'
	$(BIN)/python -m pip install --quiet --group dev
	touch $@

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@
