#include "shadow.h"

#include "support.h"
#include "util/options.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    ORIGIN_ALIGNMENT_BYTES = 16,
    CELL_ARRAY_COUNT = 3,
    /* Larger shadows are mapped, so that the parts that stay unused take no memory. */
    MIN_MAPPED_BYTES = 64 << 10,
    MIN_HUGE_PAGE_BYTES = 32 << 20,
};

static LIST_HEAD(, shadow) shadows;

static size_t get_cell_bytes(const struct shadow *shadow)
{
    return shadow->word_count * CELL_ARRAY_COUNT * sizeof(shadow_cell);
}

static size_t get_storage_bytes(const struct shadow *shadow)
{
    return get_cell_bytes(shadow) + shadow->word_count;
}

size_t shadow_initialize(struct shadow *shadow, const struct sanitizer_allocation *allocation)
{
    const size_t padding_bytes = allocation->address % ORIGIN_ALIGNMENT_BYTES;
    shadow->allocation = *allocation;
    shadow->allocation.is_initialized |= !(options.sanitize & SANITIZE_UNINIT);
    shadow->is_initialized = shadow->allocation.is_initialized;
    shadow->origin = allocation->address - padding_bytes;
    shadow->word_count = (padding_bytes + allocation->size) / WORD_BYTES + 1;
    return get_storage_bytes(shadow);
}

void shadow_attach_storage(struct shadow *shadow, void *storage)
{
    shadow->writes = storage;
    shadow->reads = shadow->writes + shadow->word_count;
    shadow->earlier_reads = shadow->reads + shadow->word_count;
    shadow->written_bytes = (uint8_t *)(shadow->earlier_reads + shadow->word_count);
}

static void *allocate_storage(size_t size)
{
    if (size < MIN_MAPPED_BYTES)
        return calloc(1, size);
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    if (size >= MIN_HUGE_PAGE_BYTES)
        madvise(pages, size, MADV_HUGEPAGE);
    return pages;
}

struct shadow *sanitizer_create_shadow(const struct sanitizer_allocation *allocation)
{
    static uint32_t shadow_count;
    struct shadow *shadow = calloc(1, sizeof *shadow);
    void *storage = shadow ? allocate_storage(shadow_initialize(shadow, allocation)) : NULL;
    if (!storage) {
        free(shadow);
        return NULL;
    }
    shadow_attach_storage(shadow, storage);
    shadow->allocation.variable_name = sanitizer_intern_string(allocation->variable_name);
    shadow->stack = host_stack_capture();
    shadow->serial_number = ++shadow_count;
    LIST_INSERT_HEAD(&shadows, shadow, link);
    return shadow;
}

void sanitizer_destroy_shadow(struct shadow *shadow)
{
    LIST_REMOVE(shadow, link);
    if (get_storage_bytes(shadow) < MIN_MAPPED_BYTES)
        free(shadow->writes);
    else
        munmap(shadow->writes, get_storage_bytes(shadow));
    free(shadow);
}

void sanitizer_reuse_shadow(struct shadow *shadow)
{
    shadow->free_cell = 0;
    shadow_mark_unwritten(shadow);
}

static void clear_cells(struct shadow *shadow)
{
    const size_t size = get_cell_bytes(shadow);
    size_t discarded_bytes = size / MIN_MAPPED_BYTES * MIN_MAPPED_BYTES;
    if (discarded_bytes && madvise(shadow->writes, discarded_bytes, MADV_DONTNEED) != 0)
        discarded_bytes = 0;
    memset((char *)shadow->writes + discarded_bytes, 0, size - discarded_bytes);
    shadow->has_earlier_reads = false;
    shadow->latest_task_ticks[0] = 0;
    shadow->latest_task_ticks[1] = 0;
    shadow->free_cell = 0;
}

void shadow_clear_all_cells(void)
{
    struct shadow *shadow;
    LIST_FOREACH(shadow, &shadows, link)
        clear_cells(shadow);
}
