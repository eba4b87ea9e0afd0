# "make check-asan", "make check-tsan" and "make coverage". Each sanitizer has its own build
# subdirectory, configured with the same options as this one.

# Those that exercise lib/ and the emulator.
sanitized_tests = $(filter-out $(addprefix tests/,abi/% install/% launcher/% %/compilers.py \
	observe/driver_calls.py observe/on_emulator.sh ptx/language_features.sh) examples/%,$(TESTS))
# The two major versions share all their multithreaded code.
# The planted races of tests/sanitize are real ones to ThreadSanitizer.
check-tsan: excluded_tests = tests/unit/12/% tests/sanitize/%
# SHORT=1 excludes tests that fork hundreds of times, which is slow under a sanitizer, and the
# CUDA 12 builds of slow tests.
ifdef SHORT
check-asan: excluded_tests = %/failing_copies $(addprefix %/12/,failures steady_state fork_and_exit)
check-tsan: excluded_tests += %/failing_copies %/failures tests/observe/%
# These compare arithmetic results, and give ThreadSanitizer nothing that other tests do not.
check-tsan: excluded_tests += tests/instructions/% %/random_programs %/instruction_sets.sh
endif
MIN_COVERAGE_PERCENT = 90

# Atomic coverage counters are slow in an inner loop that several threads run, so only lib/ has them,
# except for its copy loop.
asan_flags = -fsanitize=address,undefined -fno-sanitize-recover=all --coverage \
	-fprofile-update=atomic -fprofile-filter-files=/lib/ -fprofile-exclude-files=nontemporal_copy
asan_ldflags = -Wl,--wrap=on_exit,--wrap=__gcov_exit,$(abs_builddir)/late_coverage.o
tsan_flags = -fsanitize=thread

# Tests ask for more memory than there is. GCC's leak checker can crash on the thread-local storage
# of a library that was opened late.
check-asan: export ASAN_OPTIONS = allocator_may_return_null=1:intercept_tls_get_addr=0
check-asan: export UBSAN_OPTIONS = print_stacktrace=1
check-tsan: export TSAN_OPTIONS = allocator_may_return_null=1:halt_on_error=1:atexit_sleep_ms=0 \
	suppressions=$(abs_srcdir)/.ci/tsan.supp

asan/Makefile tsan/Makefile: %/Makefile: $(srcdir)/.ci/sanitize.mk
	$(AM_V_GEN)rm -rf $* && mkdir $* && cd $* && \
	    eval "$(abs_srcdir)/configure --quiet $$(../config.status --config)" \
	        "CFLAGS='-Og -g1 $($*_flags)'" "LDFLAGS='$($*_ldflags)'"

CLEANFILES += late_coverage.o
asan/Makefile: late_coverage.o
late_coverage.o: $(srcdir)/.ci/late_coverage.c
	$(AM_V_CC)$(CC) $(AM_CFLAGS) -fPIC -c -o $@ $<

check-asan check-tsan: check-%: %/Makefile nvcc-objects
	find $* -name '*.gcda' -delete
	$(MAKE) -C $* check NVCC_OBJECT_PREFIX=../ TESTS='$(filter-out $(excluded_tests),$(sanitized_tests))'

coverage: check-asan
	gcovr --root $(realpath $(srcdir)) --filter $(realpath $(srcdir))/lib/ \
	    --fail-under-line $(MIN_COVERAGE_PERCENT) asan/lib

.PHONY: check-asan check-tsan coverage
