# Builds the test bundle: a directory with test programs, their scripts and both runtimes, which can
# be copied to a machine that has a GPU but no libtool or Check.
#
# bundle_files lists files and directories to copy. These list the main sources (.c or .cu) of
# programs, by the target that first needs them:
#
#   check_bundle      make check
#   gpu_bundle        make bundle, and so check-gpu
#   bench_bundle      make bench
#   ecosystem_bundle  make check-ecosystem
#
# tests/DIRECTORY/NAME.c becomes bundle/DIRECTORY/RELEASE/NAME, linked to tests/support. It has no
# run path: LD_LIBRARY_PATH selects the runtime and the driver. DIRECTORY_NAME_OPTION sets an option
# for one source, and DIRECTORY_OPTION sets its default for a directory:
#
#   releases       12, 13 or 13.2 for NVIDIA's headers and library, own-12 or own-13 for ours.
#                  The default is "12 13". Releases without a Toolkit are skipped.
#   output         The path below bundle/, in which % is the release without "own-"
#   sources        Further sources of the program
#   flags          Options of the compiler
#   architectures  nvcc's target options. The default is -arch=sm_80.
#   libs           Options of the linker

BUNDLE_CFLAGS = -std=c11 -D_GNU_SOURCE -pthread -Wall -Wextra -Wno-deprecated-declarations $(WERROR)
BUNDLE_NVCCFLAGS = -cudart shared -Wno-deprecated-declarations

toolkit_12 = CUDA12
toolkit_13 = CUDA
toolkit_13.2 = CUDA132
nvidia_releases := $(foreach release,12 13 13.2,$(if $($(toolkit_$(release))_LIB),$(release)))
majors = $(filter 12 13,$(nvidia_releases))
releases = $(nvidia_releases) own-12 own-13

# Functions of a RELEASE. conda-forge's nvcc does not find its own back end.
get_toolkit = $($(or $(toolkit_$(1)),CUDA)_$(2))
get_major = $(basename $(1:own-%=%))
get_nvcc = PATH="$(dir $(call get_toolkit,$(1),NVCC))../nvvm/bin:$$PATH" $(call get_toolkit,$(1),NVCC)
get_cppflags = $(support_cppflags) $(if $(toolkit_$(1)),-isystem $(call get_toolkit,$(1),INCLUDE),\
	-I$(srcdir)/include -DOPENCUDART_MAJOR=$(1:own-%=%) $(AM_CPPFLAGS))
# The emulator has the driver's soname and symbols, so it replaces the driver at link time.
get_libs = -L$(if $(toolkit_$(1)),$(call get_toolkit,$(1),LIB),$(STAGE)/lib/opencudart/$(1:own-%=%)) \
	-l:libcudart.so.$(call get_major,$(1)) -L$(STAGE)/lib/opencudart/emulator -l:libcuda.so.1 -lpthread

# Functions of a SOURCE, and then an OPTION or a RELEASE.
get_directory = $(notdir $(patsubst %/,%,$(dir $(1))))
get_name = $(basename $(notdir $(1)))
get_option = $(or $($(get_directory)_$(get_name)_$(2)),$($(get_directory)_$(2)))
get_releases = $(filter $(releases),$(or $(call get_option,$(1),releases),12 13))
get_sources = $(1) $(call get_option,$(1),sources)
# CFLAGS does not apply to nvcc, so a sanitizer's build takes those objects from the plain build.
get_objects = $(patsubst %.c,objects/$(2)/%.o,$(patsubst %.cu,$(NVCC_OBJECT_PREFIX)objects/$(2)/%.o,\
	$(get_sources)))
get_program = bundle/$(subst %,$(2:own-%=%),$(or $(call get_option,$(1),output),$(get_directory)/%/$(get_name)))
get_nvcc_flags = $(BUNDLE_NVCCFLAGS) $(call get_option,$(1),flags) \
	$(or $(call get_option,$(1),architectures),-arch=sm_80)
# Relocatable device code needs nvcc's device link step.
get_linker = $(if $(filter -rdc=true,$(call get_option,$(1),flags)),$(call get_nvcc,$(2)) $(get_nvcc_flags),\
	$(if $(filter %.cu,$(get_sources)),$(CXX),$(CC)) $(CFLAGS) $(LDFLAGS) -Xlinker --as-needed)

