/* A front end's way to the driver. The observers may belong to another copy of this code, whose own
 * `driver` table is not loaded. */
#pragma once

#include "driver/driver.h"
#include "driver/launch_limits.h"
#include "driver/pointer_info.h"

struct driver_access {
    const struct driver *table;
    __typeof__(pointer_get_info) *get_pointer_info;
    __typeof__(pointer_get_buffer_id) *get_buffer_id;
    __typeof__(pointer_is_stale) *is_pointer_stale;
    __typeof__(launch_find_violation) *find_launch_violation;
    /* cuMemGetInfo, in a way that invalidates no capture. */
    CUresult (*get_memory_info)(size_t *free_bytes, size_t *total_bytes);
};

extern const struct driver_access local_driver_access;
