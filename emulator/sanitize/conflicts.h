/* Compares an access with the earlier ones in a shadow, and records it there. */
#pragma once

#include "ordering.h"

/* What all lanes of an instruction, or all rows of a copy, have in common. */
struct accessor {
    struct sanitizer_task *task;
    const struct block_order *order; /* NULL outside kernels */
    struct tick_window window;
    shadow_cell cell; /* without thread and bytes */
    bool is_write, is_strong;
};

/* Consecutive threads that access consecutive elements. */
struct access_run {
    struct shadow *shadow;
    size_t offset, element_bytes;
    uint32_t first_thread, thread_count;
    const char *values; /* what a kernel is about to store; otherwise NULL */
};

/* With run->values, a weak store takes effect here, before it is recorded. A thread that sees the
   record can then compare its own value with the one in memory. */
void conflicts_check_run(const struct accessor *accessor, const struct access_run *run);
/* The same for threads that each access the whole word at its address. shadow is not freed. */
void conflicts_check_words(const struct accessor *accessor, const struct access_run *run,
                           const uint64_t *addresses);
void conflicts_check_free(const struct accessor *accessor, struct shadow *shadow);

/* One word of one thread's access. */
struct word_access {
    struct shadow *shadow;
    size_t word;
    shadow_cell cell;
    const char *value, *memory; /* of a store: all its new bytes, and where they go */
    size_t size;
};

/* resolution.c. Reports access and old, unless they are ordered or harmless. */
void conflicts_resolve(const struct accessor *accessor, struct word_access access, shadow_cell old);
