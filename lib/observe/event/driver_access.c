#include "observe/event/driver_access.h"

#include "driver/capture_mode.h"

static CUresult get_memory_info(size_t *free_bytes, size_t *total_bytes)
{
    const CUstreamCaptureMode mode = capture_mode_relax();
    const CUresult result = driver.cuMemGetInfo(free_bytes, total_bytes);
    capture_mode_restore(mode);
    return result;
}

const struct driver_access local_driver_access = {
    .table = &driver,
    .get_pointer_info = pointer_get_info,
    .get_buffer_id = pointer_get_buffer_id,
    .is_pointer_stale = pointer_is_stale,
    .find_launch_violation = launch_find_violation,
    .get_memory_info = get_memory_info,
};
