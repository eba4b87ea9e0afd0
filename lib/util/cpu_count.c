#include "util/cpu_count.h"

#include "util/cgroup.h"

#include <sys/param.h>
#include <unistd.h>

void cpu_mask_get(struct cpu_mask *mask)
{
    if (sched_getaffinity(getpid(), sizeof mask->sets, mask->sets) != 0)
        CPU_ZERO_S(sizeof mask->sets, mask->sets);
}

int cpu_mask_count_usable(const struct cpu_mask *mask)
{
    const long count = CPU_COUNT_S(sizeof mask->sets, mask->sets), quota = cgroup_get_cpu_quota();
    return (int)MAX(MIN(count, quota), 1);
}

int cpu_count_usable(void)
{
    struct cpu_mask mask;
    cpu_mask_get(&mask);
    return cpu_mask_count_usable(&mask);
}
