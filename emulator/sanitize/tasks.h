/* Vector clocks over chains. A chain is a sequence of tasks, each ordered before the next, so a
   program needs about as many chains as it has tasks that may run at once. */
#pragma once

#include "history.h"
#include "sanitize.h"

enum { MAX_CHAIN_COUNT = 256, FLAG_HASH_COUNT = 64 };

struct sanitizer_task {
    _Atomic uint32_t
        clock[MAX_CHAIN_COUNT]; /* by chain: the last sequence number that it follows */
    struct task_record description;
    /* While it runs. */
    struct task_record *record;
    uint32_t horizon_tick; /* all accesses with lower ticks are ordered before the task */
    uint32_t tick;         /* of a copy, a fill or a free */
    sanitizer_shadow_finder *find_shadow;
    atomic_bool has_signaled;
    /* By flag: the flags that its writers had acquired. */
    _Atomic uint64_t implied_flags[FLAG_HASH_COUNT];
};

bool task_follows(const struct sanitizer_task *task, const struct task_record *earlier);
/* A kernel that sets a flag passes on its stream's order to a kernel that waits for the flag. */
void task_record_signal(struct sanitizer_task *task);
bool task_precedes_signal(const struct task_record *record);
