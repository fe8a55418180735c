PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
RECIPE ?= accurate
PRESET ?= full
INPUT ?= tasks/sample.txt
OUTPUT ?= out/sample
DEVICE := $(if $(filter 1,$(GPU)),cuda,auto)
# The version that the tests run on. For a CPU-only build, install it into $(VENV) yourself first.
TORCH := torch==2.13.0

# Most of torch and transformers is never imported, so they are compiled on use, and that is kept.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint train-export bench gpu

run: $(VENV)/.base $(if $(filter 1,$(GPU)),gpu)
	$(BIN)/conjsplit run $(INPUT) --output $(OUTPUT) --device $(DEVICE)
	@$(BIN)/conjsplit export $(OUTPUT) --to lines | head -n 30

test: $(VENV)/.dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

train-export: $(VENV)/.train
	$(BIN)/luigi --module tasks TrainExport --recipe $(RECIPE) --preset $(PRESET) --data-dir "$(DATA_DIR)"

bench: $(VENV)/.dev
	@test -n "$(DATA_DIR)" || { echo "Give DATA_DIR; see docs/benchmarks.md."; exit 1; }
	$(BIN)/python -m benchmarks.peers "$(DATA_DIR)" \
		$(if $(filter 1,$(GPU)),--device cuda --chart docs/peers-cuda.svg,--chart docs/peers.svg)

# The two runtimes overwrite each other's files, so both must go before either is installed.
gpu: $(VENV)/.base
	@if $(BIN)/pip show --quiet onnxruntime 2>/dev/null; then \
		$(BIN)/pip uninstall --yes onnxruntime onnxruntime-gpu; \
	fi
	$(BIN)/pip install --quiet 'onnxruntime-gpu[cuda,cudnn]>=1.32,<2'

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: setup.py | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/.train $(VENV)/.dev: $(VENV)/.%: setup.py | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile $(TORCH) --editable '.[$*]'
	@touch $@ $(VENV)/.base $(VENV)/.train
