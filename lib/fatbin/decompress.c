#include "fatbin/decompress.h"

#include <limits.h>
#include <lz4.h>
#include <string.h>
#include <zstd.h>

bool fatbin_decompress(const struct fatbin_image *image, char *output)
{
    const size_t size = image->uncompressed_size;
    if (size > INT_MAX || image->size > INT_MAX)
        return false;
    switch (image->compression) {
    case FATBIN_UNCOMPRESSED:
        memcpy(output, image->data, size);
        return true;
    case FATBIN_LZ4:
        return LZ4_decompress_safe(image->data, output, (int)image->size, (int)size) == (int)size;
    case FATBIN_ZSTD:
        return ZSTD_decompress(output, size, image->data, image->size) == size;
    default:
        return false;
    }
}
