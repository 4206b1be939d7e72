# `make check` and `make test` install what they need; see scripts/need.

BUNDLE := artifacts/bundle
# Extra flags for `checkrelay check`, such as --no-cache.
CHECKFLAGS ?=
# The programs whose absence fails a test instead of skipping it.
CHECKRELAY_REQUIRE ?= z3$(if $(linux),$(comma)bwrap)

comma := ,
linux := $(filter Linux,$(shell uname -s))

.PHONY: check test install

check:
	@scripts/need z3
	go build -buildvcs=auto -o .tools/ ./cmd/checkrelay
	rm -rf $(BUNDLE)
	.tools/checkrelay check ./... --timeout 1m --budget 5m --output $(BUNDLE) $(CHECKFLAGS)

test:
	@scripts/need z3 $(if $(linux),bwrap=bubblewrap)
	CHECKRELAY_REQUIRE=$(CHECKRELAY_REQUIRE) go test -timeout 20m ./...

install:
	go install -buildvcs=auto ./cmd/checkrelay ./cmd/toolgate
