/* Texture and surface objects. */
#pragma once

#include "runtime/core/status.h"

cudaError_t texture_create(cudaTextureObject_t *texture, const struct cudaResourceDesc *resource,
                           const struct cudaTextureDesc *desc,
                           const struct cudaResourceViewDesc *view);
cudaError_t texture_get_resource(struct cudaResourceDesc *resource, cudaTextureObject_t texture);
cudaError_t texture_get_desc(struct cudaTextureDesc *desc, cudaTextureObject_t texture);
cudaError_t texture_get_view(struct cudaResourceViewDesc *view, cudaTextureObject_t texture);
cudaError_t texture_get_max_linear_width(size_t *width, const struct cudaChannelFormatDesc *desc,
                                         int device);

cudaError_t surface_create(cudaSurfaceObject_t *surface, const struct cudaResourceDesc *resource);
cudaError_t surface_get_resource(struct cudaResourceDesc *resource, cudaSurfaceObject_t surface);
