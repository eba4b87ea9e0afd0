#include "runtime/api/compiler.h"

#include "runtime/context/context.h"
#include "runtime/core/errors.h"
#include "runtime/registry/loading.h"
#include "runtime/registry/modules.h"
#include "util/log.h"

#include <stdlib.h>

void **compiler_register_binary(void *wrapper)
{
    return (void **)module_register(wrapper);
}

void compiler_complete_binary(void **handle)
{
    module_complete((struct module *)handle);
}

void compiler_unregister_binary(void **handle)
{
    module_unregister((struct module *)handle);
}

void compiler_register_kernel(void **handle, const char *host, const char *name)
{
    module_add((struct module *)handle, SYMBOL_KERNEL, (void *)host, name);
}

void compiler_register_variable(void **handle, char *host, const char *name)
{
    module_add((struct module *)handle, SYMBOL_VARIABLE, host, name);
}

void compiler_register_managed(void **handle, void **pointer, const char *name)
{
    module_add((struct module *)handle, SYMBOL_MANAGED, pointer, name);
}

char compiler_init_module(void **handle)
{
    cudaError_t error = handle ? context_ensure() : cudaErrorMemoryAllocation;
    if (!error)
        error = module_load((struct module *)handle);
    /* The caller ignores the result, and dereferences a null pointer next. */
    if (error)
        log_message("this program's __managed__ variables cannot be used: %s",
                    error_name(error_record(error, false)));
    return (char)!error;
}

/* nvcc's code calls this once, ignores failure, and passes the handle to __cudaLaunchKernel alone.
 * The host address cannot fail, and holds for every device and across resets. */
cudaError_t compiler_get_kernel(cudaKernel_t *kernel, const void *func)
{
    REQUIRE(kernel, cudaErrorInvalidValue);
    *kernel = (cudaKernel_t)func;
    return cudaSuccess;
}

/* A kernel's arguments may launch kernels as they are evaluated, so these form a stack. */
struct configuration {
    dim3 grid, block;
    size_t shared;
    cudaStream_t stream;
    struct configuration *previous;
};

static _Thread_local struct stack {
    struct configuration *top, bottom;
} configurations;

unsigned compiler_push_configuration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream)
{
    struct stack *stack = cache_tls_address(&configurations);
    struct configuration *previous = stack->top;
    struct configuration *top = previous ? malloc(sizeof *top) : &stack->bottom;
    REQUIRE(top, error_record(cudaErrorMemoryAllocation, false));
    *top = (struct configuration){grid, block, shared, stream, previous};
    stack->top = top;
    return cudaSuccess;
}

cudaError_t compiler_pop_configuration(dim3 *grid, dim3 *block, size_t *shared, void *stream)
{
    struct stack *stack = cache_tls_address(&configurations);
    struct configuration *top = stack->top;
    REQUIRE(top, cudaErrorMissingConfiguration);
    *grid = top->grid;
    *block = top->block;
    *shared = top->shared;
    *(cudaStream_t *)stream = top->stream;
    stack->top = top->previous;
    if (top->previous)
        free(top);
    return cudaSuccess;
}
