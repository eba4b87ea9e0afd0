/* The one call on a memory pool that does more than forward. */
#pragma once

#include "runtime/core/status.h"

cudaError_t pool_set_access(cudaMemPool_t pool, const struct cudaMemAccessDesc *descriptors,
                            size_t count);
