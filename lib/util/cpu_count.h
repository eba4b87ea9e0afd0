/* The CPUs that the process may use. */
#pragma once

#include <sched.h>

struct cpu_mask {
    cpu_set_t sets[8];
};

/* The main thread's affinity, which is what taskset and numactl set. Empty on failure. */
void cpu_mask_get(struct cpu_mask *mask);

/* The CPUs in mask, limited by the cgroup's quota. At least 1. */
int cpu_mask_count_usable(const struct cpu_mask *mask);

/* The same for the process's mask. */
int cpu_count_usable(void);
