#include "runtime/api/cuda12.h"

#include "runtime/api/device_queries.h"
#include "runtime/api/external.h"
#include "runtime/api/functions.h"
#include "runtime/api/launch.h"
#include "runtime/context/context.h"

#include <stdlib.h>
#include <string.h>

/* Devices */

/* The struct of CUDA 11 ended where hostRegisterSupported starts. */
cudaError_t device_get_properties_v1(struct cudaDeviceProp *properties, int device)
{
    return device_get_partial_properties(properties, device,
                                         offsetof(struct cudaDeviceProp, hostRegisterSupported));
}

/* Every device that CUDA 12 supports has the host's doubles, so there is nothing to convert. */
cudaError_t device_convert_double(const double *value __attribute__((unused)))
{
    return runtime_ensure();
}

/* Events */

cudaError_t event_get_elapsed_time_v1(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
    TRY(context_ensure());
    REQUIRE(milliseconds, cudaErrorInvalidValue);
    return from_driver(driver.cuEventElapsedTimeOriginal(milliseconds, start, end));
}

/* Kernels */

/* Each launch names its device by its stream. */
static cudaError_t resolve_in_stream(const struct cudaLaunchParams *launch, CUfunction *function)
{
    CUcontext owner, previous;
    REQUIRE(launch->stream, cudaErrorInvalidResourceHandle);
    TRY_DRIVER(cuStreamGetCtx(launch->stream, &owner));
    TRY_DRIVER(cuCtxGetCurrent(&previous));
    TRY_DRIVER(cuCtxSetCurrent(owner));
    const cudaError_t error = function_resolve(launch->func, function);
    driver.cuCtxSetCurrent(previous);
    return error;
}

cudaError_t launch_on_devices(const struct cudaLaunchParams *launches, unsigned count,
                              unsigned flags)
{
    CUDA_LAUNCH_PARAMS converted[MAX_DEVICE_COUNT];
    TRY(context_ensure());
    REQUIRE(launches && count && count <= (unsigned)runtime_device_count, cudaErrorInvalidValue);
    for (unsigned i = 0; i < count; i++) {
        const struct cudaLaunchParams *launch = &launches[i];
        const dim3 grid = launch->gridDim, block = launch->blockDim;
        CUfunction function;
        REQUIRE(launch->func == launches->func, cudaErrorInvalidValue);
        TRY(resolve_in_stream(launch, &function));
        converted[i] =
            (CUDA_LAUNCH_PARAMS){function,       grid.x,      grid.y,  grid.z,
                                 block.x,        block.y,     block.z, (unsigned)launch->sharedMem,
                                 launch->stream, launch->args};
    }
    return launch_convert_result(
        driver.cuLaunchCooperativeKernelMultiDevice(converted, count, flags), launches->gridDim,
        launches->blockDim);
}

/* Interoperation */

/* These parameters have since gained reserved fields, before their flags and after. */
cudaError_t external_signal_v1(const cudaExternalSemaphore_t *semaphores,
                               const struct cudaExternalSemaphoreSignalParams_v1 *parameters,
                               unsigned count, cudaStream_t stream)
{
    REQUIRE(parameters, cudaErrorInvalidValue);
    struct cudaExternalSemaphoreSignalParams *signals = calloc(count, sizeof *signals);
    REQUIRE(signals || !count, cudaErrorMemoryAllocation);
    for (unsigned i = 0; i < count; i++) {
        memcpy(&signals[i].params, &parameters[i].params, sizeof parameters->params);
        signals[i].flags = parameters[i].flags;
    }
    const cudaError_t error = external_signal(semaphores, signals, count, stream);
    free(signals);
    return error;
}

cudaError_t external_wait_v1(const cudaExternalSemaphore_t *semaphores,
                             const struct cudaExternalSemaphoreWaitParams_v1 *parameters,
                             unsigned count, cudaStream_t stream)
{
    REQUIRE(parameters, cudaErrorInvalidValue);
    struct cudaExternalSemaphoreWaitParams *waits = calloc(count, sizeof *waits);
    REQUIRE(waits || !count, cudaErrorMemoryAllocation);
    for (unsigned i = 0; i < count; i++) {
        memcpy(&waits[i].params, &parameters[i].params, sizeof parameters->params);
        waits[i].flags = parameters[i].flags;
    }
    const cudaError_t error = external_wait(semaphores, waits, count, stream);
    free(waits);
    return error;
}
