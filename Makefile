# Each target sets up what it needs in a virtual environment of its own, or in .venv.
PYTHON ?= python3
PIP_INSTALL = -m pip install --quiet --disable-pip-version-check
# Tests start many interpreters, and without cached bytecode each would compile the package again.
unexport PYTHONDONTWRITEBYTECODE
SOURCES = pyproject.toml setup.py $(shell find windcity_arena -type f -not -path '*/__pycache__/*')
ON_A_WHEEL = tests/game tests/rl/test_vector.py tests/builtin/test_expert.py tests/test_testing.py tests/releases \
	tests/test_shipped.py tests/referee/test_hidden_information.py tests/starters/test_scaffold.py

.PHONY: demo serve test test-slow test-extended test-compiled lint bench

demo: .venv/has-arena
	.venv/bin/windcity run configs/round-robin.yaml

serve: .venv/has-server
	.venv/bin/python deploy/demo.py results/demo-contest $(ARGS)

# The checkout, whose engine is plain Python.
test: .venv/has-test
	.venv/bin/pytest --numprocesses auto $(ARGS)

# The tests that take longest: whole guides, trainings, simulations and repeated kills.
test-slow: .venv/has-test
	.venv/bin/pytest --numprocesses auto -m 'slow and not extended' $(ARGS)

# A wheel, whose engine is compiled: the tests that depend on the engine or on the files that a wheel carries.
test-compiled: .venv-compiled/has-test .venv/has-arena
	WINDCITY_PLAIN=$(CURDIR)/.venv/bin/windcity .venv-compiled/bin/pytest --numprocesses auto $(or $(ARGS),$(ON_A_WHEEL))

# Machine-learning libraries in the sandbox, and a whole class's hand-ins.
test-extended: .venv-extended/has-extended
	.venv-extended/bin/pytest --numprocesses auto -m extended $(ARGS)

lint: .venv/has-lint
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

# Lists the benchmarks, or runs those that ARGS names.
bench: .venv-bench/has-bench
	.venv-bench/bin/python -m benchmarks $(ARGS)

.venv/has-arena: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/python $(PIP_INSTALL) --editable .
	touch $@

.venv/has-%: .venv/has-arena
	.venv/bin/python $(PIP_INSTALL) --editable '.[$*]'
	touch $@

.venv-extended/has-extended: pyproject.toml
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python $(PIP_INSTALL) --editable '.[extended]'
	touch $@

.venv-compiled/has-test .venv-bench/has-bench: $(SOURCES)
	$(PYTHON) -m venv $(@D)
	rm -rf build
	$(@D)/bin/python $(PIP_INSTALL) '.[$(@F:has-%=%)]'
	touch $@