# get_programs(SOURCE...)
get_programs = $(foreach source,$(1),$(foreach release,$(call get_releases,$(source)),\
	$(call get_program,$(source),$(release))))

# release_rules(RELEASE)
define release_rules
objects/$(1)/%.o: $(srcdir)/%.c
	$$(AM_V_CC)$(MKDIR_P) $$(@D) && $(CC) $(BUNDLE_CFLAGS) $(call get_cppflags,$(1)) $(CFLAGS) \
	    $$(call get_option,$$*,flags) -MMD -MP -c -o $$@ $$<

objects/$(1)/%.o: $(srcdir)/%.cu
	$$(AM_V_GEN)$(MKDIR_P) $$(@D) && $$(call get_nvcc,$(1)) $(support_cppflags) \
	    $$(call get_nvcc_flags,$$*) -MMD -MP -c -o $$@ $$<

# For the export coverage test, which reads only the host code's symbols.
objects/$(1)/%.host.o: $(srcdir)/%.cu
	$$(AM_V_GEN)$(MKDIR_P) $$(@D) && $$(call get_nvcc,$(1)) $(support_cppflags) \
	    $$(call get_nvcc_flags,$$*) -MMD -MP -fdevice-syntax-only -c -o $$@ $$<

# An archive, so that a program may define main instead of taking that of scenario.c.
objects/$(1)/support.a: $(bundle_support:%=objects/$(1)/tests/support/%.o)
	$$(AM_V_AR)$(AR) rcs $$@ $$^

bundle/nvidia/$(1)/version:
	$$(AM_V_GEN)$(MKDIR_P) $$(@D) && \
	    cp -L $(call get_toolkit,$(1),LIB)/libcudart.so.$(call get_major,$(1)) $$(@D) && \
	    sed -n 's/^#define CUDART_VERSION *//p' $(call get_toolkit,$(1),INCLUDE)/cuda_runtime_api.h >$$@
endef
bundle_support = assertions fixtures scenario stream_gate
$(foreach release,$(releases),$(eval $(call release_rules,$(release))))

# program_rule(SOURCE, RELEASE)
define program_rule
$(get_program): $(get_objects) objects/$(2)/support.a | stage.stamp
	$$(AM_V_CCLD)$(MKDIR_P) $$(@D) && $$(call get_linker,$(1),$(2)) -o $$@ $$^ \
	    $$(call get_option,$(1),libs) $(call get_libs,$(2))
endef
bundle_programs = $(check_bundle) $(gpu_bundle) $(bench_bundle) $(ecosystem_bundle)
bundle_sources = $(foreach source,$(bundle_programs),$(call get_sources,$(source)))
$(foreach source,$(bundle_programs),$(foreach release,$(call get_releases,$(source)),\
	$(eval $(call program_rule,$(source),$(release)))))
-include $(wildcard objects/*/bench/*.d objects/*/tests/*/*.d)

# A directory is removed first, so that a deleted file does not survive in its copy.
bundle-files: stage.stamp
	$(AM_V_GEN)$(MKDIR_P) $(sort $(dir $(bundle_copies))) && \
	    cp -Rpf $(filter-out %/include %/share,$(wildcard $(STAGE)/*)) bundle && \
	    rm -rf bundle/lib/opencudart/cuda-1? $(bundle_copies) \
	    $(foreach file,$(bundle_files),&& cp -R --no-preserve=mode $(srcdir)/$(file) bundle/$(file:tests/%=%))
bundle_copies = $(addprefix bundle/,$(bundle_files:tests/%=%))

nvcc-objects: $(foreach source,$(check_bundle),$(foreach release,$(call get_releases,$(source)),\
	$(patsubst %.cu,objects/$(release)/%.o,$(filter %.cu,$(call get_sources,$(source))))))
check-bundle: bundle-files $(call get_programs,$(check_bundle))
bundle: check-bundle $(call get_programs,$(gpu_bundle)) $(nvidia_releases:%=bundle/nvidia/%/version)
bench-bundle: bundle $(call get_programs,$(bench_bundle))
ecosystem-bundle: bundle $(call get_programs,$(ecosystem_bundle))

.PHONY: nvcc-objects bundle-files check-bundle bundle bench-bundle ecosystem-bundle check-gpu
