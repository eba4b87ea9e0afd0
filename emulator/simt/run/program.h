/* A program's caches of decoded functions and analyzed kernels. */
#pragma once

#include "../code.h"

#include <pthread.h>

/* Entries are written once, under the program's lock, and read without it. */
struct function_cache {
    _Atomic(struct simt_code *) code;
    _Atomic(struct simt_kernel *) kernel;
};

struct simt_program {
    const struct ptx_program *source;
    pthread_mutex_t lock;
    struct function_cache functions[];
};

/* Returns one block for free, or NULL if memory runs out. */
struct simt_kernel *simt_analyze_kernel(const struct ptx_program *program, uint32_t function_index);
