/* Prints whether a call makes a context current in a thread that has none. */
#pragma once

#include "scenario.h"

#include <cuda.h>

static inline CUcontext current_context(void)
{
    CUcontext context = NULL;
    cuCtxGetCurrent(&context);
    return context;
}

static inline void unbind_context(void)
{
    cuCtxSetCurrent(NULL);
}

static inline void print_context_binding(void)
{
    puts(current_context() ? "  makes a context current" : "  leaves none current");
}

/* As PRINT_CALL, with no context current before the call. */
#define PRINT_UNBOUND_CALL(...) \
    (unbind_context(), scenario_print_call(#__VA_ARGS__, (__VA_ARGS__)), print_context_binding())
