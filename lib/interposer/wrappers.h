/* The interposer's exports for the rows in calls/. */
#pragma once

#define EXPORT __attribute__((visibility("default")))

/* Returns the wrapper of the function that the driver's cuGetProcAddress returned for name, or else
 * that same function. Choosing by address covers every version and per-thread variant. */
void *wrappers_find(const char *name, void *driver_function);
