# `make demo`, `make quick` and `make test` set up all that they need, in .venv and target.

PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
NATIVE := python/mmcore/_core.abi3.so
SOURCES := .cargo/config.toml Cargo.toml Cargo.lock $(shell find rust -name Cargo.toml -o -path '*/src/*' -name '*.rs')
export PYO3_PYTHON := $(BIN)/python
# Cargo would look in it for a server of jobs that it cannot reach.
unexport MAKEFLAGS

PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder

.PHONY: demo quick test checks lint lint-rust lint-python test-rust bench wheel vsix

demo: $(NATIVE)
	$(BIN)/mmcore demo

# For the edit loop: a build without link-time optimisation, and the checks that take least time.
quick: .venv/quick
	$(BIN)/ruff check .
	$(BIN)/mypy --platform linux
	$(PYTEST) -m "not slow"

# The linters and the linker mostly use one core each, so the checks run side by side.
test:
	$(MAKE) --jobs 3 checks
	$(PYTEST)

checks: lint test-rust

lint: lint-python lint-rust

# Installing the tools builds the extension too, so the two must not run side by side.
lint-python: .venv/dev
	$(MAKE) $(NATIVE)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --platform linux
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin --config-file .ci/mypy-other-systems.ini
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32 --config-file .ci/mypy-other-systems.ini
	$(BIN)/python -m mypy.stubtest mmcore._core --mypy-config-file .ci/mypy-other-systems.ini

lint-rust: | $(BIN)/pip
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo clippy --locked -p mmcore --all-targets --features loom -- -D warnings

test-rust:
	cargo test --locked
	cargo test --locked -p mmcore --features loom --test loom

bench: .venv/dev $(NATIVE)
	export SET_MM="$${SET_MM:-$$($(BIN)/mmcore fetch)}" \
	&& cargo bench --locked -p mmcore-benches \
	&& $(BIN)/python benches/speed.py "$$SET_MM" target

wheel: .venv/dev
	$(BIN)/maturin build --release --locked --out dist

vsix:
	$(PYTHON) editors/vscode/build.py

$(BIN)/pip:
	$(PYTHON) -m venv .venv

# A quick build leaves its mark, so that every other target replaces it.
$(NATIVE): $(SOURCES) pyproject.toml $(wildcard .venv/quick) | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	rm -f .venv/quick
	touch $@

.venv/quick: $(SOURCES) | .venv/dev
	VIRTUAL_ENV=$(CURDIR)/.venv $(BIN)/maturin develop --locked --skip-install --profile quick
	touch $@

# This builds the extension module too, so it need not be installed a second time.
.venv/dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $(NATIVE) $@
