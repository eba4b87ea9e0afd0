/* The driver that the interposer is in front of. */
#pragma once

#include "driver/driver.h"

struct next_driver {
    PFN_cuDriverGetVersion_v2020 get_version;
    PFN_cuGetProcAddress_v12000 get_proc_address;
    /* False if the driver was already loaded under another name, where callers can reach it. */
    bool is_hidden;
};

struct next_driver next_driver_get(void);

/* Returns the driver's function, or null if it has none. */
void *next_driver_find_function(const char *name, int version, cuuint64_t flags);
