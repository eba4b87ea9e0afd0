/* The host pages and the address range of a block. */
#include "memory.h"

#include <stdlib.h>
#include <sys/mman.h>

/* A mapping for each small device block would exhaust the kernel's count of mappings. */
enum { MIN_MAPPED_BYTES = 128 << 10 };
/* Kernels stride through large blocks, and would miss the TLB on most accesses. */
enum { MIN_HUGE_PAGE_BLOCK_BYTES = 4 << 20 };
/* A kernel's dangling pointer should not reach a new block at the same address. Small ranges stay
   mapped in a quarantine, which keeps the mappings contiguous. Large ones rotate through a window
   of the address space, which costs no mapping after their free. */
enum { QUARANTINE_RANGE_COUNT = 64, MAX_QUARANTINED_RANGE_BYTES = 1 << 20 };
#define WINDOW_BYTES ((size_t)256 << 30)
#define WINDOW_DISTANCE_BYTES ((size_t)64 << 30)

static struct {
    void *start;
    size_t size;
} quarantine[QUARANTINE_RANGE_COUNT];
static size_t quarantined_count;
static bool is_reuse_delayed;

static void *map_near(uintptr_t hint, size_t size, int protection, int flags)
{
    void *pages = mmap((void *)hint, size, protection, flags | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void *pages_map(size_t size, int protection, int flags)
{
    return map_near(0, size, protection, flags);
}

/* The window lies below this library, where the kernel would put mappings last. */
static uintptr_t get_address_hint(size_t size)
{
    static size_t offset;
    if (!is_reuse_delayed || size <= MAX_QUARANTINED_RANGE_BYTES)
        return 0;
    offset = (offset + round_up(size, MAX_QUARANTINED_RANGE_BYTES)) % WINDOW_BYTES;
    return ((uintptr_t)&offset - WINDOW_DISTANCE_BYTES - offset) &
           -(uintptr_t)MAX_QUARANTINED_RANGE_BYTES;
}

void *pages_map_block_range(size_t size, int protection, int flags)
{
    return map_near(get_address_hint(size), size, protection, flags);
}

static bool is_from_heap(const struct block *block)
{
    return block->type == MEMORY_DEVICE && block->size < MIN_MAPPED_BYTES;
}

/* The extra byte keeps the address just past a block out of the next one. */
static size_t get_range_size(const struct block *block)
{
    return block->size + 1;
}

static char *allocate_bytes(struct block *block)
{
    if (is_from_heap(block))
        return calloc(1, block->size);
    if (block->type == MEMORY_PINNED)
        return pinned_allocate_pages(block, get_range_size(block));
    char *bytes = (block->type == MEMORY_DEVICE ? pages_map : pages_map_block_range)(
        get_range_size(block), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE);
    if (bytes && block->size >= MIN_HUGE_PAGE_BLOCK_BYTES)
        madvise(bytes, block->size, MADV_HUGEPAGE);
    return bytes;
}

/* Allocates whichever of the bytes and the address the block lacks. */
bool pages_allocate(struct block *block)
{
    if (!block->bytes)
        block->bytes = allocate_bytes(block);
    if (!block->address)
        block->address =
            as_address(block->type == MEMORY_DEVICE
                           ? pages_map_block_range(get_range_size(block), PROT_NONE, MAP_PRIVATE)
                           : block->bytes);
    return block->bytes && block->address;
}

void pages_delay_address_reuse(void)
{
    is_reuse_delayed = true;
}

/* Replaces a range with an inaccessible mapping for the next QUARANTINE_RANGE_COUNT frees. */
static bool quarantine_range(void *start, size_t size)
{
    if (!is_reuse_delayed || size > MAX_QUARANTINED_RANGE_BYTES ||
        mmap(start, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED)
        return false;
    const size_t index = quarantined_count++ % QUARANTINE_RANGE_COUNT;
    if (quarantine[index].start)
        munmap(quarantine[index].start, quarantine[index].size);
    quarantine[index].start = start;
    quarantine[index].size = size;
    return true;
}

void pages_free_bytes(struct block *block)
{
    if (block->type == MEMORY_PINNED)
        pinned_release_pages(block);
    if (block->backing)
        object_release(block->backing);
    else if (is_from_heap(block))
        free(block->bytes);
    else if (block->type == MEMORY_DEVICE && block->bytes)
        munmap(block->bytes, get_range_size(block));
}

static bool owns_address_range(const struct block *block)
{
    if (block->type == MEMORY_DEVICE)
        return block->origin != ORIGIN_MAPPED;
    return block->type != MEMORY_REGISTERED && !block->backing;
}

void pages_free(struct block *block)
{
    if (owns_address_range(block) && block->address &&
        !quarantine_range(as_pointer(block->address), get_range_size(block)))
        munmap(as_pointer(block->address), get_range_size(block));
    pages_free_bytes(block);
}
