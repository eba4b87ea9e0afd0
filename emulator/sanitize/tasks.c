#include "tasks.h"

#include "shadow.h"
#include "support.h"
#include "util/address_table.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Past the first size, the history is cleared by a task that follows all of it. */
    SOFT_HISTORY_LIMIT_BYTES = 16 << 20,
    HARD_HISTORY_LIMIT_BYTES = 256 << 20,
    MAX_HORIZON_SEARCH_LENGTH = 64,
};

static struct chain {
    uint32_t length;
    struct task_record *last_record;
} chains[MAX_CHAIN_COUNT];
static _Atomic uint32_t chain_count;
static unsigned running_task_count;
/* All host threads share one clock, since the checks do not see how they synchronize. */
static struct sanitizer_task host;
static struct sanitizer_task signalers, begun_tasks, assumed_tasks;

static void raise_clock(_Atomic uint32_t *clock, uint32_t sequence)
{
    for (uint32_t old = *clock; old < sequence;)
        if (atomic_compare_exchange_weak(clock, &old, sequence))
            break;
}

void sanitizer_add_dependency(struct sanitizer_task *task, const struct sanitizer_task *earlier)
{
    for (uint32_t i = 0; i < chain_count; i++)
        raise_clock(&task->clock[i], earlier->clock[i]);
}

struct sanitizer_task *sanitizer_create_task(void)
{
    struct sanitizer_task *task = sanitizer_allocate(sizeof *task);
    sanitizer_add_dependency(task, &host);
    return task;
}

void sanitizer_destroy_task(struct sanitizer_task *task)
{
    free(task);
}

void sanitizer_set_stream(struct sanitizer_task *task, uint64_t stream_id)
{
    task->description.is_in_stream = true;
    task->description.stream_id = stream_id;
}

/* When no chain is left, the task is treated as if it followed one. */
static uint32_t select_chain(const struct sanitizer_task *task)
{
    static uint32_t overflow_count;
    for (uint32_t i = 0; i < chain_count; i++)
        if (task->clock[i] == chains[i].length)
            return i;
    return chain_count < MAX_CHAIN_COUNT ? chain_count++ : overflow_count++ % MAX_CHAIN_COUNT;
}

void sanitizer_submit_task(struct sanitizer_task *task, bool may_access_memory)
{
    if (!may_access_memory)
        return;
    const uint32_t chain = task->description.chain = select_chain(task);
    task->clock[chain] = task->description.sequence = ++chains[chain].length;
    task->description.stack = host_stack_capture();
}

struct sanitizer_task *sanitizer_get_task_set(const void *key)
{
    static struct address_table sets;
    struct sanitizer_task *set = address_table_find(&sets, key);
    if (!set) {
        set = sanitizer_allocate(sizeof *set);
        sanitizer_require_memory(address_table_put(&sets, key, set) ? set : NULL);
    }
    return set;
}

void sanitizer_synchronize_host(const struct sanitizer_task *task)
{
    sanitizer_add_dependency(&host, task);
}

bool task_follows(const struct sanitizer_task *task, const struct task_record *earlier)
{
    return earlier->sequence <= task->clock[earlier->chain] ||
           earlier->sequence <= assumed_tasks.clock[earlier->chain];
}

void sanitizer_assume_order(void)
{
    sanitizer_add_dependency(&assumed_tasks, &begun_tasks);
}

void task_record_signal(struct sanitizer_task *task)
{
    if (task->has_signaled)
        return;
    for (uint32_t i = 0; i < chain_count; i++)
        raise_clock(&signalers.clock[i], task->clock[i] - (i == task->record->chain));
    task->has_signaled = true;
}

bool task_precedes_signal(const struct task_record *record)
{
    return task_follows(&signalers, record);
}

/* Returns a tick below all those of the tasks that have begun and that task does not follow. */
static uint32_t find_horizon(const struct sanitizer_task *task)
{
    uint32_t horizon = UINT32_MAX, length = 0;
    for (uint32_t i = 0; i < chain_count; i++)
        for (const struct task_record *record = chains[i].last_record;
             record && !task_follows(task, record); record = record->previous_in_chain) {
            if (++length > MAX_HORIZON_SEARCH_LENGTH)
                return TICKS_PER_CHUNK;
            horizon = record->first_tick < horizon ? record->first_tick : horizon;
        }
    return horizon;
}

static void limit_history(bool is_all_ordered)
{
    const size_t limit = is_all_ordered ? SOFT_HISTORY_LIMIT_BYTES : HARD_HISTORY_LIMIT_BYTES;
    if (running_task_count || history_get_size_bytes() < limit)
        return;
    shadow_clear_all_cells();
    history_clear();
    for (uint32_t i = 0; i < chain_count; i++)
        chains[i].last_record = NULL;
}

void sanitizer_begin_task(struct sanitizer_task *task)
{
    struct chain *chain = &chains[task->description.chain];
    const uint32_t horizon = find_horizon(task);
    limit_history(horizon == UINT32_MAX);
    running_task_count++;
    raise_clock(&begun_tasks.clock[task->description.chain], task->description.sequence);
    task->tick = 0;
    task->description.previous_in_chain = chain->last_record;
    chain->last_record = task->record = history_add_record(&task->description);
    task->horizon_tick = horizon < task->record->first_tick ? horizon : task->record->first_tick;
}

void sanitizer_end_task(void)
{
    running_task_count--;
}

void sanitizer_prepare_launch(struct sanitizer_task *task, struct simt_launch *launch,
                              sanitizer_shadow_finder *find_shadow)
{
    struct task_record *record = task->record;
    record->kernel_name = sanitizer_intern_string(launch->kernel->name);
    memcpy(record->grid_size, launch->grid_size, sizeof record->grid_size);
    memcpy(record->block_size, launch->block_size, sizeof record->block_size);
    task->find_shadow = find_shadow;
    launch->instrumentation = task;
}
