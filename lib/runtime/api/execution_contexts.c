/* These calls name their context, so they leave the current one as it is. */
#include "runtime/api/execution_contexts.h"

#include "runtime/context/context.h"

/* CUDA 13.1 put new members in the reserved bytes of the driver's older struct. */
ASSERT_SAME_SIZE(cudaDevResource, CUdevResource);
static_assert(offsetof(cudaDevResource, sm) == offsetof(CUdevResource, sm), "resources are alike");
ASSERT_SAME_VALUE(cudaDevResourceTypeSm, CU_DEV_RESOURCE_TYPE_SM);

/* The handle of a primary context outlives a reset, so using it brings the context back. */
static cudaError_t ensure_primary(cudaExecutionContext_t ctx)
{
    int device;
    CUcontext primary;
    TRY(execution_context_get_device(&device, ctx));
    return context_get_primary(device, &primary);
}

/* Sets NULL for a primary context. The driver reports this only for a stream. */
static cudaError_t find_green_context(cudaExecutionContext_t ctx, CUgreenCtx *green)
{
    TRY(ensure_primary(ctx));
    TRY_DRIVER(cuCtxPushCurrent(to_driver_context(ctx)));
    const CUresult result = driver.cuStreamGetGreenCtx(NULL, green);
    TRY_DRIVER(cuCtxPopCurrent(&(CUcontext){NULL}));
    return from_driver(result);
}

cudaError_t execution_context_get_primary(cudaExecutionContext_t *ctx, int device)
{
    CUcontext primary;
    REQUIRE(ctx, cudaErrorInvalidValue);
    TRY(context_get_primary(device, &primary));
    *ctx = (cudaExecutionContext_t)primary;
    return cudaSuccess;
}

cudaError_t execution_context_create(cudaExecutionContext_t *ctx, cudaDevResourceDesc_t description,
                                     int device, unsigned flags)
{
    CUgreenCtx green;
    CUcontext handle;
    REQUIRE(ctx && description && !flags, cudaErrorInvalidValue);
    TRY(runtime_ensure());
    /* The driver of CUDA 13.0 requires this flag. */
    TRY_DRIVER(cuGreenCtxCreate(&green, description, device, CU_GREEN_CTX_DEFAULT_STREAM));
    const CUresult result = driver.cuCtxFromGreenCtx(&handle, green);
    if (result == CUDA_SUCCESS)
        *ctx = (cudaExecutionContext_t)handle;
    else
        driver.cuGreenCtxDestroy(green);
    return from_driver(result);
}

cudaError_t execution_context_destroy(cudaExecutionContext_t ctx)
{
    CUgreenCtx green;
    TRY(find_green_context(ctx, &green));
    REQUIRE(green, cudaErrorInvalidValue);
    return from_driver(driver.cuGreenCtxDestroy(green));
}

cudaError_t execution_context_get_device(int *device, cudaExecutionContext_t ctx)
{
    REQUIRE(ctx && device, cudaErrorInvalidValue);
    TRY(runtime_ensure());
    return from_driver(driver.cuCtxGetDeviceOf(device, to_driver_context(ctx)));
}

cudaError_t execution_context_get_id(cudaExecutionContext_t ctx, unsigned long long *id)
{
    TRY(ensure_primary(ctx));
    return from_driver(driver.cuCtxGetId(to_driver_context(ctx), id));
}

cudaError_t execution_context_get_resource(cudaExecutionContext_t ctx, cudaDevResource *resource,
                                           enum cudaDevResourceType type)
{
    TRY(ensure_primary(ctx));
    return from_driver(driver.cuCtxGetDevResource(to_driver_context(ctx), (CUdevResource *)resource,
                                                  (CUdevResourceType)type));
}

static cudaError_t create_primary_stream(cudaStream_t *stream, CUcontext primary, unsigned flags,
                                         int priority)
{
    TRY_DRIVER(cuCtxPushCurrent(primary));
    const CUresult result = driver.cuStreamCreateWithPriority(stream, flags, priority);
    TRY_DRIVER(cuCtxPopCurrent(&primary));
    return from_driver(result);
}

cudaError_t execution_context_create_stream(cudaStream_t *stream, cudaExecutionContext_t ctx,
                                            unsigned flags, int priority)
{
    CUgreenCtx green;
    REQUIRE(stream, cudaErrorInvalidValue);
    TRY(find_green_context(ctx, &green));
    if (!green)
        return create_primary_stream(stream, to_driver_context(ctx), flags, priority);
    return from_driver(
        driver.cuGreenCtxStreamCreate(stream, green, flags | CU_STREAM_NON_BLOCKING, priority));
}

cudaError_t execution_context_synchronize(cudaExecutionContext_t ctx)
{
    TRY(ensure_primary(ctx));
    return from_driver(driver.cuCtxSynchronizeOf(to_driver_context(ctx)));
}

cudaError_t execution_context_record_event(cudaExecutionContext_t ctx, cudaEvent_t event)
{
    TRY(ensure_primary(ctx));
    return from_driver(driver.cuCtxRecordEvent(to_driver_context(ctx), event));
}

cudaError_t execution_context_wait_event(cudaExecutionContext_t ctx, cudaEvent_t event)
{
    TRY(ensure_primary(ctx));
    return from_driver(driver.cuCtxWaitEvent(to_driver_context(ctx), event));
}

/* Through the stream's context, since the driver's own call for this is newer than 13.0. */
cudaError_t stream_get_resource(cudaStream_t stream, cudaDevResource *resource,
                                enum cudaDevResourceType type)
{
    CUcontext owner;
    const bool is_default = (uintptr_t)stream <= (uintptr_t)CU_STREAM_PER_THREAD;
    TRY(is_default ? context_ensure() : runtime_ensure());
    REQUIRE(resource, cudaErrorInvalidValue);
    TRY_DRIVER(cuStreamGetCtx(stream, &owner));
    REQUIRE(type == cudaDevResourceTypeSm, cudaErrorInvalidResourceType);
    return execution_context_get_resource((cudaExecutionContext_t)owner, resource, type);
}

cudaError_t resources_describe(cudaDevResourceDesc_t *description, cudaDevResource *resources,
                               unsigned count)
{
    TRY(runtime_ensure());
    REQUIRE(description && resources && count, cudaErrorInvalidValue);
    return from_driver(
        driver.cuDevResourceGenerateDesc(description, (CUdevResource *)resources, count));
}
