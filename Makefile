PYTHON ?= python3
# The oldest and the newest that are supported.
PYTHONS ?= python3.11 python3.14
HOST ?= 127.0.0.1
PORT ?= 8000

BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
# A test file keeps one browser for all its tests, so each file stays in one process. Many tests
# wait on a lease or a restart, so even two cores are best used by three processes.
PYTEST := $(BIN)/pytest -q -n 3 --dist loadfile --no-loadscope-reorder

.PHONY: run test lint soak bench tools programs node-servers

run: .venv/installed
	@exec $(BIN)/poker serve --host $(HOST) --port $(PORT)

# The tests start hundreds of processes, and where PYTHONDONTWRITEBYTECODE is set each would compile.
test: tools
	$(BIN)/python -m compileall -q src
	$(PYTEST)

lint: tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports
	npx --no-install tsc -p .
	node scripts/check_browsers.mjs

# The long checks at full size, or only those in PARTS.
soak: tools node-servers .venv/installed-measure
	$(BIN)/python -m compileall -q src
	$(BIN)/python scripts/soak.py --pythons '$(PYTHONS)' $(PARTS)

# Each exits 1 if it misses a target, and the others still run.
bench: tools node-servers
	@missed=0; for each in load calls page waits; do $(BIN)/python -m bench.$$each || missed=1; done; \
		exit $$missed

tools: .venv/installed-dev programs

node-servers: bench/node_modules/.package-lock.json

programs:
	@scripts/install-test-tools

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Python 3.11 or later is needed. Name it, as in: make PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv, which takes a minute the first time."
	@$(PIP) -e .
	@touch $@

.venv/installed-%: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) -e '.[$*]'
	@touch $@ .venv/installed

bench/node_modules/.package-lock.json: bench/package-lock.json
	cd bench && npm ci --no-audit --no-fund
