#include "mock_system.h"

#include <sched.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { NS_PER_SECOND = 1000 * 1000 * 1000 };

size_t mock_cpu_count = 4;
_Thread_local long mock_clock_step_ns;

int sched_getaffinity(pid_t pid, size_t size, cpu_set_t *set)
{
    if (!mock_cpu_count)
        return syscall(SYS_sched_getaffinity, pid, size, memset(set, 0, size)) < 0 ? -1 : 0;
    CPU_ZERO_S(size, set);
    for (size_t cpu = 0; cpu < mock_cpu_count; cpu++)
        CPU_SET_S(cpu, size, set);
    return 0;
}

int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    static _Thread_local long mock_time_ns;
    const int result = (int)syscall(SYS_clock_gettime, clock_id, tp);
    if (!mock_clock_step_ns || clock_id != CLOCK_MONOTONIC)
        return result;
    mock_time_ns =
        mock_time_ns ? mock_time_ns + mock_clock_step_ns : tp->tv_sec * NS_PER_SECOND + tp->tv_nsec;
    *tp = (struct timespec){mock_time_ns / NS_PER_SECOND, mock_time_ns % NS_PER_SECOND};
    return 0;
}
