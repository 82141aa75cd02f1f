# Every target sets up what it needs, without root. docs/install.md describes CUDA=, LIBTORCH= and the cache.
SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.PHONY: run build test lint oracle soak bench gpu-check install dist env
PREFIX ?= $(HOME)/.local
export CUDA LIBTORCH DATA PREFIX

NATIVE = exports=$$(engine/native/setup/env); eval "$$exports";
PYTHON = ANUVAD_PYTHON=$$(bench/python-env); export ANUVAD_PYTHON;
GO_TEST = ANUVAD_BIN="$$PWD/bin" RAPID_SEED=$${RAPID_SEED:-1} go test

build:
	@$(NATIVE) echo "Building bin/ (the first time takes a few minutes)" >&2; \
	  go build -o bin/anuvad-engine ./cmd/anuvad-engine; \
	  CGO_ENABLED=0 go build -o bin/anuvad ./cmd/anuvad
	@engine/native/setup/fonts bin/fonts

run: build
	@if [[ -n $$DATA ]]; then bin/anuvad train vg-paper --data "$${DATA/#\~/$$HOME}" --watch; else bin/anuvad demo; fi

# Without -count, Go would reuse the results of tests that run bin/. The second line checks what a CPU without AVX-512 runs.
test: build
	@$(NATIVE) $(GO_TEST) -count 1 ./...
	@$(NATIVE) GODEBUG=cpu.avx512bw=off $(GO_TEST) -count 1 ./engine/tensor ./models/transformer ./models/resnet

lint:
	@$(NATIVE) .ci/lint

oracle: build
	@$(NATIVE) $(PYTHON) $(GO_TEST) -count 1 -tags oracle -run Oracle -timeout 1h ./...

soak: build
	@$(NATIVE) $(GO_TEST) -count 1 -tags soak -run Soak -timeout 1h -p 1 ./...

# ONLY=Training runs the targets whose names match.
bench: build
	@$(NATIVE) $(PYTHON) $(GO_TEST) -count 1 -tags bench -run 'Target.*$(ONLY)' -timeout 2h -p 1 -v ./bench/...

gpu-check:
	@bench/gpu/bundle

install: build
	@$(NATIVE) engine/native/setup/install "$$PREFIX"
	@bin=$$(realpath -m -- "$${PREFIX/#\~/$$HOME}/bin"); echo "Installed $$bin/anuvad"; \
	  [[ $$(command -v anuvad) -ef $$bin/anuvad ]] || echo "To use it, put $$bin first on PATH."

dist: build
	@$(NATIVE) engine/native/setup/dist

# eval "$(make -s env)" lets plain go commands and editors build the engine.
env:
	@engine/native/setup/env
