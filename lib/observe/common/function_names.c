#include "observe/common/function_names.h"

#include "util/macros.h"

#include <string.h>

/* Calls that nvcc or a C++ overload redirects to an export of another name. */
static const struct {
    const char *source_name, *export_name;
} aliases[] = {
    {"cudaEventCreate", "cudaEventCreateWithFlags"},
    {"cudaLaunchKernel", "__cudaLaunchKernel"},
    {"cudaLaunchKernelEx", "cudaLaunchKernelExC"},
    {"cudaMallocAsync", "cudaMallocFromPoolAsync"},
    {"cudaMallocHost", "cudaHostAlloc"},
    {"cudaOccupancyMaxActiveBlocksPerMultiprocessor",
     "cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags"},
};

size_t function_name_get_stem_length(const char *export_name)
{
    const size_t prefix_length = strspn(export_name, "_");
    return prefix_length + strcspn(export_name + prefix_length, "_");
}

static bool is_variant_of(const char *name, const char *export_name)
{
    const size_t length = strlen(name);
    return length >= function_name_get_stem_length(export_name) &&
           strncmp(name, export_name, length) == 0 &&
           (export_name[length] == '\0' || export_name[length] == '_');
}

bool function_name_resolves_to(const char *source_name, const char *export_name)
{
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (strcmp(aliases[i].source_name, source_name) == 0 &&
            is_variant_of(aliases[i].export_name, export_name))
            return true;
    return is_variant_of(source_name, export_name);
}
