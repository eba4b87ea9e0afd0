/* A libFuzzer harness for reading and decompressing fat binaries. */
#include "fatbin/decompress.h"

#include <stdlib.h>

enum { MAX_OUTPUT_BYTES = 1 << 20 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct fatbin_reader reader;
    struct fatbin_image image;
    char targets[20];
    if (!fatbin_open(&reader, data, size))
        return 0;
    if (fatbin_get_size(data) > size)
        abort();
    fatbin_list_targets(reader, targets, sizeof targets);
    if (fatbin_select_ptx(reader, 90, &image) && image.architecture > 90)
        abort();
    while (fatbin_read_image(&reader, &image) && image.uncompressed_size <= MAX_OUTPUT_BYTES) {
        char *output = malloc(image.uncompressed_size + 1);
        fatbin_decompress(&image, output);
        free(output);
    }
    return 0;
}
