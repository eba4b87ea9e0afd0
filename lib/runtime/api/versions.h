/* The versions of the driver and of the runtime. Both can be queried with no driver. */
#pragma once

#include "runtime/core/status.h"

cudaError_t version_get_driver(int *version);
cudaError_t version_get_runtime(int *version);

/* Returns the release that the program was built for: that of the library which the launcher
 * replaced, or else that of our headers if it was compiled with them. If neither is known, returns
 * the major version's first release, whose forms of the driver's functions every program knows. */
int version_get_runtime_release(void);

/* Returns the newest release that any caller in the process may have been built for. */
int version_get_newest_release(void);
