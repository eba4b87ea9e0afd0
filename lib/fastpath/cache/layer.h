/* The dispatch table's entries for the block cache. */
#pragma once

void cache_install(void);
