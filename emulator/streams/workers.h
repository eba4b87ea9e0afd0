/* The threads that run queued work. The caller holds global_lock. */
#pragma once

#include "../core/core.h"

/* Both functions are called with the lock held, and run may drop it. The worker counts as idle
   during finish, so that it takes the work that finish submits. */
struct work_item {
    void (*run)(void *argument);
    void (*finish)(void *argument);
    void *argument;
    bool is_queued;
    TAILQ_ENTRY(work_item) link;
};

/* Creates the first worker. workers_submit cannot fail after that. */
CUresult workers_ensure(void);
void workers_submit(struct work_item *item);
/* Removes an item from the queue. Returns false if it is not queued. */
bool workers_cancel(struct work_item *item);
