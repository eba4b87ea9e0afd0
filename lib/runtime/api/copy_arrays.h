/* Copies to, from and between arrays. x offsets and widths count bytes. */
#pragma once

#include "runtime/api/stream_mode.h"

cudaError_t copy_2d_to_array(cudaArray_t dst, size_t x, size_t y, const void *src, size_t pitch,
                             size_t width, size_t height, enum cudaMemcpyKind kind,
                             struct stream_mode mode);
cudaError_t copy_2d_from_array(void *dst, size_t pitch, cudaArray_const_t src, size_t x, size_t y,
                               size_t width, size_t height, enum cudaMemcpyKind kind,
                               struct stream_mode mode);
cudaError_t copy_2d_between_arrays(cudaArray_t dst, size_t dst_x, size_t dst_y,
                                   cudaArray_const_t src, size_t src_x, size_t src_y, size_t width,
                                   size_t height, enum cudaMemcpyKind kind,
                                   struct stream_mode mode);

/* These copy a range of bytes that wraps from one row to the next. */
cudaError_t copy_to_array(cudaArray_t dst, size_t x, size_t y, const void *src, size_t size,
                          enum cudaMemcpyKind kind, struct stream_mode mode);
cudaError_t copy_from_array(void *dst, cudaArray_const_t src, size_t x, size_t y, size_t size,
                            enum cudaMemcpyKind kind, struct stream_mode mode);
cudaError_t copy_between_arrays(cudaArray_t dst, size_t dst_x, size_t dst_y, cudaArray_const_t src,
                                size_t src_x, size_t src_y, size_t size, enum cudaMemcpyKind kind,
                                struct stream_mode mode);
