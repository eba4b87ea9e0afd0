/* Finding a context, and each thread's stack of them. */
#include "core.h"

#include <stdlib.h>

/* A real driver may return a destroyed context's handle again, so a cache must not rely on it. */
KIND(context_kind, struct CUctx_st, .reuses_handles = true);

CUcontext context_get_current(void)
{
    return this_thread.depth ? this_thread.stack[this_thread.depth - 1] : NULL;
}

CUresult context_find(CUcontext *context)
{
    if (!*context)
        *context = context_get_current();
    /* A destroyed context stays in memory while it is current. */
    return UNLESS(
        *context && (*context == context_get_current() || object_is_live(*context, &context_kind)),
        CUDA_ERROR_INVALID_CONTEXT);
}

CUresult context_check(CUcontext context)
{
    REQUIRE(context, CUDA_ERROR_INVALID_CONTEXT);
    REQUIRE(context->active, CUDA_ERROR_CONTEXT_IS_DESTROYED);
    return context->fault;
}

CUresult context_resolve(CUcontext *context)
{
    TRY(context_find(context));
    return context_check(*context);
}

void context_set_fault(CUcontext context, CUresult error)
{
    if (!context->fault)
        context->fault = error;
    context->is_faulted = true;
}

void context_set_device_fault(CUcontext context, CUresult error)
{
    context_set_fault(context, error);
    devices[context->device].fault = context->fault;
}

CUresult context_push(CUcontext context)
{
    VALID(context);
    TRY(context_find(&context));
    TRY(thread_register());
    CUcontext *stack = reallocarray(this_thread.stack, this_thread.depth + 1, sizeof(CUcontext));
    ALLOCATED(stack);
    this_thread.stack = stack;
    stack[this_thread.depth++] = object_retain(context);
    return CUDA_SUCCESS;
}

CUresult context_pop(CUcontext *out)
{
    PUT_OPTIONAL(out, context_get_current());
    REQUIRE(this_thread.depth, CUDA_ERROR_INVALID_CONTEXT);
    object_release(this_thread.stack[--this_thread.depth]);
    return CUDA_SUCCESS;
}

CUresult context_set_current(CUcontext context)
{
    if (!this_thread.depth)
        return context ? context_push(context) : CUDA_SUCCESS;
    if (!context)
        return context_pop(NULL);
    TRY(context_find(&context));
    OBJECT_SET(this_thread.stack[this_thread.depth - 1], context);
    return CUDA_SUCCESS;
}
