/* Identifies the CUDA runtime that a file is or contains, even if the file is stripped. */
#pragma once

#include "image.h"

bool image_has_nvidia_runtime(struct image image);
bool image_has_our_runtime(struct image image);

/* Returns the major version of the runtime in image, or 0 if it is unsupported. */
int image_get_runtime_major(struct image image);

/* Returns the release of NVIDIA's runtime in image, as cudaRuntimeGetVersion encodes it. A release
 * later than any in the table counts as the latest there. */
int image_get_runtime_release(struct image image, int major);
