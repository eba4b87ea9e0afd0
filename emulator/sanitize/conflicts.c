#include "conflicts.h"

enum { MIN_VECTOR_WORDS = 8, MAX_VECTOR_WORDS = 2048 };

#define SHADOW_INLINE SHADOW_ACCESS static inline __attribute__((always_inline))

/* Has no branches, so that loops over it vectorize. */
SHADOW_INLINE uint32_t is_outside_window(struct tick_window window, shadow_cell old,
                                         uint32_t thread_bits)
{
    const uint32_t tick = (uint32_t)(old >> CELL_TICK_SHIFT), distance = tick - window.start;
    return (uint32_t)(tick >= window.horizon) & (uint32_t)(distance >= window.barrier_span) &
           ((uint32_t)(distance > window.span) |
            (uint32_t)((((uint32_t)old ^ thread_bits) & CELL_THREAD_MASK) != 0));
}

SHADOW_INLINE void compare_cells(const struct accessor *accessor, struct word_access access,
                                 shadow_cell old)
{
    const shadow_cell common_bits = old & access.cell;
    if (cell_get_tick(old) >= accessor->window.horizon && !(common_bits & CELL_IS_STRONG) &&
        common_bits & CELL_BYTES_MASK &&
        is_outside_window(accessor->window, old, (uint32_t)access.cell))
        conflicts_resolve(accessor, access, old);
}

/* Spares a look at the writes to an input, and at the reads of an output. */
SHADOW_INLINE bool may_be_unordered(const struct accessor *accessor, const struct shadow *shadow,
                                    bool is_write)
{
    return shadow->grid || shadow->latest_task_ticks[is_write] >= accessor->window.horizon;
}

SHADOW_INLINE void note_task(const struct accessor *accessor, struct shadow *shadow, bool is_write)
{
    const uint32_t tick = accessor->task->record->first_tick;
    for (uint32_t old = shadow->latest_task_ticks[is_write]; old < tick;)
        if (atomic_compare_exchange_weak(&shadow->latest_task_ticks[is_write], &old, tick))
            break;
}

/* An unconditional store would move the cache line between CPUs. */
SHADOW_INLINE void note_earlier_reads(struct shadow *shadow)
{
    if (!shadow->has_earlier_reads)
        atomic_store_explicit(&shadow->has_earlier_reads, true, memory_order_relaxed);
}

SHADOW_INLINE void check_word(const struct accessor *accessor, struct word_access access)
{
    const struct shadow *shadow = access.shadow;
    if (may_be_unordered(accessor, shadow, true))
        compare_cells(accessor, access, shadow->writes[access.word]);
    if (!accessor->is_write)
        return;
    compare_cells(accessor, access, shadow->reads[access.word]);
    if (shadow->has_earlier_reads)
        compare_cells(accessor, access, shadow->earlier_reads[access.word]);
}

SHADOW_INLINE void record_read(const struct accessor *accessor, struct shadow *shadow, size_t word,
                               shadow_cell cell)
{
    const shadow_cell old = shadow->reads[word];
    if (cell_get_tick(old) >= accessor->window.horizon &&
        is_outside_window(accessor->window, old, (uint32_t)cell)) {
        shadow->earlier_reads[word] = old;
        note_earlier_reads(shadow);
    }
    shadow->reads[word] = cell;
}

/* Later strong writes conflict with the weak write that this one replaces, so that moves to the
   reads, which writes also check. */
SHADOW_INLINE void record_word(const struct accessor *accessor, struct shadow *shadow, size_t word,
                               shadow_cell cell)
{
    if (!accessor->is_write) {
        record_read(accessor, shadow, word, cell);
        return;
    }
    const shadow_cell old = shadow->writes[word];
    if (old && cell & ~old & CELL_IS_STRONG) {
        note_task(accessor, shadow, false);
        record_read(accessor, shadow, word, old);
    }
    shadow->writes[word] = cell;
}

SHADOW_INLINE void store_value(char *target, const char *value, size_t size)
{
    if (size % WORD_BYTES == 0)
        for (size_t i = 0; i < size / WORD_BYTES; i++)
            ((volatile uint32_t *)target)[i] = ((const uint32_t *)value)[i];
    else
        for (size_t i = 0; i < size; i++)
            ((volatile char *)target)[i] = value[i];
}

