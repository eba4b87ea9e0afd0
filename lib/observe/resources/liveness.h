/* Detects resources that were destroyed with their context, or by a call that was not observed. */
#pragma once

#include "observe/common/driver_queries.h"

/* Arranges for a check at exit, before the driver shuts down. */
void liveness_start(void);

bool liveness_is_primary_context(const struct driver_access *access,
                                 const struct context_info *context);

/* destroyed_context is the handle that cuCtxDestroy has just destroyed, or null. */
void liveness_remove_destroyed(const void *destroyed_context);

/* Whether the check at exit has run. */
bool liveness_is_exiting(void);
