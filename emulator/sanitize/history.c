#include "history.h"

#include "../simt/handler.h"
#include "support.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { MAX_CHUNK_COUNT = (1 << 28) - 1024 };

struct tick_owner *history_owners;
/* Chunk 0 has the tick of a cell without an access. */
static _Atomic uint32_t chunk_count = 1;
static atomic_size_t record_bytes;
static struct task_record *last_record;

void history_initialize(void)
{
    history_owners = sanitizer_map_pages(MAX_CHUNK_COUNT * sizeof *history_owners);
}

uint32_t history_claim_ticks(struct tick_owner owner, uint32_t count)
{
    const uint32_t first = atomic_fetch_add(&chunk_count, count);
    sanitizer_require_memory(first + count <= MAX_CHUNK_COUNT ? history_owners : NULL);
    for (uint32_t i = first; i < first + count; i++)
        history_owners[i] = owner;
    return first * TICKS_PER_CHUNK;
}

uint32_t history_count_warps(const struct task_record *record)
{
    const uint32_t *size = record->block_size;
    return (size[0] * size[1] * size[2] + SIMT_WARP_SIZE - 1) / SIMT_WARP_SIZE;
}

struct release *history_get_releases(struct task_record *record)
{
    struct release *existing = record->releases;
    if (existing)
        return existing;
    const uint32_t *grid = record->grid_size;
    const size_t size =
        (size_t)grid[0] * grid[1] * grid[2] * history_count_warps(record) * sizeof *existing;
    struct release *created = sanitizer_allocate(size);
    if (atomic_compare_exchange_strong(&record->releases, &existing, created))
        record_bytes += size;
    else
        free(created);
    return record->releases;
}

struct task_record *history_add_record(const struct task_record *record)
{
    struct task_record *copy = sanitizer_allocate(sizeof *copy);
    *copy = *record;
    copy->first_tick = chunk_count * TICKS_PER_CHUNK;
    copy->previous = last_record;
    record_bytes += sizeof *copy;
    return last_record = copy;
}

size_t history_get_size_bytes(void)
{
    return record_bytes + chunk_count * sizeof *history_owners;
}

void history_clear(void)
{
    for (struct task_record *record; (record = last_record);) {
        last_record = record->previous;
        free(record->releases);
        free(record);
    }
    madvise(history_owners, chunk_count * sizeof *history_owners, MADV_DONTNEED);
    record_bytes = 0;
    chunk_count = 1;
}
