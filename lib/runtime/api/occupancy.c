#include "runtime/api/occupancy.h"

#include "runtime/api/functions.h"
#include "runtime/api/launch.h"

ASSERT_SAME_VALUE(cudaOccupancyDisableCachingOverride, CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE);

cudaError_t occupancy_get_block_count(int *count, const void *func, int block_size, size_t shared)
{
    return occupancy_get_block_count_with_flags(count, func, block_size, shared,
                                                cudaOccupancyDefault);
}

cudaError_t occupancy_get_block_count_with_flags(int *count, const void *func, int block_size,
                                                 size_t shared, unsigned flags)
{
    CUfunction function;
    TRY(function_resolve_for_launch(func, NULL, &function));
    return from_driver(driver.cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        count, function, block_size, shared, flags));
}

cudaError_t occupancy_get_available_shared(size_t *shared, const void *func, int count,
                                           int block_size)
{
    CUfunction function;
    TRY(function_resolve_for_launch(func, NULL, &function));
    REQUIRE(shared, cudaErrorInvalidValue);
    return from_driver(
        driver.cuOccupancyAvailableDynamicSMemPerBlock(shared, function, count, block_size));
}

static cudaError_t query_clusters(const PFN_cuOccupancyMaxActiveClusters_v11070 *query, int *output,
                                  const void *func, const cudaLaunchConfig_t *config)
{
    CUfunction function;
    TRY(function_resolve_for_launch(func, NULL, &function));
    REQUIRE(config, cudaErrorInvalidValue);
    const CUlaunchConfig converted = launch_config_to_driver(config);
    return from_driver((*query)(output, function, &converted));
}

cudaError_t occupancy_get_cluster_size(int *size, const void *func,
                                       const cudaLaunchConfig_t *config)
{
    return query_clusters(&driver.cuOccupancyMaxPotentialClusterSize, size, func, config);
}

cudaError_t occupancy_get_cluster_count(int *count, const void *func,
                                        const cudaLaunchConfig_t *config)
{
    return query_clusters(&driver.cuOccupancyMaxActiveClusters, count, func, config);
}
