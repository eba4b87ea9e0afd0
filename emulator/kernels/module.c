/* Modules and their functions. */
#include "kernels.h"

#include <stdlib.h>

static void destroy_function(void *object)
{
    CUfunction function = object;
    free(function->deprecated_state);
    object_release(function->kernel);
    object_release(function->module);
}

static KIND(function_kind, struct CUfunc_st, .destroy = destroy_function);

static void retire_module(void *object)
{
    CUmodule module = object;
    LIST_REMOVE(module, link);
    for (size_t i = 0; module->functions && i < module->library->program->function_count; i++)
        object_retire(module->functions[i]);
    variables_retire(module->variables);
    if (module->library->is_private)
        object_retire(module->library);
}

/* Queued launches and graphs retain their functions, and so the module and its code. */
static void destroy_module(void *object)
{
    CUmodule module = object;
    variables_free(module->variables);
    free(module->functions);
    object_release(module->library);
}

KIND(module_kind, struct CUmod_st, .retire = retire_module, .destroy = destroy_module);

static CUresult initialize_module(CUmodule module)
{
    const size_t function_count = module->library->program->function_count;
    ALLOCATED(module->functions = calloc(function_count + 1, sizeof(CUfunction)));
    return variables_create_in_context(module);
}

CUresult module_get_instance(CUmodule *out, CUlibrary library, CUcontext context)
{
    CUmodule module;
    VALID(out);
    TRY(context_check(context));
    LIST_FOREACH(module, &library->modules, link)
        if (module->object.context == context)
            return PUT(out, module);
    ALLOCATED(module = object_create(&module_kind, context));
    module->library = object_retain(library);
    LIST_INSERT_HEAD(&library->modules, module, link);
    TRY(object_retire_on_error(module, initialize_module(module)));
    return PUT(out, module);
}

static CUresult instantiate_private_library(CUmodule *out, CUlibrary library)
{
    if (library->missing_code && !library->program->function_count)
        return library_report_missing(library, "a module");
    TRY(module_get_instance(out, library, context_get_current()));
    return PUT(&library->is_private, true);
}

CUresult module_load(CUmodule *out, const void *image, const char *path, unsigned option_count,
                     const CUjit_option *keys, void **values)
{
    CUlibrary library;
    VALID(out);
    TRY(library_load(&library, image, path, option_count, keys, values));
    return object_retire_on_error(library, instantiate_private_library(out, library));
}

CUresult module_check(CUmodule module)
{
    REQUIRE(object_is_live(module, &module_kind), CUDA_ERROR_INVALID_HANDLE);
    return context_check(module->object.context);
}

CUresult module_unload(CUmodule module)
{
    REQUIRE(module->library->is_private, CUDA_ERROR_NOT_PERMITTED);
    return object_retire(module);
}

CUresult module_locate_global(CUdeviceptr *address, size_t *size, CUlibrary library,
                              const char *name)
{
    CUmodule module;
    TRY(module_get_instance(&module, library, context_get_current()));
    return variable_locate_in_module(address, size, module, name);
}

CUresult function_get_instance(CUfunction *out, CUkernel kernel, CUcontext context)
{
    CUmodule module;
    VALID(out);
    TRY(module_get_instance(&module, kernel->library, context));
    CUfunction *cached = &module->functions[kernel->entry - kernel->library->program->functions];
    if (!*cached) {
        ALLOCATED(*cached = object_create(&function_kind, context));
        (*cached)->module = object_retain(module);
        (*cached)->kernel = object_retain(kernel);
    }
    return PUT(out, *cached);
}

CUresult module_get_function(CUfunction *out, CUmodule module, const char *name)
{
    CUkernel kernel;
    VALID(out);
    TRY(library_get_kernel(&kernel, module->library, name));
    return function_get_instance(out, kernel, module->object.context);
}

CUresult module_list_functions(CUfunction *out, unsigned capacity, CUmodule module)
{
    const unsigned count = library_count_kernels(module->library);
    VALID(out);
    CUkernel *kernels = calloc(count + 1, sizeof(CUkernel));
    ALLOCATED(kernels);
    CUresult result = library_list_kernels(kernels, count, module->library);
    for (unsigned i = 0; i < count && i < capacity && !result; i++)
        result = function_get_instance(&out[i], kernels[i], module->object.context);
    free(kernels);
    return result;
}

CUresult function_check(CUfunction function)
{
    REQUIRE(object_is_live(function, &function_kind), CUDA_ERROR_INVALID_HANDLE);
    return context_check(function->object.context);
}

CUresult function_resolve(CUfunction *function, CUcontext context)
{
    CUkernel kernel = (CUkernel)*function;
    return kernel_check(kernel) ? function_check(*function)
                                : function_get_instance(function, kernel, context);
}
