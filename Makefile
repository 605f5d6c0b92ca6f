VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --quiet --only-binary :all: --constraint constraints.txt --editable

.PHONY: demo test lint pytest test-large always

demo: $(VENV)/.base
	$(BIN)/polyseme define bat python mole

test:
	@$(MAKE) --no-print-directory --jobs=2 lint pytest

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

# Work stealing keeps neighbouring tests on one worker, so few fixtures are made twice.
pytest: $(VENV)/.dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses=2 --dist=worksteal

test-large: $(VENV)/.dev
	$(BIN)/pytest -m large

# An environment that is broken, or of another Python, is made again.
$(VENV)/pyvenv.cfg: always
	@$(BIN)/python -m pip --version 2>/dev/null | grep -qF '(python $(VERSION))' && exit; \
	$(PYTHON) --version 2>/dev/null | grep -qF ' $(VERSION).' || { \
	    echo "$(PYTHON) is missing or is not Python $(VERSION); get it from python.org, or with: uv python install $(VERSION)" >&2; exit 1; }; \
	$(PYTHON) -m venv $(if $(wildcard $@),--clear) $(VENV)

$(VENV)/.base: pyproject.toml constraints.txt $(VENV)/pyvenv.cfg
	$(INSTALL) .
	touch $@

$(VENV)/.dev: pyproject.toml constraints.txt $(VENV)/pyvenv.cfg
	$(INSTALL) ".[dev]"
	touch $@
