/* The formats and the shapes that an array can have. */
#include "arrays.h"

enum { COMPRESSED_BLOCK_TEXELS = 4 };

/* A channel count of 0 stands for 1, 2 or 4. */
#define PLAIN(name, kind, bytes, count) \
    [CU_AD_FORMAT_##name] = {SIMT_CHANNEL_##kind, bytes, count, 0, 1}
#define NORMALIZED(name, kind, bytes)                                 \
    PLAIN(name##X1, kind, bytes, 1), PLAIN(name##X2, kind, bytes, 2), \
        PLAIN(name##X4, kind, bytes, 4)
#define COMPRESSED(name, count, bytes) \
    [CU_AD_FORMAT_##name] = {0, 0, count, bytes, COMPRESSED_BLOCK_TEXELS}

static const struct array_format formats[] = {
    PLAIN(UNSIGNED_INT8, UNSIGNED, 1, 0),
    PLAIN(UNSIGNED_INT16, UNSIGNED, 2, 0),
    PLAIN(UNSIGNED_INT32, UNSIGNED, 4, 0),
    PLAIN(SIGNED_INT8, SIGNED, 1, 0),
    PLAIN(SIGNED_INT16, SIGNED, 2, 0),
    PLAIN(SIGNED_INT32, SIGNED, 4, 0),
    PLAIN(HALF, FLOAT, 2, 0),
    PLAIN(FLOAT, FLOAT, 4, 0),
    NORMALIZED(UNORM_INT8, UNSIGNED_NORMALIZED, 1),
    NORMALIZED(UNORM_INT16, UNSIGNED_NORMALIZED, 2),
    NORMALIZED(SNORM_INT8, SIGNED_NORMALIZED, 1),
    NORMALIZED(SNORM_INT16, SIGNED_NORMALIZED, 2),
    [CU_AD_FORMAT_UNORM_INT_101010_2] = {0, 0, 4, 4, 1},
    COMPRESSED(BC1_UNORM, 4, 8),
    COMPRESSED(BC1_UNORM_SRGB, 4, 8),
    COMPRESSED(BC2_UNORM, 4, 16),
    COMPRESSED(BC2_UNORM_SRGB, 4, 16),
    COMPRESSED(BC3_UNORM, 4, 16),
    COMPRESSED(BC3_UNORM_SRGB, 4, 16),
    COMPRESSED(BC4_UNORM, 1, 8),
    COMPRESSED(BC4_SNORM, 1, 8),
    COMPRESSED(BC5_UNORM, 2, 16),
    COMPRESSED(BC5_SNORM, 2, 16),
    COMPRESSED(BC6H_UF16, 3, 16),
    COMPRESSED(BC6H_SF16, 3, 16),
    COMPRESSED(BC7_UNORM, 4, 16),
    COMPRESSED(BC7_UNORM_SRGB, 4, 16),
};

static bool is_video_format(CUarray_format format)
{
    return (format >= CU_AD_FORMAT_P010 && format <= CU_AD_FORMAT_Y410) ||
           (format >= CU_AD_FORMAT_NV12 && format <= CU_AD_FORMAT_YUV444_16bit_SemiPlanar);
}

CUresult array_find_format(struct array_format *out, CUarray_format format, unsigned channel_count)
{
    REQUIRE_SUPPORTED(!is_video_format(format), "arrays with a YUV format");
    VALID((size_t)format < COUNT_OF(formats) && formats[format].element_width);
    *out = formats[format];
    VALID(out->channel_count ? channel_count == out->channel_count
                             : channel_count == 1 || channel_count == 2 || channel_count == 4);
    out->channel_count = (uint8_t)channel_count;
    if (out->channel_bytes)
        out->element_bytes = (uint8_t)(out->channel_bytes * channel_count);
    return CUDA_SUCCESS;
}

/* The attributes that limit the width, the height and the depth. With 0 the size must be 0. */
struct size_limits {
    CUdevice_attribute attributes[3];
};

#define LIMIT(name) CU_DEVICE_ATTRIBUTE_MAXIMUM_##name
#define LIMITS(...) ((struct size_limits){{__VA_ARGS__}})

static struct size_limits get_limits(const CUDA_ARRAY3D_DESCRIPTOR *descriptor, bool is_mipmapped)
{
    if (array_has_layers(descriptor))
        return LIMITS(LIMIT(TEXTURE2D_LAYERED_WIDTH), LIMIT(TEXTURE2D_LAYERED_HEIGHT),
                      LIMIT(TEXTURE2D_LAYERED_LAYERS));
    if (descriptor->Flags & CUDA_ARRAY3D_TEXTURE_GATHER)
        return LIMITS(LIMIT(TEXTURE2D_GATHER_WIDTH), LIMIT(TEXTURE2D_GATHER_HEIGHT));
    if (descriptor->Depth > (size_t)device_get_fixed_attribute(LIMIT(TEXTURE3D_DEPTH)))
        return LIMITS(LIMIT(TEXTURE3D_WIDTH_ALTERNATE), LIMIT(TEXTURE3D_HEIGHT_ALTERNATE),
                      LIMIT(TEXTURE3D_DEPTH_ALTERNATE));
    if (descriptor->Depth)
        return LIMITS(LIMIT(TEXTURE3D_WIDTH), LIMIT(TEXTURE3D_HEIGHT), LIMIT(TEXTURE3D_DEPTH));
    if (is_mipmapped)
        return LIMITS(LIMIT(TEXTURE2D_MIPMAPPED_WIDTH), LIMIT(TEXTURE2D_MIPMAPPED_HEIGHT));
    return LIMITS(LIMIT(TEXTURE2D_WIDTH), LIMIT(TEXTURE2D_HEIGHT));
}

static CUresult check_flags(const CUDA_ARRAY3D_DESCRIPTOR *descriptor)
{
    const unsigned flags = descriptor->Flags;
    VALID(flags < 2 * CUDA_ARRAY3D_VIDEO_ENCODE_DECODE);
    REQUIRE_SUPPORTED(!(flags & (CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING)),
                      "sparse arrays and arrays with deferred mapping");
    VALID(!(flags & CUDA_ARRAY3D_TEXTURE_GATHER) || (descriptor->Height && !descriptor->Depth));
    if (flags & CUDA_ARRAY3D_CUBEMAP)
        VALID(descriptor->Width == descriptor->Height &&
              (flags & CUDA_ARRAY3D_LAYERED ? descriptor->Depth % SIMT_CUBE_FACE_COUNT == 0
                                            : descriptor->Depth == SIMT_CUBE_FACE_COUNT));
    return CUDA_SUCCESS;
}

CUresult array_check_shape(const CUDA_ARRAY3D_DESCRIPTOR *descriptor, bool is_mipmapped)
{
    VALID(descriptor && descriptor->Width);
    VALID(array_has_layers(descriptor) ? descriptor->Depth
                                       : descriptor->Height || !descriptor->Depth);
    TRY(check_flags(descriptor));
    const struct size_limits limits = get_limits(descriptor, is_mipmapped);
    const size_t sizes[] = {descriptor->Width, descriptor->Height, descriptor->Depth};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        VALID(sizes[i] <= (size_t)device_get_fixed_attribute(limits.attributes[i]));
    return CUDA_SUCCESS;
}
