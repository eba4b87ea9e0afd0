/* Copies, fills and frees. */
#include "conflicts.h"

static struct accessor make_accessor(struct sanitizer_task *task, const char *operation,
                                     enum site_kind kind)
{
    if (!task->tick) {
        task->record->operation = operation;
        task->tick = history_claim_ticks((struct tick_owner){task->record, 0}, 1);
    }
    return (struct accessor){.task = task,
                             .window = {.horizon = task->horizon_tick, .start = task->tick},
                             .cell = cell_make(task->tick, (site_index)kind, 0),
                             .is_write = kind != SITE_READ};
}

static size_t get_offset(struct sanitizer_range range)
{
    const struct shadow *shadow = range.shadow;
    return shadow ? (size_t)(range.bytes - shadow->allocation.bytes) +
                        (shadow->allocation.address - shadow->origin)
                  : 0;
}

static void check_range(struct accessor accessor, struct sanitizer_range range, size_t size)
{
    if (range.shadow)
        conflicts_check_run(
            &accessor, &(struct access_run){range.shadow, get_offset(range), size, 0, 1, NULL});
}

void sanitizer_check_copy(struct sanitizer_task *task, struct sanitizer_range target,
                          struct sanitizer_range source, size_t size)
{
    check_range(make_accessor(task, "copy", SITE_READ), source, size);
    check_range(make_accessor(task, "copy", SITE_WRITE), target, size);
    if (target.shadow)
        shadow_copy_written_bytes(target.shadow, get_offset(target), source.shadow,
                                  get_offset(source), size);
}

void sanitizer_check_fill(struct sanitizer_task *task, struct sanitizer_range target, size_t size)
{
    check_range(make_accessor(task, "fill", SITE_WRITE), target, size);
    sanitizer_mark_written(target, size);
}

void sanitizer_mark_written(struct sanitizer_range target, size_t size)
{
    if (target.shadow)
        shadow_mark_written(target.shadow, get_offset(target), size);
}

void sanitizer_check_free(struct sanitizer_task *task, struct shadow *shadow)
{
    const struct accessor accessor = make_accessor(task, NULL, SITE_FREE);
    conflicts_check_free(&accessor, shadow);
}
