#include "runtime/api/streams.h"

#include "runtime/context/context.h"

#include <stdlib.h>

ASSERT_SAME_SIZE(cudaStreamAttrValue, CUstreamAttrValue);

struct callback {
    cudaStreamCallback_t function;
    cudaStream_t stream;
    void *data;
};

cudaError_t stream_create(cudaStream_t *stream)
{
    TRY(context_ensure());
    return from_driver(driver.cuStreamCreate(stream, CU_STREAM_DEFAULT));
}

cudaError_t stream_get_device(cudaStream_t stream, int *device)
{
    const bool is_default = !stream || stream == cudaStreamLegacy || stream == cudaStreamPerThread;
    TRY(is_default ? context_ensure() : runtime_ensure());
    REQUIRE(device, cudaErrorInvalidValue);
    return from_driver(driver.cuStreamGetDevice(stream, device));
}

/* The callback receives the handle that the program passed, which a per-thread variant has
 * replaced. */
static void invoke_callback(CUstream stream __attribute__((unused)), CUresult status,
                            void *argument)
{
    const struct callback callback = *(struct callback *)argument;
    free(argument);
    callback.function(callback.stream, from_driver(status), callback.data);
}

cudaError_t stream_add_callback(cudaStream_t stream, cudaStreamCallback_t function, void *data,
                                unsigned flags, cudaStream_t default_stream)
{
    TRY(context_ensure());
    REQUIRE(function, cudaErrorInvalidValue);
    struct callback *callback = malloc(sizeof *callback);
    REQUIRE(callback, cudaErrorMemoryAllocation);
    *callback = (struct callback){function, stream, data};
    const CUresult result = driver.cuStreamAddCallback(stream ? stream : default_stream,
                                                       invoke_callback, callback, flags);
    if (result != CUDA_SUCCESS)
        free(callback);
    return from_driver(result);
}

cudaError_t event_create(cudaEvent_t *event)
{
    TRY(context_ensure());
    return from_driver(driver.cuEventCreate(event, CU_EVENT_DEFAULT));
}

cudaError_t event_get_elapsed_time(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
    TRY(runtime_ensure());
    REQUIRE(milliseconds, cudaErrorInvalidValue);
    return from_driver(driver.cuEventElapsedTime(milliseconds, start, end));
}
