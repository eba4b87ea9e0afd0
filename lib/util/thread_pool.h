/* Worker threads that share a caller's job. They never call the driver.
 *
 * A caller must be able to finish its job alone: workers may join late, or never. */
#pragma once

#include "util/clock.h"

#include <stdatomic.h>
#include <sys/queue.h>

/* Waking a thread costs as much as copying 1 MB, so a worker polls for its next job this long. */
enum { WORKER_POLL_TIMEOUT_NS = 100 * NS_PER_US };

struct pool_job {
    void (*run)(struct pool_job *job); /* Returns when no work is ready. */
    int requested_worker_count;
    atomic_int active_worker_count;
    TAILQ_ENTRY(pool_job) link;
};

/* Returns how many workers the calling thread may request. Workers have the main thread's policy,
 * nice value and affinity. A thread with another policy or nice value, or a real-time one, gets 0:
 * it would pass its priority on to new workers, or wait for threads that it outranks. */
int thread_pool_get_capacity(void);

/* Requests workers until job has worker_count. May be repeated. */
void thread_pool_request_workers(struct pool_job *job, int worker_count);

/* Returns once no worker is in job or can enter it. */
void thread_pool_wait_for_workers(struct pool_job *job);

/* Joins every worker. A later request starts new ones. */
void thread_pool_stop(void);
