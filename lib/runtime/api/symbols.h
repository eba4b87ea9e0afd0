/* __device__, __constant__ and __managed__ variables. */
#pragma once

#include "runtime/api/stream_mode.h"

/* Checks a copy of `count` bytes at `offset` in a variable, and returns their address. `usual` is
 * the kind that such a copy has with host memory. */
cudaError_t symbol_resolve_range(const void *symbol, size_t count, size_t offset,
                                 enum cudaMemcpyKind kind, enum cudaMemcpyKind host_kind,
                                 void **address);

cudaError_t symbol_get_address(void **address, const void *symbol);
cudaError_t symbol_get_size(size_t *size, const void *symbol);
cudaError_t symbol_copy_to(const void *symbol, const void *src, size_t count, size_t offset,
                           enum cudaMemcpyKind kind, struct stream_mode mode);
cudaError_t symbol_copy_from(void *dst, const void *symbol, size_t count, size_t offset,
                             enum cudaMemcpyKind kind, struct stream_mode mode);
