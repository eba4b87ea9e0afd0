# "make format" and "make lint".
# Each file that clang-tidy passes leaves a stamp, so a second run checks what changed.
# The rules use GNU make, so Automake passes them by.

source_directories = .ci bench emulator examples include lib packaging tests tools
# sources(PATTERN...)
sources = $(shell cd $(srcdir) && find $(source_directories) -false \
	$(foreach pattern,$(1),-o -name '$(pattern)'))
lint_headers = $(addprefix $(srcdir)/,$(call sources,*.h *.def))

TIDY_FLAGS = $(AM_CPPFLAGS) -I$(srcdir)/include
tidy/bench/% tidy/tests/%: TIDY_FLAGS = $(unit_cppflags) $(CHECK_CFLAGS) -Wno-deprecated-declarations
tidy/tests/kernels/fuzz_image.c: TIDY_FLAGS = $(lib_cppflags)
tidy/emulator/%: TIDY_FLAGS = $(lib_cppflags) -I$(srcdir)/emulator
tidy/lib/%: TIDY_FLAGS = $(runtime_cppflags)
tidy/tools/% tidy/tests/launcher/%: TIDY_FLAGS = $(tools_opencudart_CPPFLAGS) $(support_cppflags)
tidy/tests/unit/large_pinned.c: TIDY_FLAGS += -I$(srcdir)/lib
tidy/tests/conformance/%.c: TIDY_FLAGS = $(BUNDLE_CFLAGS) $(support_cppflags) -isystem $(scenario_headers)
tidy/tests/observe/%: TIDY_FLAGS = $(runtime_cppflags) $(support_cppflags)

# Code is read as CUDA 13's, unless it is for one release alone.
scenario_headers = $(CUDA_INCLUDE)
tidy/%12.c: scenario_headers = $(CUDA12_INCLUDE)
$(scenario_sources_13_2:%=tidy/tests/conformance/%): scenario_headers = $(CUDA132_INCLUDE)

TIDY_LANGUAGE = -std=c11
tidy/%12.c: TIDY_LANGUAGE += -DOPENCUDART_MAJOR=12
tidy/%.cpp: TIDY_LANGUAGE = -std=c++17
tidy/%.cu: TIDY_LANGUAGE = -std=c++17 --cuda-host-only --cuda-path=none -nocudainc -nocudalib \
	-Wno-deprecated-declarations -include $(srcdir)/.ci/device_code.h

# Where we define the API, parameters have plainer names than in the headers.
tidy/lib/runtime/entry/% tidy/emulator/entry/% tidy/tests/abi/%: TIDY_OPTIONS = \
	--checks=-readability-inconsistent-declaration-parameter-name

# Clang 14 cannot read Thrust without its own CUDA headers, which need a Toolkit older than 12.
unreadable = tests/lifecycle/vector.cu tests/ecosystem/algorithms.cu tests/kernels/algorithms.cu
# The same holds for mma.h.
unreadable += tests/ptx/language_features.cu tests/sanitize/defects.cu
unreadable += bench/emulator/first_sort.cu bench/emulator/kernels.cu
# These include the headers of cuDNN and PyTorch, which bootstrap does not install.
unreadable += tests/ecosystem/libraries.cu tests/pytorch/scaling.cu
tidied = $(addprefix tidy/,$(filter-out $(unreadable),$(call sources,*.c *.cpp *.cu)))

$(tidied): tidy/%: $(srcdir)/% $(srcdir)/.clang-tidy $(lint_headers) | \
    lib/observe/driver_errors.def lib/runtime/entry/enumerators.def
	$(AM_V_GEN)clang-tidy --quiet $(TIDY_OPTIONS) $< -- \
	    $(TIDY_LANGUAGE) -fno-caret-diagnostics $(DEFS) $(TIDY_FLAGS)
	@$(MKDIR_P) $(@D) && touch $@

formatted = $(call sources,*.[ch] *.cpp *.cu *.cuh)

format:
	$(AM_V_GEN)cd $(srcdir) && clang-format -i $(formatted)

lint-format:
	$(AM_V_GEN)cd $(srcdir) && clang-format --dry-run --Werror $(formatted)

lint-scripts:
	$(AM_V_GEN)cd $(srcdir) && shellcheck bootstrap .ci/run $(call sources,*.sh)

# mypy checks the files that ruff does, except tests, which need no annotations.
ruff = PATH="$$PATH:$(abs_srcdir)/.deps/ruff/bin" ruff check --no-cache
lint-python:
	$(AM_V_GEN)cd $(srcdir) && $(ruff) --quiet $(source_directories) && \
	    $(ruff) --show-files $(filter-out tests,$(source_directories)) 2>/dev/null | \
	    xargs -r -d '\n' mypy --strict --ignore-missing-imports --follow-imports=silent \
	        --no-error-summary --cache-dir='$(abs_builddir)/.mypy_cache'

lint: lint-format lint-python lint-scripts $(tidied)

.PHONY: format lint lint-format lint-python lint-scripts
