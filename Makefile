PYTHON ?= python3
REPO ?= .
export REPO

VENV ?= .venv
BIN := $(VENV)/bin
PIP := -m pip install --quiet --disable-pip-version-check
PEER := .bench/graphifyy
# graphify as users install it, with no development tools beside it.
PLAIN := .bench/graphify
WINE_HOME := $(CURDIR)/.wine
# Under Wine, Python cannot start with a file as its output, so it gets a pipe.
# The overrides keep Wine from offering to download its .NET and its browser.
WINE := bash -o pipefail -c '"$$@" </dev/null 2>&1 | cat' - \
	env WINEPREFIX='$(WINE_HOME)/prefix' WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' wine
WINE_PYTHON := $(WINE) '$(WINE_HOME)/python/python.exe'

.PHONY: run test pytest wheel test-wheel long fuzz wine bench clean

# What a newcomer does first: builds the graph of REPO, installs its hooks, and says what to try.
run: $(VENV)/installed
	@$(BIN)/graphify init --root "$$REPO"
	@echo 'To have the command in this shell: . $(BIN)/activate'

test: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n auto

# Some of the tests, and no other check. TESTS takes pytest's arguments.
pytest: $(VENV)/installed-dev
	$(BIN)/pytest -q -n auto $(TESTS)

# A wheel in dist/ for this Python, with the hot modules compiled. It needs a C compiler.
wheel: | $(BIN)/python
	rm -f dist/*.whl
	HATCH_BUILD_HOOKS_ENABLE=true $(BIN)/python -m pip wheel --quiet --disable-pip-version-check \
		--no-deps --wheel-dir dist .
	@ls dist/*.whl

# Compares that wheel with the plain code. TESTS takes pytest's arguments.
test-wheel: $(VENV)/installed-dev
	$(BIN)/pytest -q -n auto --wheel="$$(ls dist/*.whl)" -k 'same_bytes or compiled' tests/wheel tests/cli/test_install.py $(TESTS)

long: $(VENV)/installed-dev
	$(BIN)/pytest -q -n auto --long

# About an hour. FUZZ chooses targets and their time, such as FUZZ='extract:razor --seconds 60'.
fuzz: $(VENV)/installed-dev
	$(BIN)/python $(PIP) --editable '.[fuzz]'
	rm -rf .fuzz/findings
	-$(BIN)/python -m tests.fuzz guided $(FUZZ)
	-$(BIN)/python -m tests.fuzz pump $(FUZZ)
	$(BIN)/python -m tests.fuzz expressions

# The tests on Windows Python. It needs wine and micromamba. TESTS takes pytest's arguments.
wine: .wine/installed
	@$(WINE_PYTHON) -m pytest -q $(TESTS)

# REPO is a git repository. PEERS adds other tools, such as PEERS='--optave path/to/codegraph'.
bench: $(VENV)/installed-dev $(PEER)/installed
	$(PYTHON) -m venv $(PLAIN) && $(PLAIN)/bin/python $(PIP) .
	$(BIN)/python -m tests.bench.peers "$$REPO" --graphify $(PLAIN)/bin/graphify \
		--graphifyy $(PEER)/bin/graphify $(PEERS)
	$(BIN)/python -m tests.bench.hook_overhead "$$REPO"
	$(BIN)/python -m tests.bench.watcher "$$REPO"
	$(BIN)/python -m tests.bench.queries "$$REPO"
	$(BIN)/python -m tests.bench.revisions "$$REPO"
	$(BIN)/python -m tests.bench.growth

clean:
	rm -rf .venv .newest .fuzz .bench .wine dist

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=...")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python $(PIP) --editable '.[mcp,outlines]'
	@touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python $(PIP) --editable '.[dev,bench]'
	@touch $@ $(VENV)/installed

# Python 3.12 calls functions that Wine 8 lacks.
.wine/python/python.exe:
	@command -v wine >/dev/null && command -v micromamba >/dev/null || { echo 'Install wine and micromamba first.'; exit 1; }
	micromamba create --quiet --yes --prefix '$(WINE_HOME)/python' --platform win-64 --channel conda-forge python=3.11

# Pip runs under Wine too, so that it takes the dependencies that only Windows has.
.wine/installed: pyproject.toml | .wine/python/python.exe
	@$(WINE) winecfg -v win10
	@$(WINE_PYTHON) -m ensurepip
	@$(WINE_PYTHON) $(PIP) --no-compile --no-warn-script-location --editable '.[dev]'
	@touch $@

# It has our command and import name, so it needs an environment of its own.
$(PEER)/installed:
	$(PYTHON) -m venv $(PEER)
	$(PEER)/bin/python $(PIP) graphifyy==0.9.113
	@touch $@
