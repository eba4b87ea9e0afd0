# The objects whose undefined symbols tell export_coverage.py which exports the tests call.

# Device code is compiled only if "make check" needs it anyway.
get_object_suffix = $(if $(filter $(1),$(check_bundle)),.o,.host.o)
scenario_objects = $(foreach source,$(scenario_programs),\
	$(foreach release,$(call get_releases,$(source)),\
	    objects/$(release)/$(basename $(source))$(call get_object_suffix,$(source)))) \
	$(foreach major,$(majors),$(bundle_support:%=objects/$(major)/tests/support/%.o))
covering_objects = $(unit_tests:%=%.o) $(if $(CUDA_NVCC),$(if $(CUDA12_NVCC),$(scenario_objects)))
export COVERING_OBJECTS = $(covering_objects)

tests/abi/export_coverage.log: $(covering_objects)

export-coverage: stage.stamp $(covering_objects)
	@$(AM_TESTS_ENVIRONMENT) $(PYTHON) $(srcdir)/tests/abi/export_coverage.py

.PHONY: export-coverage
