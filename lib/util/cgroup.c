#include "util/cgroup.h"

#include <fnmatch.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static long cpu_quota = LONG_MAX, memory_limit_bytes = LONG_MAX;

/* Returns how many positive numbers the file starts with, at most 2. */
static int read_numbers(const char *mount, const char *group, const char *name, long numbers[2])
{
    char path[PATH_MAX], text[64] = "";
    snprintf(path, sizeof path, "/sys/fs/cgroup%s%s/%s", mount, group, name);
    FILE *file = fopen(path, "rce");
    if (!file)
        return 0;
    char *end = fgets(text, sizeof text, file);
    fclose(file);

    int count = 0;
    while (end && count < 2 && (numbers[count] = strtol(end, &end, 10)) > 0)
        count++;
    return count;
}

static void apply_cpu_quota(const char *group)
{
    long limit[3];
    if (read_numbers("", group, "cpu.max", limit) == 2 ||
        (read_numbers("/cpu", group, "cpu.cfs_quota_us", limit) &&
         read_numbers("/cpu", group, "cpu.cfs_period_us", limit + 1)))
        cpu_quota = MIN(cpu_quota, limit[0] / limit[1]);
}

static void apply_memory_limit(const char *group)
{
    long limit[2];
    if (read_numbers("", group, "memory.max", limit) ||
        read_numbers("/memory", group, "memory.limit_in_bytes", limit))
        memory_limit_bytes = MIN(memory_limit_bytes, limit[0]);
}

/* A line is ID:CONTROLLERS:GROUP. Version 2 names no controller. */
static void for_each_group(const char *controller_pattern, void (*apply)(const char *group))
{
    FILE *groups = fopen("/proc/self/cgroup", "rce");
    if (!groups)
        return;
    char line[PATH_MAX / 2];
    while (fgets(line, sizeof line, groups)) {
        char *group = strchr(line, '/');
        if (!group || (fnmatch("*::/*", line, 0) && fnmatch(controller_pattern, line, 0)))
            continue;
        for (char *end = strchr(group, '\n'); end; end = strrchr(group, '/')) {
            *end = '\0';
            apply(group);
        }
    }
    fclose(groups);
}

static void read_cpu_quota(void)
{
    for_each_group("*[:,]cpu[:,]*", apply_cpu_quota);
}

static void read_memory_limit(void)
{
    for_each_group("*[:,]memory[:,]*", apply_memory_limit);
}

long cgroup_get_cpu_quota(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_cpu_quota);
    return cpu_quota;
}

long cgroup_get_memory_limit_bytes(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_memory_limit);
    return memory_limit_bytes;
}
