/* Host memory that the layers map and register. Huge pages are pinned many times faster than the
 * small pages that the driver allocates. */
#pragma once

#include "driver/driver.h"

#define HUGE_PAGE_BYTES ((size_t)2 << 20)

/* size is a multiple of HUGE_PAGE_BYTES, and sharing is MAP_SHARED or MAP_PRIVATE. Returns NULL on
 * failure. */
char *host_mapping_create(size_t size, int sharing);

/* Returns false once the driver has said that it registers no memory, as it does under
 * confidential computing. */
bool host_mapping_can_register(void);

/* Registers the range for every context. */
bool host_mapping_register(char *start, size_t size, unsigned flags);
