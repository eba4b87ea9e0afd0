/* Moves a region through a ring. The GPU moves transfers, while the caller and the workers copy
 * chunks. */
#pragma once

#include "fastpath/staging/eligibility.h"
#include "fastpath/staging/rings.h"
#include "util/thread_pool.h"

/* Returns false if the host memory might raise a signal. Part of the destination may then have been
 * written, and the driver must repeat the copy. Otherwise *result is the copy's. */
bool pipeline_run(const struct staging_plan *plan, struct ring *ring, CUresult *result);
