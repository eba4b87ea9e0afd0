#include "runtime/api/formats.h"

#include <string.h>
#include <sys/param.h>

enum { ANY_CHANNEL_COUNT = 0, BLOCK_WIDTH_TEXELS = 4 };

static const struct row {
    enum cudaChannelFormatKind kind;
    CUarray_format format;
    int bits;          /* Of the first channel. */
    unsigned channels; /* ANY stands for 1, 2 or 4. */
    enum texel texel;
    size_t block_bytes; /* Zero unless the format is block-compressed. */
} rows[] = {
#define ROW(kind, format, bits, channels, texel, block_bytes)                              \
    {                                                                                      \
        cudaChannelFormatKind##kind, CU_AD_FORMAT_##format, bits, channels, TEXEL_##texel, \
            block_bytes                                                                    \
    }
    ROW(Float, FLOAT, 32, ANY_CHANNEL_COUNT, FLOAT, 0),
    ROW(Float, HALF, 16, ANY_CHANNEL_COUNT, FLOAT, 0),
    ROW(Unsigned, UNSIGNED_INT8, 8, ANY_CHANNEL_COUNT, NARROW_INTEGER, 0),
    ROW(Unsigned, UNSIGNED_INT16, 16, ANY_CHANNEL_COUNT, NARROW_INTEGER, 0),
    ROW(Unsigned, UNSIGNED_INT32, 32, ANY_CHANNEL_COUNT, WIDE_INTEGER, 0),
    ROW(Signed, SIGNED_INT8, 8, ANY_CHANNEL_COUNT, NARROW_INTEGER, 0),
    ROW(Signed, SIGNED_INT16, 16, ANY_CHANNEL_COUNT, NARROW_INTEGER, 0),
    ROW(Signed, SIGNED_INT32, 32, ANY_CHANNEL_COUNT, WIDE_INTEGER, 0),
    ROW(NV12, NV12, 8, 3, VIDEO, 0),
    ROW(UnsignedNormalized8X1, UNORM_INT8X1, 8, 1, NORMALIZED, 0),
    ROW(UnsignedNormalized8X2, UNORM_INT8X2, 8, 2, NORMALIZED, 0),
    ROW(UnsignedNormalized8X4, UNORM_INT8X4, 8, 4, NORMALIZED, 0),
    ROW(UnsignedNormalized16X1, UNORM_INT16X1, 16, 1, NORMALIZED, 0),
    ROW(UnsignedNormalized16X2, UNORM_INT16X2, 16, 2, NORMALIZED, 0),
    ROW(UnsignedNormalized16X4, UNORM_INT16X4, 16, 4, NORMALIZED, 0),
    ROW(SignedNormalized8X1, SNORM_INT8X1, 8, 1, NORMALIZED, 0),
    ROW(SignedNormalized8X2, SNORM_INT8X2, 8, 2, NORMALIZED, 0),
    ROW(SignedNormalized8X4, SNORM_INT8X4, 8, 4, NORMALIZED, 0),
    ROW(SignedNormalized16X1, SNORM_INT16X1, 16, 1, NORMALIZED, 0),
    ROW(SignedNormalized16X2, SNORM_INT16X2, 16, 2, NORMALIZED, 0),
    ROW(SignedNormalized16X4, SNORM_INT16X4, 16, 4, NORMALIZED, 0),
    /* In spite of its name, NVIDIA's library reads this one as it does floats. */
    ROW(UnsignedNormalized1010102, UNORM_INT_101010_2, 10, 4, FLOAT, 0),
    ROW(UnsignedBlockCompressed1, BC1_UNORM, 8, 4, NORMALIZED, 8),
    ROW(UnsignedBlockCompressed1SRGB, BC1_UNORM_SRGB, 8, 4, NORMALIZED, 8),
    ROW(UnsignedBlockCompressed2, BC2_UNORM, 8, 4, NORMALIZED, 16),
    ROW(UnsignedBlockCompressed2SRGB, BC2_UNORM_SRGB, 8, 4, NORMALIZED, 16),
    ROW(UnsignedBlockCompressed3, BC3_UNORM, 8, 4, NORMALIZED, 16),
    ROW(UnsignedBlockCompressed3SRGB, BC3_UNORM_SRGB, 8, 4, NORMALIZED, 16),
    ROW(UnsignedBlockCompressed4, BC4_UNORM, 8, 1, NORMALIZED, 8),
    ROW(SignedBlockCompressed4, BC4_SNORM, 8, 1, NORMALIZED, 8),
    ROW(UnsignedBlockCompressed5, BC5_UNORM, 8, 2, NORMALIZED, 16),
    ROW(SignedBlockCompressed5, BC5_SNORM, 8, 2, NORMALIZED, 16),
    ROW(UnsignedBlockCompressed6H, BC6H_UF16, 16, 3, FLOAT, 16),
    ROW(SignedBlockCompressed6H, BC6H_SF16, 16, 3, FLOAT, 16),
    ROW(UnsignedBlockCompressed7, BC7_UNORM, 8, 4, NORMALIZED, 16),
    ROW(UnsignedBlockCompressed7SRGB, BC7_UNORM_SRGB, 8, 4, NORMALIZED, 16),
#undef ROW
};

