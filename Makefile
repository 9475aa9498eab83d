# Each target installs what it needs. Without a uv on the PATH, one is put in .tools/.
UV := $(or $(shell command -v uv),.tools/bin/uv)
RUN := $(UV) run --frozen

.PHONY: demo install up test test-celery simulate lint bench requirements

demo: $(UV)
	$(RUN) --no-dev vedette demo $(ARGS)

install: $(UV)
	$(UV) sync --frozen --no-dev --inexact

up: $(UV)
	$(RUN) --no-dev --extra airflow vedette airflow $(ARGS)

test: $(UV)
	$(RUN) --all-extras pytest --numprocesses 2 --dist loadfile $(ARGS)

test-celery: $(UV)
	$(RUN) --all-extras pytest -m celery $(ARGS)

simulate: $(UV)
	SIMULATED_DAYS=60 $(RUN) --all-extras pytest tests/simulation --capture=no $(ARGS)

lint: $(UV)
	$(UV) lock --check
	$(RUN) --all-extras ruff check
	$(RUN) ruff format --check
	$(RUN) mypy
	$(RUN) lint-imports
	$(EXPORT) | diff -q - requirements.txt || { echo "Run: make requirements"; exit 1; }

bench: $(UV)
	$(RUN) --group bench python -m benchmarks $(ARGS)

EXPORT := $(UV) export --frozen --no-dev --no-emit-project --no-hashes --no-header --no-annotate

requirements: $(UV)
	$(EXPORT) > requirements.txt

# Debian's Python has no ensurepip until python3-venv is installed, but may have pip; others have the reverse.
.tools/bin/uv:
	python3 -m pip install --quiet --target .tools uv || (python3 -m venv .tools && .tools/bin/pip install --quiet uv)
