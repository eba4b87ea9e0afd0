/* Finds a variable by name. */
#include "kernels.h"

static CUresult locate_variable(CUdeviceptr *address, size_t *size, CUlibrary library,
                                const struct variable_set *set, const char *name)
{
    VALID(name && (address || size));
    const struct ptx_variable *variable = ptx_find_variable(library->program, name);
    if (!variable)
        return library_report_missing(library, name);
    const uint64_t found_address = set->addresses[variable - library->program->variables];
    REQUIRE(found_address, CUDA_ERROR_NOT_FOUND);
    PUT_OPTIONAL(address, found_address);
    PUT_OPTIONAL(size, variable->size);
    return CUDA_SUCCESS;
}

CUresult variable_locate_in_module(CUdeviceptr *address, size_t *size, CUmodule module,
                                   const char *name)
{
    return locate_variable(address, size, module->library, module->variables, name);
}

CUresult variable_locate_managed(CUdeviceptr *address, size_t *size, CUlibrary library,
                                 const char *name)
{
    return locate_variable(address, size, library, library->managed_variables, name);
}