static bool has_channels(const struct row *row, unsigned channels)
{
    if (row->channels != ANY_CHANNEL_COUNT)
        return channels == row->channels;
    return channels == 1 || channels == 2 || channels == 4;
}

static struct cudaChannelFormatDesc describe_channels(const struct row *row, unsigned channels)
{
    const int last = row->format == CU_AD_FORMAT_UNORM_INT_101010_2 ? 2 : row->bits;
    return format_create(row->bits, channels > 1 ? row->bits : 0, channels > 2 ? row->bits : 0,
                         channels > 3 ? last : 0, row->kind);
}

static const struct row *find_row(CUarray_format format)
{
    for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++)
        if (row->format == format)
            return row;
    return NULL;
}

struct cudaChannelFormatDesc format_create(int x, int y, int z, int w, enum cudaChannelFormatKind f)
{
    return (struct cudaChannelFormatDesc){x, y, z, w, f};
}

cudaError_t format_to_driver(const struct cudaChannelFormatDesc *desc, CUarray_format *format,
                             unsigned *channels)
{
    *channels = desc->w ? 4 : desc->z ? 3 : desc->y ? 2 : 1;
    for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++) {
        if (row->kind != desc->f || !has_channels(row, *channels))
            continue;
        const struct cudaChannelFormatDesc expected = describe_channels(row, *channels);
        if (memcmp(desc, &expected, sizeof expected) == 0) {
            *format = row->format;
            return cudaSuccess;
        }
    }
    return cudaErrorInvalidChannelDescriptor;
}

cudaError_t format_from_driver(CUarray_format format, unsigned channels,
                               struct cudaChannelFormatDesc *desc)
{
    const struct row *row = find_row(format);
    REQUIRE(row && channels >= 1 && channels <= 4, cudaErrorInvalidChannelDescriptor);
    *desc = describe_channels(row, channels);
    return cudaSuccess;
}

cudaError_t format_get_texel(CUarray_format format, enum texel *texel)
{
    const struct row *row = find_row(format);
    REQUIRE(row, cudaErrorInvalidChannelDescriptor);
    *texel = row->texel;
    return cudaSuccess;
}

cudaError_t format_get_element(CUarray_format format, unsigned channels, struct element *element)
{
    const struct row *row = find_row(format);
    REQUIRE(row, cudaErrorInvalidChannelDescriptor);
    const struct cudaChannelFormatDesc desc = describe_channels(row, channels);
    if (row->block_bytes)
        *element = (struct element){row->block_bytes, BLOCK_WIDTH_TEXELS, BLOCK_WIDTH_TEXELS};
    else
        *element = (struct element){(size_t)(desc.x + desc.y + desc.z + desc.w) / 8, 1, 1};
    return cudaSuccess;
}

static cudaError_t describe_array(CUarray array, CUDA_ARRAY3D_DESCRIPTOR *descriptor,
                                  struct element *element)
{
    TRY_DRIVER(cuArray3DGetDescriptor(descriptor, array));
    return format_get_element(descriptor->Format, descriptor->NumChannels, element);
}

cudaError_t array_get_element(CUarray array, struct element *element)
{
    CUDA_ARRAY3D_DESCRIPTOR descriptor;
    return describe_array(array, &descriptor, element);
}

cudaError_t array_get_row_bytes(CUarray array, size_t *bytes)
{
    CUDA_ARRAY3D_DESCRIPTOR descriptor;
    struct element element;
    TRY(describe_array(array, &descriptor, &element));
    *bytes = howmany(descriptor.Width, element.width) * element.bytes;
    return cudaSuccess;
}
