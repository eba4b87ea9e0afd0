#include "runtime/registry/bindings.h"

#include "runtime/registry/loading.h"
#include "runtime/registry/modules.h"

#include <stdlib.h>

cudaError_t symbol_get_kernel(struct symbol *symbol, CUkernel *kernel)
{
    *kernel = symbol->kernel;
    if (*kernel)
        return cudaSuccess;
    TRY(module_load(symbol->module));
    TRY_DRIVER(cuLibraryGetKernel(kernel, symbol->module->library, symbol->name));
    return symbol_set_kernel(symbol, *kernel) ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t kernel_bind(CUkernel kernel, struct binding *binding)
{
    binding->kernel = kernel;
    TRY_DRIVER(cuKernelGetFunction(&binding->function, kernel));
    for (size_t i = 0; i < COUNT_OF(binding->fixed); i++)
        TRY_DRIVER(
            cuFuncGetAttribute(&binding->fixed[i], (CUfunction_attribute)i, binding->function));
    return cudaSuccess;
}

static cudaError_t resolve_binding(struct symbol *symbol, struct binding *binding)
{
    if (symbol->kind == SYMBOL_KERNEL) {
        CUkernel kernel;
        TRY(symbol_get_kernel(symbol, &kernel));
        return kernel_bind(kernel, binding);
    }
    const PFN_cuLibraryGetGlobal_v12000 locate =
        symbol->kind == SYMBOL_MANAGED ? driver.cuLibraryGetManaged : driver.cuLibraryGetGlobal;
    return from_driver(
        locate(&binding->address, &binding->size, symbol->module->library, symbol->name));
}

static cudaError_t bind_locked(struct symbol *symbol, const struct context *context)
{
    struct binding *binding = binding_find(symbol, context->handle);
    if (!binding) {
        binding = malloc(sizeof *binding);
        REQUIRE(binding, cudaErrorMemoryAllocation);
        *binding = (struct binding){context->handle, ~context->id, .next = symbol->bindings};
        symbol->bindings = binding;
    }
    if (binding->context_id != context->id) {
        TRY(resolve_binding(symbol, binding));
        binding->context_id = context->id;
    }
    return cudaSuccess;
}

cudaError_t symbol_bind_slow(struct symbol *symbol, const struct context *context,
                             const struct binding **binding)
{
    TRY(module_load(symbol->module));
    pthread_mutex_lock(&symbol->module->lock);
    const cudaError_t error = bind_locked(symbol, context);
    pthread_mutex_unlock(&symbol->module->lock);
    *binding = binding_find(symbol, context->handle);
    return error;
}

static bool has_function(const struct symbol *symbol, const void *handle)
{
    if (symbol->kind != SYMBOL_KERNEL || !symbol->kernel)
        return false;
    /* A binding from before a reset may hold a handle that now means another kernel. */
    for (const struct binding *binding = symbol->bindings; binding; binding = binding->next) {
        unsigned long long id;
        if (binding->function == handle && !driver.cuCtxGetId(binding->context, &id) &&
            id == binding->context_id)
            return true;
    }
    return false;
}

const void *kernel_get_host_address(const void *handle)
{
    const void *host = kernel_find_host_address(handle);
    if (host || !handle)
        return host;
    const struct symbol *symbol = symbol_search(has_function, handle);
    return symbol ? symbol->host : NULL;
}
