/* A workload that exercises every fast path. */
#pragma once

#include "code_spies.h"
#include "compiler_abi.h"
#include "mock_driver.h"
#include "suite.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

enum { STAGED_SIZE = 4 * MIB };

/* A host registration indicates that the runtime allocated a ring, and so stages copies. */
extern atomic_int host_registration_count;

/* Registers a module with one kernel, as nvcc-generated code does. `kernel` may be any address. */
void **kernel_register(const void *kernel);
cudaError_t kernel_launch(const void *kernel);

/* These return the first CUDA error. A data mismatch fails the test. */
cudaError_t copy_round_trip(size_t size);
cudaError_t reuse_blocks(void);

/* Copies enough bytes for the runtime to try to allocate a ring. */
void start_staging(void);

/* Returns the number after `label` in the /proc file at `path`. */
unsigned long long read_proc_field(const char *path, const char *label, int base);

/* Stores the thread ids of the runtime's running workers in `ids`, and returns their count. */
int find_workers(int ids[], int capacity);

#define WAIT_UNTIL(...)    \
    while (!(__VA_ARGS__)) \
    usleep(1000)
