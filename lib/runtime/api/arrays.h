/* Creating, describing and freeing arrays and mipmapped arrays. */
#pragma once

#include "runtime/core/status.h"

cudaError_t array_create(cudaArray_t *array, const struct cudaChannelFormatDesc *desc,
                         struct cudaExtent extent, unsigned flags);
cudaError_t array_create_2d(cudaArray_t *array, const struct cudaChannelFormatDesc *desc,
                            size_t width, size_t height, unsigned flags);
cudaError_t array_free(cudaArray_t array);
cudaError_t array_get_info(struct cudaChannelFormatDesc *desc, struct cudaExtent *extent,
                           unsigned *flags, cudaArray_const_t array);
cudaError_t array_get_format(struct cudaChannelFormatDesc *desc, cudaArray_const_t array);
cudaError_t array_get_plane(cudaArray_t *plane, cudaArray_t array, unsigned index);
cudaError_t array_get_sparse_properties(struct cudaArraySparseProperties *properties,
                                        cudaArray_t array);
cudaError_t array_get_requirements(struct cudaArrayMemoryRequirements *requirements,
                                   cudaArray_t array, int device);

cudaError_t mipmap_create(cudaMipmappedArray_t *mipmap, const struct cudaChannelFormatDesc *desc,
                          struct cudaExtent extent, unsigned levels, unsigned flags);
cudaError_t mipmap_free(cudaMipmappedArray_t mipmap);
cudaError_t mipmap_get_level(cudaArray_t *array, cudaMipmappedArray_const_t mipmap, unsigned level);
cudaError_t mipmap_get_sparse_properties(struct cudaArraySparseProperties *properties,
                                         cudaMipmappedArray_t mipmap);
cudaError_t mipmap_get_requirements(struct cudaArrayMemoryRequirements *requirements,
                                    cudaMipmappedArray_t mipmap, int device);

/* Converts an array's format, extent and flags for the driver. */
cudaError_t array_describe(const struct cudaChannelFormatDesc *desc, struct cudaExtent extent,
                           unsigned flags, CUDA_ARRAY3D_DESCRIPTOR *descriptor);
