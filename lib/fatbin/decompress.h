/* Decompresses a fat binary's images. Needs libzstd and liblz4. */
#pragma once

#include "fatbin/fatbin.h"

/* Writes image->uncompressed_size bytes to output. Returns false if the data is corrupt, has
 * another size, or uses an unknown compression. */
bool fatbin_decompress(const struct fatbin_image *image, char *output);
