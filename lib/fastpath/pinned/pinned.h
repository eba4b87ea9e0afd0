/* Large pinned blocks: huge pages that this layer maps and registers. The driver regards them as
 * registered memory, so every call that could tell must pass through the layer. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

void pinned_install(void);

bool pinned_overlaps_block(const void *start, size_t size);

/* Unmaps the blocks whose contexts were destroyed. */
void pinned_unmap_stale_blocks(void);
