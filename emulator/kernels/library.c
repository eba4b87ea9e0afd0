/* Libraries and their kernels. */
#include "kernels.h"

#include <stdlib.h>
#include <string.h>

static void destroy_kernel(void *object)
{
    CUkernel kernel = object;
    free(kernel->device_settings);
    object_release(kernel->library);
}

static KIND(kernel_kind, struct CUkern_st, .destroy = destroy_kernel);

static void retire_library(void *object)
{
    CUlibrary library = object;
    while (!LIST_EMPTY(&library->modules))
        object_retire(LIST_FIRST(&library->modules));
    for (size_t i = 0; library->kernels && i < library->program->function_count; i++)
        object_retire(library->kernels[i]);
    variables_retire(library->managed_variables);
}

static void destroy_library(void *object)
{
    CUlibrary library = object;
    variables_free(library->managed_variables);
    free(library->kernels);
    free(library->missing_code);
    if (library->code)
        simt_destroy_program(library->code);
    if (library->program)
        ptx_free_program(library->program);
}

static KIND(library_kind, struct CUlib_st, .retire = retire_library, .destroy = destroy_library);

static CUresult initialize_library(CUlibrary library, const struct source_list *sources,
                                   const struct jit_options *jit)
{
    TRY(program_parse(&library->program, sources, 0, jit));
    if (program_has_unresolved_symbol(library->program, sources, jit))
        return jit_log_error(jit, CUDA_ERROR_INVALID_PTX, "undefined symbol %s",
                             library->program->undefined_symbol);
    if (*sources->missing_code)
        ALLOCATED(library->missing_code = strdup(sources->missing_code));
    ALLOCATED(library->code = simt_create_program(library->program));
    ALLOCATED(library->kernels = calloc(library->program->function_count + 1, sizeof(CUkernel)));
    return variables_create_managed(library);
}

static CUresult create_library(CUlibrary *out, const struct source_list *sources,
                               const struct jit_options *jit)
{
    CUlibrary library = object_create(&library_kind, NULL);
    ALLOCATED(library);
    TRY(object_retire_on_error(library, initialize_library(library, sources, jit)));
    pages_delay_address_reuse();
    return PUT(out, library);
}

CUresult library_load(CUlibrary *out, const void *image, const char *path, unsigned option_count,
                      const CUjit_option *keys, void **values)
{
    struct jit_options jit;
    struct source_list sources = {0};
    VALID(out);
    TRY(jit_parse_options(&jit, option_count, keys, values));
    CUresult result = path ? sources_add_file(&sources, path, &jit)
                           : sources_add_image(&sources, image, IMAGE_UNKNOWN_SIZE, &jit);
    if (!result)
        result = create_library(out, &sources, &jit);
    sources_free(&sources);
    return result;
}

CUresult library_check_options(unsigned count, const CUlibraryOption *keys, void **values)
{
    VALID(!count || (keys && values));
    for (unsigned i = 0; i < count; i++)
        VALID((unsigned)keys[i] < CU_LIBRARY_NUM_OPTIONS);
    return CUDA_SUCCESS;
}

CUresult library_check(CUlibrary library)
{
    return UNLESS(object_is_live(library, &library_kind), CUDA_ERROR_INVALID_HANDLE);
}

CUresult library_report_missing(CUlibrary library, const char *name)
{
    REQUIRE(library->missing_code, CUDA_ERROR_NOT_FOUND);
    return unsupported_reject_code(name, library->missing_code);
}

static CUresult initialize_kernel(CUkernel kernel)
{
    ALLOCATED(kernel->device_settings =
                  calloc((size_t)device_count, sizeof(struct function_settings)));
    ALLOCATED(simt_get_resources(kernel->library->code, kernel->entry, &kernel->resources));
    return CUDA_SUCCESS;
}

static CUresult get_kernel(CUkernel *out, CUlibrary library, const struct ptx_function *entry)
{
    CUkernel *cached = &library->kernels[entry - library->program->functions];
    if (*cached)
        return PUT(out, *cached);
    CUkernel kernel = object_create(&kernel_kind, NULL);
    ALLOCATED(kernel);
    kernel->library = object_retain(library);
    kernel->entry = entry;
    TRY(object_retire_on_error(kernel, initialize_kernel(kernel)));
    return PUT(out, *cached = kernel);
}

static bool is_kernel(const struct ptx_function *function)
{
    return function && function->is_kernel && function->is_defined;
}

CUresult library_get_kernel(CUkernel *out, CUlibrary library, const char *name)
{
    VALID(out && name);
    const struct ptx_function *entry = ptx_find_function(library->program, name);
    return is_kernel(entry) ? get_kernel(out, library, entry)
                            : library_report_missing(library, name);
}

unsigned library_count_kernels(CUlibrary library)
{
    unsigned count = 0;
    for (size_t i = 0; i < library->program->function_count; i++)
        count += is_kernel(&library->program->functions[i]);
    return count;
}

CUresult library_list_kernels(CUkernel *out, unsigned capacity, CUlibrary library)
{
    VALID(out);
    for (size_t i = 0, count = 0; i < library->program->function_count && count < capacity; i++)
        if (is_kernel(&library->program->functions[i]))
            TRY(get_kernel(&out[count++], library, &library->program->functions[i]));
    return CUDA_SUCCESS;
}

CUresult kernel_check(CUkernel kernel)
{
    return UNLESS(object_is_live(kernel, &kernel_kind), CUDA_ERROR_INVALID_HANDLE);
}

CUresult kernel_get_parameter(CUkernel kernel, size_t index, size_t *offset, size_t *size)
{
    VALID(index < kernel->entry->parameter_count);
    TRY(PUT(offset, kernel->entry->parameters[index].offset));
    PUT_OPTIONAL(size, kernel->entry->parameters[index].size);
    return CUDA_SUCCESS;
}
