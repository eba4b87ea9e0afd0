/* Threads that help the callers of simt_run_grid. They start on first need, and never exit. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

struct helper_job {
    void (*run)(void *argument);
    void *argument;
    uint64_t open_count; /* of helpers that may still join */
    unsigned running_count;
    TAILQ_ENTRY(helper_job) link;
};

/* Lets idle helpers call job->run, up to job->open_count of them. None may be available. */
void helpers_post_job(struct helper_job *job);
/* Lets no more helpers join, and waits for those that did. */
void helpers_finish_job(struct helper_job *job);
