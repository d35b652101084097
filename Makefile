PINNED := python$(shell cat .python-version)
PYTHON ?= $(if $(shell $(PINNED) --version 2>/dev/null),$(PINNED),python3)
BIN := .venv/bin
BENCHMARKS := fits browser upload exports classroom

.PHONY: run test webkit lint bench pictures

run: .venv/running
	$(BIN)/streamlit run app.py $(FLAGS)

test: .venv/developing $(if $(shell command -v npm),node_modules)
	$(BIN)/pytest -n 2 --dist loadfile $(FLAGS)

webkit: .venv/developing
	$(BIN)/python -m pip install --quiet --group webkit
	xvfb-run --auto-servernum --server-args="-screen 0 1400x900x24" $(BIN)/pytest tests/webkit/animations.py $(FLAGS)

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

.venv/running: requirements.txt .python-version
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14) and "Separatrix needs Python 3.14 or newer. Name one: make run PYTHON=/path/to/python3.14")'
	$(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/developing: .venv/running pyproject.toml
	$(BIN)/python -m pip install --quiet --group dev
	touch $@

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@
