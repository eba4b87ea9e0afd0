/* The buffer of kernels' printf. Writing and flushing may block, so do not hold global_lock. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

void device_output_write(const char *text, size_t size);
bool device_output_is_pending(void);
void device_output_flush(void);
