/* Texture and surface objects. */
#pragma once

#include "../memory/arrays.h"

/* Only its block refers to it. The block's bytes are descriptor, and its address is the handle. */
struct texture {
    struct object object;
    CUDA_RESOURCE_DESC resource;
    CUDA_TEXTURE_DESC settings;
    CUDA_RESOURCE_VIEW_DESC view;
    struct simt_texture descriptor;
};

/* resource.c */
/* Sets the format and the levels of descriptor. view may be NULL. */
CUresult resource_describe(struct simt_texture *descriptor, const CUDA_RESOURCE_DESC *resource,
                           const CUDA_RESOURCE_VIEW_DESC *view);
CUresult resource_get_max_linear_width(size_t *out, CUarray_format format, unsigned channel_count);

/* texture.c */
CUresult texture_create(CUtexObject *out, const CUDA_RESOURCE_DESC *resource,
                        const CUDA_TEXTURE_DESC *settings, const CUDA_RESOURCE_VIEW_DESC *view);
CUresult surface_create(CUsurfObject *out, const CUDA_RESOURCE_DESC *resource);
/* magic selects textures or surfaces. Returns NULL for an invalid handle. */
const struct texture *texture_find(CUtexObject handle, uint32_t magic);
CUresult texture_destroy(CUtexObject handle, uint32_t magic);
