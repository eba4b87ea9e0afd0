/* Launch attributes. Those that only tune scheduling are validated and have no effect. */
#include "kernels.h"

static CUresult check_cooperative(const struct launch *launch)
{
    const uint32_t *grid = launch->grid_size;
    return UNLESS((uint64_t)grid[0] * grid[1] * grid[2] <=
                      (uint64_t)launch_count_resident_blocks(launch),
                  CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
}

static CUresult check_cluster_size(const struct launch *launch, const unsigned size[3])
{
    for (int i = 0; i < 3; i++)
        REQUIRE(!size[i] || launch->grid_size[i] % size[i] == 0, CUDA_ERROR_INVALID_CLUSTER_SIZE);
    REQUIRE_SUPPORTED(size[0] <= 1 && size[1] <= 1 && size[2] <= 1, "thread block clusters");
    return CUDA_SUCCESS;
}

static CUresult check_attribute(const struct launch *launch, const CUlaunchAttribute *attribute)
{
    const CUlaunchAttributeValue *value = &attribute->value;
    switch (attribute->id) {
    case CU_LAUNCH_ATTRIBUTE_COOPERATIVE:
        return value->cooperative ? check_cooperative(launch) : CUDA_SUCCESS;
    case CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION:
        return check_cluster_size(
            launch, (unsigned[]){value->clusterDim.x, value->clusterDim.y, value->clusterDim.z});
    case CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT:
        return event_check(value->programmaticEvent.event);
    case CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT:
        return event_check(value->launchCompletionEvent.event);
    case CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE:
        REQUIRE_SUPPORTED(!value->deviceUpdatableKernelNode.deviceUpdatable,
                          "device-updatable kernel nodes");
        return CUDA_SUCCESS;
    default:
        return UNLESS((unsigned)attribute->id <= CU_LAUNCH_ATTRIBUTE_NVLINK_UTIL_CENTRIC_SCHEDULING,
                      CUDA_ERROR_INVALID_VALUE);
    }
}

CUresult launch_check_runnable(const struct launch *launch)
{
    unsigned required_cluster_size[3];
    TRY(execution_check_function(launch->function));
    for (unsigned i = 0; i < launch->attribute_count; i++)
        TRY(check_attribute(launch, &launch->attributes[i]));
    for (unsigned i = 0; i < 3; i++)
        required_cluster_size[i] = (unsigned)function_get_value(
            launch->function, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH + i);
    return check_cluster_size(launch, required_cluster_size);
}
