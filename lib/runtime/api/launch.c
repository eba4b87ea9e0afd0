#include "runtime/api/launch.h"

#include "driver/launch_limits.h"
#include "runtime/api/functions.h"
#include "runtime/core/major.h"
#include "runtime/core/thread_state.h"

ASSERT_SAME_SIZE(cudaLaunchAttribute, CUlaunchAttribute);
ASSERT_SAME_VALUE(cudaLaunchAttributeClusterDimension, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION);
ASSERT_SAME_VALUE(cudaLaunchAttributeMemSyncDomain, CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN);

cudaError_t launch_convert_result(CUresult result, dim3 grid, dim3 block)
{
    if (UNLIKELY(result == CUDA_ERROR_INVALID_VALUE) &&
        launch_find_violation(thread.context.device, (unsigned[]){grid.x, grid.y, grid.z},
                              (unsigned[]){block.x, block.y, block.z})
                .kind != LAUNCH_VALID)
        return INVALID_LAUNCH_DIMENSIONS;
    return from_driver(result);
}

typedef CUresult launch_function(const CUlaunchConfig *config, CUfunction function,
                                 void **arguments);

static inline CUresult launch_plain_kernel(const CUlaunchConfig *c, CUfunction function,
                                           void **arguments)
{
    return driver.cuLaunchKernel(function, c->gridDimX, c->gridDimY, c->gridDimZ, c->blockDimX,
                                 c->blockDimY, c->blockDimZ, c->sharedMemBytes, c->hStream,
                                 arguments, NULL);
}

static CUresult launch_cooperative_kernel(const CUlaunchConfig *c, CUfunction function,
                                          void **arguments)
{
    return driver.cuLaunchCooperativeKernel(function, c->gridDimX, c->gridDimY, c->gridDimZ,
                                            c->blockDimX, c->blockDimY, c->blockDimZ,
                                            c->sharedMemBytes, c->hStream, arguments);
}

static CUresult launch_kernel_with_attributes(const CUlaunchConfig *config, CUfunction function,
                                              void **arguments)
{
    return driver.cuLaunchKernelEx(config, function, arguments, NULL);
}

static inline cudaError_t submit_launch(launch_function *driver_launch,
                                        const cudaLaunchConfig_t *runtime_config, const void *func,
                                        void **arguments)
{
    CUfunction function;
    CUkernel kernel;
    TRY(function_resolve_for_launch(func, runtime_config->stream, &function));
    const CUlaunchConfig config = launch_config_to_driver(runtime_config);
    CUresult result = driver_launch(&config, function, arguments);
    /* The stream may be another context's. That rejection invalidates no capture. */
    if (LAUNCHES_ANY_HANDLE && UNLIKELY(result == CUDA_ERROR_INVALID_HANDLE) &&
        function_resolve_kernel(func, &kernel) == cudaSuccess && (CUfunction)kernel != function)
        result = driver_launch(&config, (CUfunction)kernel, arguments);
    return LIKELY(!result)
               ? cudaSuccess
               : launch_convert_result(result, runtime_config->gridDim, runtime_config->blockDim);
}

/* GPU-sharing hooks and older profilers intercept cuLaunchKernel, but not cuLaunchKernelEx. */
cudaError_t launch_kernel(const void *func, dim3 grid, dim3 block, void **arguments, size_t shared,
                          cudaStream_t stream)
{
    return submit_launch(launch_plain_kernel,
                         &(cudaLaunchConfig_t){grid, block, shared, .stream = stream}, func,
                         arguments);
}

cudaError_t launch_cooperative(const void *func, dim3 grid, dim3 block, void **arguments,
                               size_t shared, cudaStream_t stream)
{
    return submit_launch(launch_cooperative_kernel,
                         &(cudaLaunchConfig_t){grid, block, shared, .stream = stream}, func,
                         arguments);
}

CUlaunchConfig launch_config_to_driver(const cudaLaunchConfig_t *config)
{
    const dim3 grid = config->gridDim, block = config->blockDim;
    return (CUlaunchConfig){
        grid.x,
        grid.y,
        grid.z,
        block.x,
        block.y,
        block.z,
        .sharedMemBytes = (unsigned)config->dynamicSmemBytes,
        .hStream = config->stream,
        .attrs = (CUlaunchAttribute *)config->attrs,
        .numAttrs = config->numAttrs,
    };
}

cudaError_t launch_with_config(const cudaLaunchConfig_t *config, const void *func, void **arguments,
                               cudaStream_t default_stream)
{
    REQUIRE(config, cudaErrorInvalidValue);
    cudaLaunchConfig_t complete = *config;
    if (!complete.stream)
        complete.stream = default_stream;
    return submit_launch(launch_kernel_with_attributes, &complete, func, arguments);
}
