#include "runtime/core/errors.h"

#include "runtime/core/thread_state.h"

atomic_size_t pending_error_count;

const char *error_name(cudaError_t error)
{
    switch (error) {
#define OPENCUDART_ERROR(name, value) \
    case name:                        \
        return #name;
#include <parts/errors.def>
#undef OPENCUDART_ERROR
    }
    return NULL;
}

cudaError_t error_record(cudaError_t error, bool is_release)
{
    if (error == cudaErrorNotReady)
        return error;
    /* The driver's shutdown has released everything. Destructors that run after it often abort the
     * program if a release fails. */
    if (error == cudaErrorCudartUnloading && is_release)
        return cudaSuccess;
    if (!thread.last_error)
        pending_error_count++;
    return thread.last_error = error_name(error) ? error : cudaErrorUnknown;
}

cudaError_t error_clear(void)
{
    const cudaError_t error = thread.last_error;
    if (error)
        pending_error_count--;
    thread.last_error = cudaSuccess;
    return error;
}
