/* Backoff for polling loops: spin, then yield, then sleep. */
#pragma once

#include "util/cancellation.h"
#include "util/clock.h"

#include <sched.h>

enum {
    BACKOFF_YIELD_AFTER_NS = 30 * NS_PER_US,
    BACKOFF_SLEEP_AFTER_NS = 300 * NS_PER_US,
    BACKOFF_SLEEP_NS = 20 * NS_PER_US,
};

/* One iteration of a loop that has polled since start_ns. Returns the elapsed time. Sleeping frees
 * this CPU for a preempted thread that the loop waits for. */
static inline int64_t backoff_wait(int64_t start_ns, int64_t sleep_after_ns)
{
    const int64_t elapsed_ns = clock_get_ns() - start_ns;
    if (elapsed_ns > sleep_after_ns)
        WITHOUT_CANCELLATION(nanosleep(&(struct timespec){.tv_nsec = BACKOFF_SLEEP_NS}, NULL));
    else if (elapsed_ns > BACKOFF_YIELD_AFTER_NS)
        sched_yield();
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
    return elapsed_ns;
}
