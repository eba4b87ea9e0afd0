/* CUDA arrays. An array's elements are a device block whose address the program never sees, with
   no padding between rows or slices. */
#pragma once

#include "../simt/texture/descriptor.h"
#include "memory.h"

struct array_format {
    uint8_t channel_kind, channel_bytes; /* channel_bytes is 0 if kernels cannot sample it */
    uint8_t channel_count, element_bytes;
    uint8_t element_width; /* and height, in texels: 4 if it is block-compressed */
};

struct CUarray_st {
    struct object object;
    CUDA_ARRAY3D_DESCRIPTOR descriptor;
    struct array_format format;
    struct extent extent; /* in bytes, rows and slices */
    struct block *block;
    bool is_level;
};

struct CUmipmappedArray_st {
    struct object object;
    unsigned level_count;
    CUarray levels[SIMT_MAX_TEXTURE_LEVELS];
};

static inline bool array_has_layers(const CUDA_ARRAY3D_DESCRIPTOR *descriptor)
{
    return descriptor->Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP);
}

/* array_format.c */
CUresult array_find_format(struct array_format *out, CUarray_format format, unsigned channel_count);
CUresult array_check_shape(const CUDA_ARRAY3D_DESCRIPTOR *descriptor, bool is_mipmapped);

/* array.c */
extern struct kind array_kind, mipmap_kind;
CUresult array_create(CUarray *out, const CUDA_ARRAY3D_DESCRIPTOR *descriptor);
CUresult array_check(CUarray array);
CUresult array_destroy(CUarray array);
CUresult array_get_2d_descriptor(CUDA_ARRAY_DESCRIPTOR *out, CUarray array);
CUresult mipmap_create(CUmipmappedArray *out, const CUDA_ARRAY3D_DESCRIPTOR *descriptor,
                       unsigned level_count);
CUresult mipmap_check(CUmipmappedArray mipmap);
CUresult mipmap_destroy(CUmipmappedArray mipmap);
