/* For each 4-byte word of an allocation: its last write, two of its reads, and which of its bytes
   have been written. */
#pragma once

#include "host_stack.h"
#include "sanitize.h"
#include "sites.h"

#include <sys/queue.h>

/* Blocks on several CPUs use the shadows without a lock. A lost update can only lose a report. */
#define SHADOW_ACCESS __attribute__((no_sanitize("thread")))

/* The loops over cells need 64-bit comparisons. A sanitizer's code cannot run in an ifunc. */
#if defined __x86_64__ && !defined __SANITIZE_THREAD__ && !defined __SANITIZE_ADDRESS__
#define SHADOW_LOOP __attribute__((target_clones("avx2", "default")))
#else
#define SHADOW_LOOP SHADOW_ACCESS
#endif

/* One access, from the high bits down: tick, site, thread, flags and bytes. 0 is no access. */
typedef uint64_t shadow_cell;

enum {
    WORD_BYTES = 4,
    CELL_BYTES_MASK = 0xf,
    CELL_IS_STRONG = 0x10,     /* for all threads that can reach the word */
    CELL_IS_REPLICATED = 0x20, /* all running threads stored this value */
    CELL_THREAD_SHIFT = 6,
    CELL_THREAD_MASK = (SIMT_MAX_BLOCK_THREADS - 1) << CELL_THREAD_SHIFT,
    CELL_SITE_SHIFT = 16,
    CELL_TICK_SHIFT = 32,
};

static inline shadow_cell cell_make(uint32_t tick, site_index site, uint32_t thread)
{
    return (uint64_t)tick << CELL_TICK_SHIFT | (uint64_t)site << CELL_SITE_SHIFT |
           (uint64_t)thread << CELL_THREAD_SHIFT;
}

static inline uint32_t cell_get_tick(shadow_cell cell)
{
    return (uint32_t)(cell >> CELL_TICK_SHIFT);
}

static inline const struct site *cell_get_site(shadow_cell cell)
{
    return site_get((site_index)(cell >> CELL_SITE_SHIFT));
}

static inline uint32_t cell_get_thread(shadow_cell cell)
{
    return (uint32_t)(cell & CELL_THREAD_MASK) >> CELL_THREAD_SHIFT;
}

struct shadow {
    struct sanitizer_allocation allocation;
    uint64_t origin; /* the address of word 0; offsets count from it */
    size_t word_count;
    shadow_cell *writes, *reads;
    shadow_cell *earlier_reads; /* displaced from reads by another thread, with no order between */
    uint8_t *written_bytes;     /* a bit for each; unused while is_initialized */
    atomic_bool is_initialized, has_earlier_reads;
    /* The first tick of the latest task that has read, and that has written, the allocation. */
    _Atomic uint32_t latest_task_ticks[2];
    _Atomic shadow_cell free_cell;
    const struct simt_grid *grid;   /* only for a block's shared memory */
    const struct host_stack *stack; /* for any other */
    uint32_t serial_number;
    LIST_ENTRY(shadow) link;
};

/* Returns the number of zeroed bytes that shadow_attach_storage then needs. */
size_t shadow_initialize(struct shadow *shadow, const struct sanitizer_allocation *allocation);
void shadow_attach_storage(struct shadow *shadow, void *storage);
/* Forgets the accesses to all allocations. Needs global_lock, and no task may be running. */
void shadow_clear_all_cells(void);

/* Returns the bits of the bytes of word that lie in [offset, end). */
static inline unsigned shadow_get_byte_mask(size_t word, size_t offset, size_t end)
{
    const size_t start = word * WORD_BYTES;
    const unsigned below_end =
        end - start < WORD_BYTES ? (1U << (end - start)) - 1 : CELL_BYTES_MASK;
    return offset > start ? below_end & CELL_BYTES_MASK << (offset - start) : below_end;
}

static inline char *shadow_get_bytes(const struct shadow *shadow, size_t offset)
{
    return shadow->allocation.bytes + (shadow->origin + offset - shadow->allocation.address);
}

/* initialization.c */
void shadow_mark_written(struct shadow *shadow, size_t offset, size_t size);
void shadow_mark_unwritten(struct shadow *shadow);
bool shadow_is_all_written(const struct shadow *shadow, size_t offset, size_t size);
bool shadow_is_any_written(const struct shadow *shadow, size_t offset, size_t size);
void shadow_copy_written_bytes(struct shadow *target, size_t target_offset,
                               const struct shadow *source, size_t source_offset, size_t size);
