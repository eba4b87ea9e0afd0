/* The host code that made an allocation or submitted a task. */
#pragma once

#include "util/symbolizer.h"

#include <stddef.h>

enum { HOST_STACK_DEPTH = 24 };

struct host_stack {
    void *frames[HOST_STACK_DEPTH]; /* innermost first, and then NULL */
};

/* The result is interned. */
const struct host_stack *host_stack_capture(void);
/* Fills frames with the program's own, up to main, and returns their number. Not thread-safe. */
size_t host_stack_symbolize(const struct host_stack *stack,
                            const struct code_location *frames[HOST_STACK_DEPTH]);
