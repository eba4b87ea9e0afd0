/* The error codes of the driver and of both major versions of the runtime. */
#pragma once

/* Returns 0 if name is no error. */
int error_names_find_code(const char *name);

/* Returns null if the driver has no such code. */
const char *error_names_get_driver_name(int code);
