/* The lowest limits of the process's cgroups and their ancestors, version 1 or 2. Read once. */
#pragma once

/* Each is LONG_MAX where no limit is set. */
long cgroup_get_cpu_quota(void);
long cgroup_get_memory_limit_bytes(void);
