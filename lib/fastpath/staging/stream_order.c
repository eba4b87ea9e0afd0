#include "fastpath/staging/stream_order.h"

#include "fastpath/tuning.h"
#include "util/backoff.h"

#include <sys/param.h>

/* A driver copy leaves stream briefly busy, which would send every later copy to the driver too.
 * Poll for STREAM_POLL_TIMEOUT_NS, with exponential backoff over calls. */
static bool poll_stream(CUstream stream)
{
    static _Thread_local unsigned busy_count;
    CUresult result = driver_direct.cuStreamQuery(stream);
    busy_count++;
    if (result == CUDA_ERROR_NOT_READY &&
        (powerof2(busy_count) || busy_count % MAX_STREAM_POLL_INTERVAL == 0)) {
        const int64_t start_ns = clock_get_ns();
        while (result && backoff_wait(start_ns, INT64_MAX) < STREAM_POLL_TIMEOUT_NS)
            result = driver_direct.cuStreamQuery(stream);
    }
    if (result == CUDA_SUCCESS)
        busy_count = 0;
    return result == CUDA_SUCCESS;
}

/* Unlike cuStreamQuery, an event includes a blocking stream's dependency on the legacy stream. */
static bool record_and_check(CUstream stream, unsigned flags, CUresult (*check)(CUevent))
{
    CUevent event;
    if (driver_direct.cuEventCreate(&event, flags | CU_EVENT_DISABLE_TIMING))
        return false;
    const bool is_complete = !driver_direct.cuEventRecord(event, stream) && !check(event);
    driver_direct.cuEventDestroy(event);
    return is_complete;
}

bool stream_order_is_idle(CUstream stream)
{
    return poll_stream(stream) && record_and_check(stream, 0, driver_direct.cuEventQuery);
}

bool stream_order_wait(CUstream stream, bool has_blocking_sync)
{
    return record_and_check(stream, has_blocking_sync ? CU_EVENT_BLOCKING_SYNC : 0,
                            driver_direct.cuEventSynchronize);
}
