PYTHON ?= python3
BIN := .venv/bin
DATA ?= ../shared/data
# What Qt needs on Debian and Ubuntu, beyond what its wheel brings.
QT_LIBRARIES := libegl1 libgl1 libfontconfig1 libdbus-1-3 libxkbcommon0 libxkbcommon-x11-0 \
	libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-render-util0 libxcb-shape0

.PHONY: run test check setup system translations subjects benchmark weights

run: setup
	$(BIN)/fusen

test: setup
	$(BIN)/pytest

check: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Compiled as an installed package would be, since Python may be set not to do it on the fly.
setup: system .venv/.installed
	@$(BIN)/python -m compileall -q core gui resources

system:
	@command -v apt-get >/dev/null || exit 0; \
	missing=""; \
	for package in $(QT_LIBRARIES); do \
		dpkg -s $$package >/dev/null 2>&1 || missing="$$missing $$package"; \
	done; \
	PATH="$$PATH:/sbin" ldconfig -p | grep -q libglib-2.0 || missing="$$missing libglib2.0-0"; \
	$(PYTHON) -c 'import ensurepip' 2>/dev/null || missing="$$missing python3-venv"; \
	[ -n "$$(fc-list :lang=ja 2>/dev/null)" ] || missing="$$missing fontconfig fonts-noto-cjk"; \
	[ -n "$$missing" ] || exit 0; \
	echo "Installing$$missing"; \
	[ "$$(id -u)" = 0 ] || sudo=sudo; \
	$$sudo apt-get update -qq && \
	$$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $$missing

.venv/.installed: pyproject.toml | system
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

translations: setup
	$(BIN)/pyside6-lrelease resources/translations/ja.po -qm resources/translations/ja.qm

subjects: setup
	$(BIN)/python -m tests.benchmarks.subject_vectors

benchmark: setup
	$(BIN)/pip install --quiet --editable '.[benchmark]'
	$(PYTHON) -m venv build/label-studio
	build/label-studio/bin/pip install --quiet 'label-studio==1.23.*'
	$(BIN)/python -m tests.benchmarks $(DATA)

weights: weights-entities weights-charner weights-commas weights-quality weights-english \
	weights-japanese weights-maxent

weights-entities: TRAINING := --epochs 4
weights-commas: TRAINING := --epochs 3
weights-%: setup
	[ -f build/data/$*-dev.jsonl ] || $(BIN)/python -m tests.benchmarks.training_data $(DATA) build/data $*
	$(BIN)/fusen train $* build/data/$*-train.jsonl --dev build/data/$*-dev.jsonl \
		--work build/work/$* --out resources/weights/$* --fresh $(TRAINING)
	rm resources/weights/$*/training.json

weights-charner: setup
	[ -f build/data/entities-dev.jsonl ] || $(BIN)/python -m tests.benchmarks.training_data $(DATA) build/data entities
	$(BIN)/fusen train entities build/data/entities-train.jsonl --dev build/data/entities-dev.jsonl \
		--model charner --work build/work/charner --out resources/weights/charner --fresh --epochs 5
	rm resources/weights/charner/training.json

weights-english: setup
	$(BIN)/python -m tests.benchmarks.english_grammar $(DATA)

weights-japanese: setup
	$(BIN)/python -m tests.benchmarks.japanese_grammar $(DATA)

# After weights-english and weights-japanese, whose parsers supply its features.
weights-maxent: setup
	$(BIN)/python -m tests.benchmarks.maxent_data $(DATA) build/data
	$(BIN)/fusen train commas build/data/maxent-train.jsonl --dev build/data/maxent-dev.jsonl \
		--model maxent --fresh --out resources/weights/maxent
	rm -f resources/weights/maxent/training.json
