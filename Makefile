SHELL := bash
.SHELLFLAGS := -euo pipefail -c

GOLANGCI_LINT_VERSION := 2.12.2
GOLANGCI_LINT_DIR := $(CURDIR)/bin/golangci-lint-$(GOLANGCI_LINT_VERSION)
GOLANGCI_LINT ?= $(GOLANGCI_LINT_DIR)/bin/golangci-lint
CONDA := $(firstword $(shell command -v micromamba mamba conda))

CONTROLLER_GEN := go tool controller-gen
CRD := config/crd/cluster.ytsaurus.tech_ytsaurus.yaml
GENERATED := api/v1/zz_generated.deepcopy.go config

.PHONY: build demo unit test vet lint generate check-generated help

build: ## Build bin/sauropod
	go build -o bin/sauropod ./cmd/sauropod

demo: ## Deploy and update a simulated cluster on this machine
	go run ./cmd/sauropod demo

unit: ## Run the tests that need no control plane
	go test -short ./...

test: ## Run all tests
	go test -timeout 45m ./...

vet: ## Run go vet
	go vet ./...

lint: $(GOLANGCI_LINT) ## Run the linters
	$(GOLANGCI_LINT) run ./...

generate: ## Write the deep copy methods, the CRD and the RBAC role
	$(CONTROLLER_GEN) object paths=./api/...
	$(CONTROLLER_GEN) crd paths=./api/... output:crd:stdout | go run ./hack/crdgen $(CRD) config/schema.json
	$(CONTROLLER_GEN) rbac:roleName=sauropod paths=./internal/... output:rbac:dir=config/rbac

check-generated: ## Fail if `make generate` changes a file
	@sums() { find $(GENERATED) -type f -exec cksum {} + | sort -k3; }; \
	before=$$(sums); \
	$(MAKE) --no-print-directory generate; \
	diff <(echo "$$before") <(sums) || { echo "Generated files were out of date and have been rewritten: commit them." >&2; exit 1; }

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "%-16s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

$(GOLANGCI_LINT_DIR)/bin/golangci-lint:
ifdef CONDA
	$(CONDA) create --yes --quiet --prefix $(GOLANGCI_LINT_DIR) --override-channels --channel conda-forge golangci-lint=$(GOLANGCI_LINT_VERSION)
else
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT_VERSION)
endif
