# Each target installs the system packages that it lacks, and says which first. NO_INSTALL=1 forbids that.
# `make help` lists the targets.

PREFIX   ?= /usr/local
FUZZTIME ?= 10s
# Left empty, the programs keep the release that is written in their source.
VERSION   =
export VERSION PREFIX DESTDIR

.PHONY: wasm build web run test race lint release-check cross-vet tour fuzz determinism natlab browser browser-bench \
	bench latency soak relay-load transcripts screenshot clip install uninstall dist try-dist clean help

build: ## Write backtrack and backtrack-relay to bin/
	@tools/make/build.sh

web: ## Write the game's web page to dist/web, for a static host
	@tools/make/web.sh

run: build ## Play a match against a bot peer, over loopback UDP
	@tools/make/run.sh

test: ## Run the tests, and list any that were skipped
	@tools/make/test.sh

race: ## Run the tests of the concurrent packages under the race detector
	@tools/make/race.sh

lint: ## Run gofmt, go vet and golangci-lint, and check the page's JavaScript
	@tools/make/lint.sh

release-check: ## Run what .ci/run leaves out: the other platforms, the whole NAT lab, the browsers, the soak and the tour
	@$(MAKE) --no-print-directory -j1 cross-vet wasm determinism natlab browser soak tour ARGS=

# Vet compiles everything again for each system, but needs only the types, so nothing is optimised.
cross-vet: ## Run go vet for Windows and macOS
	CGO_ENABLED=0 GOOS=windows go vet -gcflags='all=-N -l -dwarf=false' ./...
	CGO_ENABLED=0 GOOS=darwin go vet -gcflags='all=-N -l -dwarf=false' ./...

tour: ## Make each break in docs/tour.md, and see its test fail
	go test -count=1 ./docs/examples -run Tour -break

fuzz: ## Run every fuzz target for FUZZTIME
	@tools/make/fuzz.sh '$(FUZZTIME)'

wasm: ## Play the library over a pipe, compiled for js/wasm, under Node
	@tools/make/need.sh node
	PATH="$$(go env GOROOT)/lib/wasm:$$PATH" GOOS=js GOARCH=wasm go test ./p2p ./p2p/rollback -run 'Pipe|Offline|Auto'

determinism: ## Compare every tick's hash across six platforms, or those in ARGS
	@tools/make/need.sh $(sort $(foreach platform,$(or $(ARGS),arm64 wasm windows),$(needs.$(platform))))
	tools/lab/determinism/run.sh $(ARGS)

needs.arm64   = qemu
needs.s390x   = qemu
needs.wasm    = node
needs.windows = wine mingw

natlab: ## Play through real Linux NATs: every scenario, or those in ARGS
	@tools/lab/natlab/run.sh $(ARGS)

browser: ## Play in Chromium against a native host; ARGS are for `go test`, such as -run Screens
	@tools/lab/browser/run.sh $(ARGS)

browser-bench: ## Measure the page's size, its time to the room, its play and its memory
	@tools/lab/browser/run.sh -run none -bench . -benchtime 1x -timeout 2h $(ARGS)

bench: ## Measure the netcode on each network profile
	go run ./tools/lab/bench $(ARGS)

latency: ## Measure key to screen on simulated monitors
	go test ./client/internal/match -run KeyToScreen -v -every-machine

soak: ## Play many matches through random faults
	go run ./tools/lab/soak $(ARGS)

relay-load: ## Load a relay on loopback
	go run ./tools/lab/relay-load $(ARGS)

transcripts: ## Record the wire's transcripts again, after a change that is meant
	go test ./p2p/internal/scenario -run Transcripts -retake

screenshot: build ## Retake the pictures in the docs
	@tools/make/need.sh xvfb imagemagick
	tools/screenshot.sh

clip: ## Make the README's animation again, from a recorded duel between two bots
	rm -f docs/duel.gif
	CGO_ENABLED=0 go run ./tools/backtrack clip client/testdata/v3-duel.btrec --from 1730 --to 2030 --out docs/duel.gif

install: ## Copy both programs, a desktop entry and shell completions to PREFIX
	@tools/make/install.sh install

uninstall: ## Remove them from there
	@tools/make/install.sh uninstall

dist: ## Write the release archives and their checksums to dist/
	@tools/dist/build.sh

try-dist: ## Play duels with each archive in dist/, a fresh clone and `go install`
	go test -tags dist -count=1 -timeout 30m -v ./tools/dist -run 'TestEachCopy/$(ARGS)'

clean: ## Remove all that the other targets wrote
	rm -rf bin dist .cache tools/internal/webpage/files

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-14s %s\n", $$1, $$2 }' Makefile
