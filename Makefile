# `make demo` and `make test` set up all that they need, in .venv and target.

PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
NATIVE := python/mmcore/_core.abi3.so
SOURCES := .cargo/config.toml Cargo.toml Cargo.lock $(shell find rust -name Cargo.toml -o -path '*/src/*' -name '*.rs')
export PYO3_PYTHON := $(BIN)/python

.PHONY: demo test lint bench wheel vsix

demo: $(NATIVE)
	$(BIN)/mmcore demo

test: lint
	cargo test --locked
	cargo test --locked -p mmcore --features loom --test loom
	$(BIN)/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder

lint: .venv/dev $(NATIVE)
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo clippy --locked -p mmcore --all-targets --features loom -- -D warnings
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --platform linux
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin --config-file .ci/mypy-other-systems.ini
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32 --config-file .ci/mypy-other-systems.ini
	$(BIN)/python -m mypy.stubtest mmcore._core

bench: .venv/dev $(NATIVE)
	export SET_MM="$${SET_MM:-$$($(BIN)/mmcore fetch)}" \
	&& cargo bench --locked -p mmcore-benches \
	&& $(BIN)/python benches/speed.py "$$SET_MM" "$${BLINDED_MM:-$$SET_MM}" target

wheel: .venv/dev
	$(BIN)/maturin build --release --locked --out dist

vsix:
	$(PYTHON) editors/vscode/build.py

$(BIN)/pip:
	$(PYTHON) -m venv .venv

$(NATIVE): $(SOURCES) pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

# This builds the extension module too, so it need not be installed a second time.
.venv/dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $(NATIVE) $@
