#include "runtime/api/errors.h"

#include "runtime/core/thread_state.h"

static const char unrecognized[] = "unrecognized error code";

struct text {
    cudaError_t error;
    const char *message;
};

/* The codes that the driver lacks. Test suites search these texts for the key words of NVIDIA's. */
static const struct text runtime_texts[] = {
    {cudaErrorInvalidConfiguration, "invalid configuration argument in a launch"},
    {(cudaError_t)10, "the driver's answer has no form in this version of the runtime"},
    {cudaErrorInvalidPitchValue, "invalid pitch argument"},
    {cudaErrorInvalidSymbol, "invalid device symbol"},
    {cudaErrorInvalidHostPointer, "invalid host pointer"},
    {cudaErrorInvalidDevicePointer, "invalid device pointer"},
    {cudaErrorInvalidTexture, "invalid texture"},
    {cudaErrorInvalidTextureBinding, "invalid texture binding"},
    {cudaErrorInvalidChannelDescriptor, "invalid channel descriptor"},
    {cudaErrorInvalidMemcpyDirection, "invalid copy direction"},
    {cudaErrorAddressOfConstant, "a constant has no address to give"},
    {cudaErrorTextureFetchFailed, "a texture fetch failed"},
    {cudaErrorTextureNotBound, "the texture is not bound"},
    {cudaErrorSynchronizationError, "a block's threads failed to synchronize"},
    {cudaErrorInvalidFilterSetting, "only floating-point texels can be filtered linearly"},
    {cudaErrorInvalidNormSetting, "texels of this type cannot be normalized"},
    {cudaErrorMixedDeviceExecution, "emulated and real device code are mixed"},
    {cudaErrorNotYetImplemented, "not yet implemented"},
    {cudaErrorMemoryValueTooLarge, "a size or an address needs more than 32 bits"},
    {cudaErrorInsufficientDriver,
     "CUDA driver version is insufficient for this runtime, or no driver is installed"},
    {cudaErrorInvalidSurface, "invalid surface"},
    {cudaErrorDuplicateVariableName, "several variables have this name"},
    {cudaErrorDuplicateTextureName, "several textures have this name"},
    {cudaErrorDuplicateSurfaceName, "several surfaces have this name"},
    {cudaErrorIncompatibleDriverContext, "the runtime cannot use the current context"},
    {cudaErrorMissingConfiguration, "the launch has no configuration"},
    {cudaErrorPriorLaunchFailure, "an earlier launch failed"},
    {cudaErrorLaunchMaxDepthExceeded, "launches from the device are nested too deeply"},
    {cudaErrorLaunchFileScopedTex, "a launch from the device cannot use a file's textures"},
    {cudaErrorLaunchFileScopedSurf, "a launch from the device cannot use a file's surfaces"},
    {cudaErrorSyncDepthExceeded, "the grid is nested beyond cudaLimitDevRuntimeSyncDepth"},
    {cudaErrorLaunchPendingCountExceeded, "too many launches from the device are pending"},
    {cudaErrorInvalidDeviceFunction, "invalid device function"},
    {cudaErrorSoftwareValidityNotEstablished, "the software failed its self-check"},
    {cudaErrorStartupFailure, "the runtime failed to start"},
    {cudaErrorApiFailureBase, "the driver failed in an unknown way"},
    {cudaSuccess, NULL},
};

/* The codes that a call can give when the driver is missing, or too old to describe them. */
static const struct text driverless_texts[] = {
    {cudaSuccess, "no error"},
    {cudaErrorInvalidValue, "invalid argument"},
    {cudaErrorInitializationError, "initialization error"},
    {cudaErrorStubLibrary, "the CUDA driver that was found is only a stub for linking"},
    {cudaErrorCallRequiresNewerDriver, "this call needs a newer CUDA driver"},
    {cudaSuccess, NULL},
};

static const char *find_text(const struct text *text, cudaError_t error)
{
    while (text->message && text->error != error)
        text++;
    return text->message;
}

/* A runtime that cannot start reports why, every time. */
cudaError_t error_get_last_slow(bool clears_error)
{
    const cudaError_t last = clears_error ? error_clear() : thread.last_error;
    const cudaError_t error = runtime_ensure();
    return error == cudaSuccess || runtime_is_forked ? last : error;
}

const char *error_get_name(cudaError_t error)
{
    const char *name = error_name(error);
    return name ? name : unrecognized;
}

const char *error_get_text(cudaError_t error)
{
    const char *name = error_name(error);
    if (!name)
        return unrecognized;
    const char *message = find_text(runtime_texts, error);
    if (message)
        return message;
    if (runtime_load() == cudaSuccess &&
        driver.cuGetErrorString((CUresult)error, &message) == CUDA_SUCCESS)
        return message;
    message = find_text(driverless_texts, error);
    return message ? message : name;
}