SHADOW_INLINE void check_element(const struct accessor *accessor, struct shadow *shadow,
                                 size_t offset, size_t size, uint32_t thread, const char *value)
{
    const size_t end = offset + size, first = offset / WORD_BYTES;
    const size_t count = (offset % WORD_BYTES + size + WORD_BYTES - 1) / WORD_BYTES;
    const shadow_cell cell = accessor->cell | thread << CELL_THREAD_SHIFT;
    char *memory = shadow_get_bytes(shadow, offset);
    for (size_t word = first; word - first < count; word++)
        check_word(accessor, (struct word_access){shadow, word,
                                                  cell | shadow_get_byte_mask(word, offset, end),
                                                  value, memory, size});
    if (value && !accessor->is_strong)
        store_value(memory, value, size);
    for (size_t word = first; word - first < count; word++)
        record_word(accessor, shadow, word, cell | shadow_get_byte_mask(word, offset, end));
}

/* Word i belongs to the thread with the bits thread_bits + (i >> shift << CELL_THREAD_SHIFT). */
struct word_run {
    size_t first;
    uint32_t count, shift, thread_bits;
};

SHADOW_INLINE uint32_t get_thread_bits(struct word_run run, uint32_t index)
{
    return run.thread_bits + (index >> run.shift << CELL_THREAD_SHIFT);
}

SHADOW_INLINE bool is_any_outside_window(struct tick_window window, const shadow_cell *cells,
                                         struct word_run run)
{
    const uint64_t last_ordered_cell = ((uint64_t)window.horizon << CELL_TICK_SHIFT) - 1;
    uint64_t margins = 0;
    uint32_t result = 0;
    cells += run.first;
    for (uint32_t i = 0; i < run.count; i++)
        margins |= last_ordered_cell / 2 - cells[i] / 2;
    if ((int64_t)margins >= 0)
        return false;
    for (uint32_t i = 0; i < run.count; i++)
        result |= is_outside_window(window, cells[i], get_thread_bits(run, i));
    return result;
}

SHADOW_INLINE void fill_cells(shadow_cell *cells, shadow_cell cell, struct word_run run)
{
    cells += run.first;
    for (uint32_t i = 0; i < run.count; i++)
        cells[i] = cell | CELL_BYTES_MASK | get_thread_bits(run, i);
}

SHADOW_INLINE void displace_reads(struct tick_window window, struct shadow *shadow,
                                  struct word_run run)
{
    const shadow_cell *restrict reads = shadow->reads + run.first;
    shadow_cell *restrict earlier_reads = shadow->earlier_reads + run.first;
    for (uint32_t i = 0; i < run.count; i++) {
        const shadow_cell mask =
            -(shadow_cell)is_outside_window(window, reads[i], get_thread_bits(run, i));
        earlier_reads[i] = (reads[i] & mask) | (earlier_reads[i] & ~mask);
    }
    note_earlier_reads(shadow);
}

SHADOW_INLINE void store_words(uint32_t *target, const uint32_t *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        target[i] = values[i];
}

/* Does nothing, and returns false, if a cell needs a closer look. */
SHADOW_LOOP static bool try_whole_words(const struct accessor *accessor, struct shadow *shadow,
                                        struct word_run run, const char *values)
{
    const struct tick_window window = accessor->window;
    if (may_be_unordered(accessor, shadow, true) &&
        is_any_outside_window(window, shadow->writes, run))
        return false;
    const bool may_have_reads = may_be_unordered(accessor, shadow, false);
    const bool has_unordered_reads =
        may_have_reads && is_any_outside_window(window, shadow->reads, run);
    if (accessor->is_write &&
        (has_unordered_reads || (may_have_reads && shadow->has_earlier_reads &&
                                 is_any_outside_window(window, shadow->earlier_reads, run))))
        return false;
    if (has_unordered_reads)
        displace_reads(window, shadow, run);
    if (values && !accessor->is_strong)
        store_words((uint32_t *)shadow_get_bytes(shadow, run.first * WORD_BYTES),
                    (const uint32_t *)values, run.count);
    fill_cells(accessor->is_write ? shadow->writes : shadow->reads, accessor->cell, run);
    return true;
}

