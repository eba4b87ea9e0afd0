/* A device's limits on the dimensions of a launch. */
#pragma once

#include "driver/driver.h"

struct launch_violation {
    enum { LAUNCH_VALID, LAUNCH_GRID, LAUNCH_BLOCK, LAUNCH_THREAD_COUNT } kind;
    unsigned axis; /* 0 to 2, for a grid or a block. */
    unsigned long long value;
    unsigned limit;
};

/* Returns the first dimension that is 0 or exceeds its limit. */
struct launch_violation launch_find_violation(CUdevice device, const unsigned grid[3],
                                              const unsigned block[3]);
