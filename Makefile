# `make run` starts the kiosk and `make test` tests it. Both install what is missing, and say what.
# Everything is built in the release profile, so that Whisper and the other dependencies are built once.

BUILT := $(abspath $(or $(CARGO_TARGET_DIR),target))
UNDERSTUDY := $(BUILT)/release/understudy
PEERS := $(BUILT)/peers
PYTHON_SOURCE := $(wildcard examples/*.py scripts/*.py)
PYTHON_FILES := $(PYTHON_SOURCE) ros2 tests
SLOW_LIVE_TESTS := cargo test --release --locked --test live -- --ignored --nocapture
RUFF_FLAGS := --quiet --no-cache --config examples/ruff.toml

ARCHITECTURES := amd64 arm64

.PHONY: run dining-room demo test lint build models package refit schemas test-tools test-build test-recording test-tills
.PHONY: test-books test-paid-orders test-square test-answers test-arm bench-peers
.PHONY: test-vda5050 test-ros2 test-dashboards test-fleet boot-test

# Flags go in ARGS: make run ARGS="--scenario counter"
run: models
	@$(UNDERSTUDY) run $(ARGS)

dining-room: models
	@$(UNDERSTUDY) run --device dining-room $(ARGS)

demo: models
	@$(UNDERSTUDY) demo $(ARGS)

# The tests' own build of the program fetches the models, so that nothing is built twice.
test-build: test-tools
	cargo test --release --locked --no-run
	@$(UNDERSTUDY) models fetch

# Live tests spend much of their time waiting, so one more runs at a time than there are cores.
test: test-build
	RUST_TEST_THREADS=$$(($$(nproc) + 1)) cargo test --release --locked --no-fail-fast

# 10,000 random days of trade against a plain model.
test-books:
	BOOKS_DAYS=10000 cargo test --release --locked --lib every_view_of_the_money -- --nocapture

# 200 paid and printed orders under kills. PAID_SEED picks others.
test-paid-orders: test-build
	PAID_ORDERS=200 cargo test --release --locked --test live paid_orders -- --nocapture

# Each request to the mock of Square, and each answer, against Square's OpenAPI file: make test-square SQUARE_API=file
test-square: test-build
	@log=$$(mktemp) && trap 'rm -f $$log' EXIT \
	  && SQUARE_LOG=$$log cargo test --release --locked --test live paying \
	  && .venv/bin/python scripts/validate_square.py $(or $(SQUARE_API),../shared/data/tills/square-api.json) < $$log

# A real order through ALSA alone: make test-recording RECORDING=order.wav MENU=menu.csv ITEM=latte
test-recording: test-build
	cargo test --release --locked --test live a_real_recording -- --ignored

# Two real exports, clover-export.xlsx and square-export.csv, against their own prices: make test-tills TILLS=folder
test-tills:
	TILLS=$(or $(TILLS),../shared/data/tills) cargo test --release --locked --test chat real_exports -- --ignored --nocapture

# Seven sheets of answers, each asked in other words.
test-answers: test-build
	cargo test --release --locked --test chat every_sheet -- --ignored --nocapture

# Each version's messages against the standard's schemas, in vda5050-2.0.0, vda5050-2.1.0 and vda5050: make test-vda5050 VDA5050=folder
test-vda5050: test-build
	VDA5050=$(abspath $(or $(VDA5050),../shared/data)) $(SLOW_LIVE_TESTS) vehicles::

test-ros2: test-build
	tests/peers/install ros2 $(BUILT)/ros2
	ROS2=$(BUILT)/ros2 $(SLOW_LIVE_TESTS) ros2::

# Home Assistant and promtool.
test-dashboards: test-build
	tests/peers/install dashboards $(BUILT)/dashboards
	DASHBOARDS=$(BUILT)/dashboards $(SLOW_LIVE_TESTS) dashboards::

# 1,000 kiosks and 50 robots on one Mosquitto, with the console in Chromium.
test-fleet: test-build
	$(SLOW_LIVE_TESTS) --test-threads 1 fleet:: console_alone::

# The amd64 package in a Debian under QEMU: set up afresh, and upgraded from the first release. It leaves screenshots.
boot-test: test-build
	tests/boot/prepare $(BUILT)/boot
	scripts/package $(UNDERSTUDY) amd64
	python3 -B tests/boot/run.py $(UNDERSTUDY) $(BUILT)/package/understudy_$$($(UNDERSTUDY) --version | cut -d ' ' -f 2)_amd64.deb $(BUILT)/boot $(ARGS)

# The arm64 package hears an order as a Pi 4's processor and as a Pi 5's, under QEMU.
test-arm: models
	scripts/package $(UNDERSTUDY) arm64
	scripts/test-arm $(UNDERSTUDY)

# Times a folder of recordings beside other recognizers: make bench-peers RECORDINGS=folder ARGS="--menu menu.csv"
bench-peers: models
	python3 -m venv $(PEERS)
	$(PEERS)/bin/pip install --quiet --disable-pip-version-check --requirement scripts/peers-requirements.txt
	$(UNDERSTUDY) bench --only speed --threads 2 $(or $(RECORDINGS),$(error give RECORDINGS=folder)) $(ARGS) \
	  $(foreach peer,stock stock-flash moonshine,--peer '$(peer)=$(PEERS)/bin/python scripts/peers.py $(peer)')

# Clippy comes last and gives way, so that it holds up no tests that run beside it.
lint: test-tools
	cargo fmt --all --check
	npm run --silent check
	.venv/bin/ruff format --check $(RUFF_FLAGS) $(PYTHON_FILES)
	.venv/bin/ruff check $(RUFF_FLAGS) $(PYTHON_FILES)
	.venv/bin/mypy --config-file examples/mypy.ini $(PYTHON_SOURCE) ros2/understudy_ros/understudy_ros
	nice -n 19 cargo clippy --release --locked --all-targets -- --deny warnings

build:
	@scripts/install-missing build
	cargo build --release --locked

models: build
	@$(UNDERSTUDY) models fetch

# For just one: make package ARCHITECTURES=arm64
package: build
	@set -e; for each in $(ARCHITECTURES); do scripts/package $(UNDERSTUDY) $$each; done

# Prints the ranker's weights as they are, and as the bundled performances would have them.
refit: models
	@$(UNDERSTUDY) refit $(ARGS)

# The JSON Schemas and the pages' TypeScript types, from the Rust types.
schemas: build
	@rm -f schemas/*.schema.json
	@for topic in $$($(UNDERSTUDY) schema); do $(UNDERSTUDY) schema $$topic > schemas/$$topic.schema.json; done
	UNDERSTUDY_WRITE_TYPES=1 cargo test --release --locked --quiet --lib page_types

test-tools:
	@scripts/install-missing build test
	@$(MAKE) --no-print-directory --silent node_modules/.package-lock.json .venv/installed

node_modules/.package-lock.json: package-lock.json
	@echo "Installing the page's checkers and browser driver with npm" >&2
	npm ci

.venv/installed: examples/requirements.txt
	@echo "Installing the Python examples' libraries and checkers into .venv with pip" >&2
	python3 -m venv .venv
	.venv/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@