/* A copy's row, or a matrix's line, has one thread and any length. */
static void check_long_element(const struct accessor *accessor, const struct access_run *run)
{
    const size_t end = run->offset + run->element_bytes;
    for (size_t offset = run->offset, size; offset < end; offset += size) {
        size = end - offset < MAX_VECTOR_WORDS * WORD_BYTES ? end - offset
                                                            : MAX_VECTOR_WORDS * WORD_BYTES;
        if (size >= WORD_BYTES)
            size = offset % WORD_BYTES ? -offset % WORD_BYTES : size - size % WORD_BYTES;
        const struct word_run words = {offset / WORD_BYTES, (uint32_t)(size / WORD_BYTES), 31,
                                       run->first_thread << CELL_THREAD_SHIFT};
        if (size < WORD_BYTES || !try_whole_words(accessor, run->shadow, words, NULL))
            check_element(accessor, run->shadow, offset, size, run->first_thread, NULL);
    }
}

SHADOW_INLINE bool try_vector_check(const struct accessor *accessor, const struct access_run *run)
{
    const uint32_t element_words = (uint32_t)(run->element_bytes / WORD_BYTES);
    if (run->thread_count * element_words < MIN_VECTOR_WORDS || accessor->cell & CELL_IS_STRONG)
        return false;
    if (run->thread_count == 1 && !run->values) {
        check_long_element(accessor, run);
        return true;
    }
    const struct word_run words = {run->offset / WORD_BYTES, run->thread_count * element_words,
                                   (uint32_t)__builtin_ctz(element_words),
                                   run->first_thread << CELL_THREAD_SHIFT};
    return try_whole_words(accessor, run->shadow, words, run->values);
}

SHADOW_INLINE void check_elements(const struct accessor *accessor, const struct access_run *run,
                                  size_t offset, size_t size)
{
    for (uint32_t i = 0; i < run->thread_count; i++)
        check_element(accessor, run->shadow, offset + i * size, size, run->first_thread + i,
                      run->values ? run->values + i * size : NULL);
}

SHADOW_ACCESS void conflicts_check_run(const struct accessor *accessor,
                                       const struct access_run *run)
{
    const size_t size = run->element_bytes;
    note_task(accessor, run->shadow, accessor->is_write);
    const bool is_checked = try_vector_check(accessor, run);
    if (!is_checked && size == WORD_BYTES && run->offset % WORD_BYTES == 0)
        check_elements(accessor, run, run->offset / WORD_BYTES * WORD_BYTES, WORD_BYTES);
    else if (!is_checked)
        check_elements(accessor, run, run->offset, size);
    const shadow_cell free_cell = run->shadow->free_cell;
    if (free_cell) {
        const shadow_cell cell = accessor->cell | run->first_thread << CELL_THREAD_SHIFT |
                                 1U << run->offset % WORD_BYTES;
        conflicts_resolve(accessor,
                          (struct word_access){run->shadow, run->offset / WORD_BYTES, .cell = cell},
                          free_cell);
    }
}

SHADOW_ACCESS void conflicts_check_words(const struct accessor *accessor,
                                         const struct access_run *run, const uint64_t *addresses)
{
    struct shadow *shadow = run->shadow;
    const struct access_run words = *run;
    const uint64_t origin = shadow->origin;
    note_task(accessor, shadow, accessor->is_write);
    for (uint32_t i = 0; i < words.thread_count; i++) {
        const size_t word = (addresses[i] - origin) / WORD_BYTES;
        const shadow_cell cell =
            accessor->cell | (words.first_thread + i) << CELL_THREAD_SHIFT | CELL_BYTES_MASK;
        const char *value = words.values ? words.values + (size_t)i * WORD_BYTES : NULL;
        char *memory = value ? shadow_get_bytes(shadow, word * WORD_BYTES) : NULL;
        check_word(accessor, (struct word_access){shadow, word, cell, value, memory, WORD_BYTES});
        if (value && !accessor->is_strong)
            store_value(memory, value, WORD_BYTES);
        record_word(accessor, shadow, word, cell);
    }
}

SHADOW_ACCESS void conflicts_check_free(const struct accessor *accessor, struct shadow *shadow)
{
    const shadow_cell cell = accessor->cell | CELL_BYTES_MASK;
    shadow->free_cell = cell;
    if (accessor->window.horizon == accessor->task->record->first_tick)
        return;
    for (size_t word = 0; word < shadow->word_count; word++)
        check_word(accessor, (struct word_access){shadow, word, .cell = cell});
}
