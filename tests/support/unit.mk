# Builds unit_tests. DIRECTORY/MAJOR/NAME is DIRECTORY/NAME.c, compiled for that major version and
# linked to our runtime and the emulator. A test links any objects and archives that its local.am
# adds as prerequisites, and more of tests/support if NAME is in one of these lists:
#
#   workload_tests         workload.c, code_spies.c and mock_system.c
#   mock_system_tests      mock_system.c
#   fault_injection_tests  fault_injection.c, with the runtime's calls of libc intercepted

UNIT_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wshadow -Wno-deprecated-declarations $(WERROR) \
	$(CHECK_CFLAGS)
intercepted_functions = malloc calloc realloc free mmap munmap madvise pthread_create \
	pthread_atfork fopen sched_getaffinity
unit_directories = $(sort $(patsubst %/,%,$(dir $(unit_tests))) tests/support/12 tests/support/13)

# unit_object_rule(DIRECTORY/MAJOR)
define unit_object_rule
$(1)/%.o: $(srcdir)/$(dir $(1))%.c
	$$(AM_V_CC)$(MKDIR_P) $$(@D) && $(CC) $$(unit_cppflags) -DOPENCUDART_MAJOR=$(notdir $(1)) \
	    $$(UNIT_CFLAGS) $$(CFLAGS) -MMD -MP -c -o $$@ $$<
endef
$(foreach directory,$(unit_directories),$(eval $(call unit_object_rule,$(directory))))

# select_unit_tests(MAJOR, NAME...)
select_unit_tests = $(filter $(addprefix %/$(1)/,$(2)),$(unit_tests))

# unit_link_rules(MAJOR)
define unit_link_rules
$(call select_unit_tests,$(1),$(notdir $(unit_tests))): %: %.o \
    $(addprefix tests/support/$(1)/,assertions.o fixtures.o suite.o gate.a) \
    | stage.stamp tests/support/mock_driver.la
	$$(AM_V_CCLD)$(CC) $(CFLAGS) $(LDFLAGS) -rdynamic -o $$@ \
	    $$(filter %.o,$$^) $$(filter-out %.o,$$^) $(CHECK_LIBS) \
	    -Wl,--disable-new-dtags -Wl,--as-needed \
	    $(foreach directory,$(1) emulator,-L$(STAGE)/lib/opencudart/$(directory) \
	        -Wl,-rpath,$(STAGE)/lib/opencudart/$(directory)) -lcudart -l:libcuda.so.1 \
	    $$(UNIT_LIBS)

$(call select_unit_tests,$(1),$(workload_tests)): \
    $(addprefix tests/support/$(1)/,workload.o code_spies.o)
$(call select_unit_tests,$(1),$(workload_tests) $(mock_system_tests)): \
    tests/support/$(1)/mock_system.o
$(call select_unit_tests,$(1),$(fault_injection_tests)): \
    $(addprefix tests/support/$(1)/,fault_injection.o interception.o resource_counts.o intercepted.a)

# An archive, so that a test of the emulator that uses no gate does not depend on libcudart.
tests/support/$(1)/gate.a: tests/support/$(1)/stream_gate.o
	$$(AM_V_AR)$(AR) rcs $$@ $$^

# The static runtime, with only its own calls of these functions redirected to interception.c.
tests/support/$(1)/intercepted.a: stage.stamp $(srcdir)/tests/support/unit.mk
	$$(AM_V_GEN)$(MKDIR_P) $$(@D) && $(OBJCOPY) \
	    $(foreach name,$(intercepted_functions),--redefine-sym $(name)=intercepted_$(name)) \
	    $(STAGE)/lib/opencudart/$(1)/libcudart_static.a $$@
endef
$(foreach major,12 13,$(eval $(call unit_link_rules,$(major))))
-include $(wildcard $(unit_directories:%=%/*.d))
