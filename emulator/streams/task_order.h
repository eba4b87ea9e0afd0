/* Tells --sanitize which tasks the host has waited for. These do nothing without it. */
#pragma once

#include "../sanitize/sanitize.h"
#include "task.h"

/* Stands for all of context's tasks up to max_mode. No context means every context. */
static inline struct sanitizer_task *task_order_get_set(CUcontext context,
                                                        enum stream_mode max_mode)
{
    static const char all_contexts[STREAM_MODE_NON_BLOCKING + 1];
    return sanitizer_get_task_set((context ? (const char *)context : all_contexts) + max_mode);
}

static inline void task_order_observe_task(const struct task *task)
{
    if (options.sanitize && task)
        sanitizer_synchronize_host(task->job.sanitizer_task);
}

static inline void task_order_observe_tasks(CUcontext context, enum stream_mode max_mode)
{
    if (options.sanitize)
        sanitizer_synchronize_host(task_order_get_set(context, max_mode));
}
