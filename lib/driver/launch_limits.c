#include "driver/launch_limits.h"

static bool violates(struct launch_violation *violation, CUdevice device,
                     CUdevice_attribute x_attribute)
{
    int limit = -1;
    driver.cuDeviceGetAttribute(&limit, x_attribute + violation->axis, device);
    violation->limit = (unsigned)limit;
    return !violation->value || violation->value > violation->limit;
}

struct launch_violation launch_find_violation(CUdevice device, const unsigned grid[3],
                                              const unsigned block[3])
{
    struct launch_violation violation;
    for (unsigned axis = 0; axis < 3; axis++) {
        violation = (struct launch_violation){LAUNCH_GRID, axis, grid[axis], 0};
        if (violates(&violation, device, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X))
            return violation;
    }
    for (unsigned axis = 0; axis < 3; axis++) {
        violation = (struct launch_violation){LAUNCH_BLOCK, axis, block[axis], 0};
        if (violates(&violation, device, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X))
            return violation;
    }
    violation = (struct launch_violation){LAUNCH_THREAD_COUNT,
                                          .value = 1ULL * block[0] * block[1] * block[2]};
    return violates(&violation, device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK)
               ? violation
               : (struct launch_violation){LAUNCH_VALID, 0, 0, 0};
}
