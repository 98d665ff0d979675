BIN := node_modules/.bin
INSTALLED := node_modules/.package-lock.json
BUILT := dist/types/bin/index.d.ts
RUNTIMES := fixtures/runtimes/node_modules/.built
PEERS := bench/peers/node_modules/.package-lock.json
SOURCE_FOLDERS := $(wildcard bin src gates probes)
SOURCES := $(shell find $(SOURCE_FOLDERS) -type d -o -name '*.ts' ! -name '*.test.ts') rolldown.config.ts

.PHONY: check test chromium build lint format bench bench-commands agreement soak runtimes conformance bench-covergate bench-go bench-ratchets docs
.PHONY: bench-probes bench-census bench-contrast agreement-contrast

# Pawl's gates, on Pawl.
check: $(BUILT) chromium
	node dist/pawl.cjs check --frozen $(PAWL_FLAGS)

test: $(BUILT) chromium
	$(BIN)/vitest run

# Installs a Chromium if there is none.
chromium: $(INSTALLED)
	@$(BIN)/jiti test/install-chromium.ts

build: $(BUILT)

lint: $(INSTALLED)
	$(BIN)/oxlint --deny-warnings
	$(BIN)/oxfmt --check
	$(BIN)/tsc
	$(BIN)/tsc -p fixtures/workbench

format: $(INSTALLED)
	$(BIN)/oxfmt

# Writes docs/config.md from the schemas.
docs: $(BUILT)
	$(BIN)/vitest run test/docs.test.ts --update

# The probe's whole matrix, ROUNDS times at rest and ROUNDS times under load, with the same bytes each time.
ROUNDS := 10
soak: $(BUILT)
	$(BIN)/jiti probes/runtime-resume/soak.ts $(ROUNDS)

# The shipped adapters, on the real runtimes. VITEST_FLAGS=--update rewrites the table in the docs.
runtimes: $(BUILT) $(RUNTIMES)
	$(BIN)/vitest run --mode runtimes $(VITEST_FLAGS)

# These take REPO=path, a git checkout to measure on.
bench: $(BUILT) $(PEERS)
	$(BIN)/jiti bench/repolint.ts "$(REPO)"

bench-commands: $(BUILT)
	$(BIN)/jiti bench/commands.ts "$(REPO)" "$(ONLY)"

agreement: $(BUILT) $(PEERS)
	$(BIN)/jiti bench/agreement.ts "$(REPO)"

bench-go: $(BUILT)
	$(BIN)/jiti bench/go.ts "$(REPO)"

bench-ratchets: $(BUILT) $(PEERS)
	$(BIN)/jiti bench/ratchets.ts

# PAGES=path, a folder with the five real pages that docs/contrast-sweep.md names.
bench-contrast: $(BUILT) chromium
	$(BIN)/jiti bench/contrast-sweep.ts "$(PAGES)"

agreement-contrast: $(BUILT) chromium
	$(BIN)/jiti bench/contrast-agreement.ts "$(PAGES)"

bench-census: $(BUILT)
	$(BIN)/jiti bench/ui-census.ts "$(REPO)"

bench-probes: $(BUILT)
	$(BIN)/jiti bench/kernel.ts
	$(BIN)/jiti bench/probes.ts

bench-covergate: $(BUILT) $(PEERS)
	$(BIN)/jiti bench/covergate.ts

# DATA=path, a folder of outside data to check the product against.
conformance: $(BUILT) chromium
	$(BIN)/jiti test/conformance/contrast.ts "$(DATA)"
	$(BIN)/jiti test/conformance/coverage.ts "$(DATA)"

$(INSTALLED): package.json package-lock.json
	npm ci --ignore-scripts
	touch $@

$(BUILT): $(INSTALLED) $(SOURCES)
	npm run --silent prepare
	touch $@

# Only better-sqlite3 may run a script. It is compiled, so that nothing comes from outside the registry, and quickly.
$(RUNTIMES): fixtures/runtimes/package.json
	cd fixtures/runtimes && npm install --ignore-scripts --no-audit --no-fund
	cd fixtures/runtimes/node_modules/better-sqlite3 && CFLAGS=-O0 CXXFLAGS=-O0 npm run build-release
	touch $@

$(PEERS): bench/peers/package.json
	cd bench/peers && npm install
	touch $@
