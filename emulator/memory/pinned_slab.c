/* Linux does not merge shared mappings, and allows a process 65,530 mappings by default. Pinned
   blocks beyond MAX_SEPARATE_BLOCK_COUNT are therefore carved from slabs. A slab reuses no address,
   and is unmapped with its last block. */
#include "sharing.h"

#include <sys/mman.h>
#include <unistd.h>

enum { MAX_SEPARATE_BLOCK_COUNT = 8192, SLAB_BYTES = 64 << 20, MAX_SLAB_BLOCK_BYTES = 4 << 20 };

static struct shared_memory *slab;
static size_t used_bytes, separate_block_count;

static char *allocate_from_slab(struct block *block, size_t size)
{
    struct shared_memory *next;
    if (!slab || size > SLAB_BYTES - used_bytes) {
        if (shared_memory_create(&next, SLAB_BYTES, SHARED_BLOCK, 0, false))
            return NULL;
        object_release(slab);
        slab = next;
        used_bytes = 0;
    }
    block->backing = object_retain(slab);
    used_bytes += size;
    return slab->bytes + used_bytes - size;
}

char *pinned_allocate_pages(struct block *block, size_t size)
{
    if (separate_block_count >= MAX_SEPARATE_BLOCK_COUNT && size <= MAX_SLAB_BLOCK_BYTES)
        return allocate_from_slab(block, round_up(size, (size_t)getpagesize()));
    char *bytes = pages_map_block_range(size, PROT_READ | PROT_WRITE, MAP_SHARED);
    separate_block_count += bytes != NULL;
    return bytes;
}

void pinned_release_pages(const struct block *block)
{
    if (block->backing)
        madvise(block->bytes, block->size, MADV_REMOVE);
    else
        separate_block_count -= block->bytes != NULL;
}
