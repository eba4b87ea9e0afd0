/* From a registered kernel or variable to the driver's handles for it, and back. */
#pragma once

#include "runtime/core/thread_state.h"
#include "runtime/registry/symbols.h"

static inline struct binding *binding_find(const struct symbol *symbol, CUcontext context)
{
    struct binding *binding = symbol->bindings;
    while (binding && binding->context != context)
        binding = binding->next;
    return binding;
}

cudaError_t symbol_bind_slow(struct symbol *symbol, const struct context *context,
                             const struct binding **binding);

/* For the current context. Takes no lock after the first time. */
static inline cudaError_t symbol_bind(struct symbol *symbol, const struct context *context,
                                      const struct binding **binding)
{
    *binding = binding_find(symbol, context->handle);
    if (LIKELY(*binding && (*binding)->context_id == context->id))
        return cudaSuccess;
    return symbol_bind_slow(symbol, context, binding);
}

/* Fills in a binding for any kernel, in the current context. */
cudaError_t kernel_bind(CUkernel kernel, struct binding *binding);

/* Null unless a kernel was registered at this host address. */
static inline struct symbol *kernel_find(const void *host)
{
    struct symbol *symbol = symbol_find(host);
    return symbol && symbol->kind == SYMBOL_KERNEL ? symbol : NULL;
}

/* A kernel's handle for every context. */
cudaError_t symbol_get_kernel(struct symbol *symbol, CUkernel *kernel);

/* The host address of a registered kernel, given its CUkernel or a CUfunction of it; else null. */
const void *kernel_get_host_address(const void *handle);
