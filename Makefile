# `make run` starts the kiosk and `make test` tests it. Both install what is missing, and say what.
# Everything is built in the release profile, so that Whisper and the other dependencies are built once.

UNDERSTUDY := $(or $(CARGO_TARGET_DIR),target)/release/understudy

.PHONY: run demo test lint build models test-tools

# Flags go in ARGS: make run ARGS="--scenario counter"
run: models
	@$(UNDERSTUDY) run $(ARGS)

demo: models
	@$(UNDERSTUDY) demo $(ARGS)

test: test-tools models
	cargo test --release --locked --no-fail-fast

lint: test-tools
	cargo fmt --check
	cargo clippy --release --locked --all-targets -- --deny warnings
	npm run --silent check

build:
	@scripts/install-missing build
	cargo build --release --locked

models: build
	@$(UNDERSTUDY) models fetch

test-tools:
	@scripts/install-missing build test
	@$(MAKE) --no-print-directory --silent node_modules/.package-lock.json

node_modules/.package-lock.json: package-lock.json
	@echo "Installing the page's checkers and browser driver with npm" >&2
	npm ci
