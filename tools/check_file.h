/* Prints how one program or library uses CUDA, and which mechanism of the launcher applies. */
#pragma once

#include "binary.h"

struct findings {
    bool uses_cuda;
    bool has_obstacle;
    bool is_incomplete;
};

void check_file_report(const char *path, struct image image, const struct binary *binary,
                       struct findings *findings);
