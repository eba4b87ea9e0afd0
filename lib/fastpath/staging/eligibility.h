/* Checks that a copy is valid as a whole, and that staging it is indistinguishable from the
 * driver's copy. */
#pragma once

#include "fastpath/copy_outcome.h"
#include "fastpath/devices.h"
#include "fastpath/staging/region.h"

struct staging_plan {
    struct region region;
    struct context_info context;
    CUstream stream;
    int worker_count;
    bool may_wait;   /* For earlier work in stream, as the driver would. */
    bool may_detach; /* May return with transfers in flight, as the driver would. */
    bool has_blocking_sync;
};

/* Returns STAGING_DONE and fills plan, or returns why the copy is the driver's. */
enum staging_reason eligibility_plan_copy(const union copy_descriptor *copy, CUstream stream,
                                          bool is_blocking, struct staging_plan *plan);
