/* Mocks of the CPU affinity and the clock, which make a test independent of the host. */
#pragma once

#include <stddef.h>

/* Defaults to 4. Zero selects the real affinity mask. */
extern size_t mock_cpu_count;

/* If not zero, each read of CLOCK_MONOTONIC in this thread advances it by this amount. */
extern _Thread_local long mock_clock_step_ns;
