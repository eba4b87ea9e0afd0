/* What an array's elements are: the runtime's channel descriptors and the driver's formats. */
#pragma once

#include "runtime/core/status.h"

/* The unit in which an array is stored and copied. */
struct element {
    size_t bytes;
    /* The texels that it spans: 4 by 4 in the block-compressed formats, else 1 by 1. */
    size_t width;
    size_t height;
};

/* How a texture may be read. */
enum texel {
    TEXEL_FLOAT,          /* As it is stored. */
    TEXEL_WIDE_INTEGER,   /* As it is stored, and unfiltered. */
    TEXEL_NARROW_INTEGER, /* Like a wide one, or normalized. */
    TEXEL_NORMALIZED,     /* Only normalized. */
    TEXEL_VIDEO,          /* Plane by plane, if at all. */
};

cudaError_t array_get_element(CUarray array, struct element *element);
cudaError_t array_get_row_bytes(CUarray array, size_t *bytes);

cudaError_t format_get_texel(CUarray_format format, enum texel *texel);
cudaError_t format_get_element(CUarray_format format, unsigned channels, struct element *element);

cudaError_t format_to_driver(const struct cudaChannelFormatDesc *desc, CUarray_format *format,
                             unsigned *channels);
cudaError_t format_from_driver(CUarray_format format, unsigned channels,
                               struct cudaChannelFormatDesc *desc);

struct cudaChannelFormatDesc format_create(int x, int y, int z, int w,
                                           enum cudaChannelFormatKind f);
