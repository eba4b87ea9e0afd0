/* Waiting for a value that a kernel, the host or another process writes. */
#pragma once

#include <time.h>

enum { MIN_POLL_INTERVAL_NS = 1000, MAX_POLL_INTERVAL_NS = 1000000 };

/* Sleeps with exponential backoff. *interval_ns starts at 0. */
static inline void polling_sleep(long *interval_ns)
{
    *interval_ns = *interval_ns ? 2 * *interval_ns : MIN_POLL_INTERVAL_NS;
    if (*interval_ns > MAX_POLL_INTERVAL_NS)
        *interval_ns = MAX_POLL_INTERVAL_NS;
    nanosleep(&(struct timespec){.tv_nsec = *interval_ns}, NULL);
}
