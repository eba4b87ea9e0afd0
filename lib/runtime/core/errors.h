/* The error codes, and each thread's last error. */
#pragma once

#include "runtime/core/status.h"

#include <stdatomic.h>

/* How many threads have a last error, or ended with one. While none has, no thread need find its
 * own storage. */
extern atomic_size_t pending_error_count;

/* Null for a code that this major version does not have. */
const char *error_name(cudaError_t error);

/* Returns the thread's last error, and clears it. */
cudaError_t error_clear(void);

/* Sets the thread's last error, and returns the entry point's result. is_release is its trait. */
__attribute__((cold)) cudaError_t error_record(cudaError_t error, bool is_release);
