# One non-recursive Makefile. Each directory's local.am adds to these lists.
ACLOCAL_AMFLAGS = -I m4

EXTRA_DIST = COPYING NEWS README.md docs
CLEANFILES =
CLEAN_DIRECTORIES = $(STAGE)
bin_PROGRAMS =
check_PROGRAMS =
check_LTLIBRARIES =
noinst_LTLIBRARIES =
check_DATA =
# What "make install" installs, so that the tests' copy is renewed when one of them changes.
STAGED =
TESTS =
TEST_EXTENSIONS = .sh .py
SH_LOG_COMPILER = bash
PY_LOG_COMPILER = $(PYTHON)

WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wwrite-strings -Wundef -Wvla -Wformat=2 $(WERROR)
AM_CFLAGS = -std=c11 -pthread -fvisibility=hidden $(WARNINGS)
# The Toolkit comes last, so that it supplies cuda.h and none of the runtime's headers.
AM_CPPFLAGS = -D_GNU_SOURCE -idirafter $(CUDA_INCLUDE)
# Or installing ends with libtool's advice to put our directories in /etc/ld.so.conf.
AM_LIBTOOLFLAGS = --quiet

# get_directory_variables(PREFIX): overrides the installation directories that configure was given.
# libtool would warn about that. Its option must come first, or libtool 2.4.7 loops when it compiles.
get_directory_variables = prefix='$(1)' exec_prefix='$(1)' bindir='$(1)/bin' libdir='$(1)/lib' \
	includedir='$(1)/include' datarootdir='$(1)/share' LIBTOOL='$(LIBTOOL) --warnings=none'

# Tests see the product as users do: installed, here.
STAGE = $(abs_builddir)/stage
check_DATA += stage.stamp
CLEANFILES += stage.stamp
stage.stamp: $(STAGED) $(noinst_LTLIBRARIES)
	$(AM_V_GEN)$(MAKE) -s install DESTDIR= $(call get_directory_variables,$(STAGE)) >/dev/null
	@touch $@

AM_TESTS_ENVIRONMENT = export STAGE='$(STAGE)' SOURCE='$(abs_srcdir)' BUILD='$(abs_builddir)' \
	CC='$(CC)' CXX='$(CXX)' CFLAGS='$(CFLAGS)' \
	CUDA_INCLUDE='$(CUDA_INCLUDE)' CUDA_LIB='$(CUDA_LIB)' CUDA_NVCC='$(CUDA_NVCC)' \
	CUDA12_INCLUDE='$(CUDA12_INCLUDE)' CUDA12_LIB='$(CUDA12_LIB)' CUDA12_NVCC='$(CUDA12_NVCC)' \
	CUDA132_INCLUDE='$(CUDA132_INCLUDE)' CUDA132_LIB='$(CUDA132_LIB)';

clean-local:
	rm -rf $(CLEAN_DIRECTORIES)

include include/local.am
include lib/local.am
include emulator/ptx/local.am
include emulator/simt/local.am
include emulator/sanitize/local.am
include emulator/local.am
include tools/local.am
include packaging/local.am
include packaging/packages.am
include packaging/root/local.am
include examples/local.am
include tests/support/local.am
include tests/conformance/local.am
include tests/abi/local.am
include tests/ecosystem/local.am
include tests/features/local.am
include tests/install/local.am
include tests/instructions/local.am
include tests/kernels/local.am
include tests/launcher/local.am
include tests/lifecycle/local.am
include tests/observe/local.am
include tests/ptx/local.am
include tests/pytorch/local.am
include tests/sanitize/local.am
include tests/stress/local.am
include tests/unit/local.am

EXTRA_DIST += bootstrap .ci .clang-format .clang-tidy ruff.toml
CLEAN_DIRECTORIES += .mypy_cache asan tidy tsan
# Through a variable, to hide the file from Automake.
ci_rules = $(srcdir)/.ci/ci.mk $(srcdir)/.ci/lint.mk $(srcdir)/.ci/sanitize.mk
-include $(ci_rules)
include bench/local.am
include bench/emulator/local.am
