/* The runtime under limits on CPUs, locked memory and address space. */
#include "mock_system.h"
#include "workload.h"

#include <dlfcn.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>

enum { MAX_WORKER_COUNT = 16 };

#define V1(group, quota)                                            \
    {"/sys/fs/cgroup/cpu" group "/cpu.cfs_quota_us", quota},        \
    {                                                               \
        "/sys/fs/cgroup/cpu" group "/cpu.cfs_period_us", "100000\n" \
    }
#define V2(group, quota)                                     \
    {                                                        \
        "/sys/fs/cgroup" group "/cpu.max", quota " 100000\n" \
    }

static const struct cgroup_layout {
    int worker_count;
    const char *groups;
    struct file {
        const char *path, *text;
    } files[4];
} cgroup_layouts[] = {
    {3, "0::/a\n", {V2("/a", "max")}},
    {0, "0::/a\n", {V2("/a", "150000")}},
    {1, "0::/a/b\n", {V2("/a/b", "800000"), V2("/a", "200000")}},
    {0, "0::/\n", {V2("", "50000")}},
    {3, "2:cpuset:/b\n1:cpu:/a\n", {V1("/a", "-1\n"), V1("/b", "1000\n")}},
    {0, "1:cpu,cpuacct:/a\n0::/\n", {V1("/a", "100000\n")}},
    {0, "1:cpuacct,cpu:/a\n", {V1("/a", "100000\n")}},
    {0, "1:cpu:/container/seen/from/outside\n", {V1("", "100000\n")}},
    {3, "nonsense\n0::/\n", {V2("", "")}},
};
static const struct cgroup_layout *cgroup_layout = cgroup_layouts;

static FILE *open_text(const char *text)
{
    return fmemopen((void *)text, strlen(text), "r");
}

FILE *fopen(const char *filename, const char *modes)
{
    if (strcmp(filename, "/proc/self/cgroup") == 0)
        return open_text(cgroup_layout->groups);
    for (const struct file *file = cgroup_layout->files; file < cgroup_layout->files + 4; file++)
        if (file->path && strcmp(filename, file->path) == 0)
            return open_text(file->text);
    if (strstr(filename, "/sys/fs/cgroup") == filename)
        return NULL;
    return ((__typeof__(fopen) *)dlsym(RTLD_NEXT, "fopen"))(filename, modes);
}

static void expect_workers(int max_count)
{
    int ids[MAX_WORKER_COUNT];
    start_staging();
    ck_assert_int_eq(host_registration_count, max_count > 0);
    WAIT_UNTIL(!max_count || find_workers(ids, MAX_WORKER_COUNT));
    ck_assert_int_le(find_workers(ids, MAX_WORKER_COUNT), max_count);
}

TEST_LOOP(a_quota_limits_the_workers, 0, COUNT_OF(cgroup_layouts))
{
    cgroup_layout = &cgroup_layouts[_i];
    expect_workers(cgroup_layout->worker_count);
}

TEST(one_cpu_has_no_workers)
{
    cpu_set_t one = {0};
    CPU_SET(sched_getcpu(), &one);
    ASSERT_SUCCESS(sched_setaffinity(0, sizeof one, &one));
    mock_cpu_count = 0;
    ASSERT_SUCCESS(reuse_blocks());
    expect_workers(0);
}

static unsigned long long read_thread_field(int id, const char *label, int base)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%d/status", id);
    return read_proc_field(path, label, base);
}

static unsigned long long get_signal_bit(int signal)
{
    return 1ULL << (signal - 1);
}

/* Whether the thread sleeps for 100 ms without waking. */
static bool is_sleeping(int id)
{
    const unsigned long long switches = read_thread_field(id, "voluntary_ctxt_switches:", 10);
    usleep(100000);
    return read_thread_field(id, "State:\t", 36) == 'S' - 'A' + 10 &&
           read_thread_field(id, "voluntary_ctxt_switches:", 10) == switches;
}

TEST(workers_leave_signals_to_the_program_and_sleep)
{
    int ids[MAX_WORKER_COUNT];
    const unsigned long long main_thread_mask = read_thread_field(getpid(), "SigBlk:", 16);
    const unsigned long long asynchronous = get_signal_bit(SIGINT) | get_signal_bit(SIGTERM) |
                                            get_signal_bit(SIGALRM) | get_signal_bit(SIGCHLD) |
                                            get_signal_bit(SIGUSR1) | get_signal_bit(SIGRTMAX);
    expect_workers(3);
    for (int i = find_workers(ids, MAX_WORKER_COUNT); i--;) {
        WAIT_UNTIL(is_sleeping(ids[i]));
        const unsigned long long blocked = read_thread_field(ids[i], "SigBlk:", 16);
        ck_assert_uint_eq(blocked &
                              (asynchronous | get_signal_bit(SIGSEGV) | get_signal_bit(SIGBUS)),
                          asynchronous);
    }
    ck_assert_uint_eq(read_thread_field(getpid(), "SigBlk:", 16), main_thread_mask);
}

static void set_limit(int resource, rlim_t value)
{
    struct rlimit limits;
    ASSERT_SUCCESS(getrlimit(resource, &limits));
    limits.rlim_cur = value < limits.rlim_max ? value : limits.rlim_max;
    ASSERT_SUCCESS(setrlimit(resource, &limits));
}

TEST(no_memory_can_be_locked)
{
    void *pinned;
    set_limit(RLIMIT_MEMLOCK, 0);
    start_staging();
    ASSERT_SUCCESS(cudaMallocHost(&pinned, (size_t)64 * MIB));
    ASSERT_SUCCESS(cudaFreeHost(pinned));
    ASSERT_SUCCESS(cudaGetLastError());
    ck_assert_int_eq(host_registration_count, 0);

    /* The failure has doubled the ring threshold. */
    set_limit(RLIMIT_MEMLOCK, RLIM_INFINITY);
    start_staging();
    expect_workers(3);
}

static atomic_int pinned_block_count, max_pinned_block_count = 100;

MOCK(cuMemHostAlloc)(void **block, size_t size, unsigned flags)
{
    if (pinned_block_count == max_pinned_block_count)
        return CUDA_ERROR_OUT_OF_MEMORY;
    const CUresult result = cuMemHostAlloc(block, size, flags);
    pinned_block_count += result == CUDA_SUCCESS;
    return result;
}

MOCK(cuMemFreeHost)(void *block)
{
    pinned_block_count--;
    return cuMemFreeHost(block);
}

TEST(the_cache_frees_pinned_memory_that_the_program_needs)
{
    void *block;
    ASSERT_SUCCESS(reuse_blocks());
    max_pinned_block_count = pinned_block_count;
    ASSERT_SUCCESS(cudaMallocHost(&block, 1));
    ASSERT_RETURNS(cudaErrorMemoryAllocation, cudaMallocHost(&block, 1));
}

/* A sanitizer dies when it has no address space for itself. */
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
/* The headroom allows nothing, then a ring, and then a worker's stack as well. */
TEST_LOOP(little_address_space, 0, 3)
{
    static const size_t headroom[] = {MIB, (size_t)19 * MIB, (size_t)28 * MIB};
    static char sent[17 * MIB], received[sizeof sent];
    void *device, *pinned;
    memset(sent, 7, sizeof sent);
    ASSERT_SUCCESS(cudaMalloc(&device, sizeof sent) || cudaMemset(device, 0, 1) ||
                   cudaDeviceSynchronize());
    set_limit(RLIMIT_AS,
              (read_proc_field("/proc/self/status", "VmSize:", 10) << 10) + headroom[_i]);

    ASSERT_SUCCESS(cudaMemcpy(device, sent, sizeof sent, cudaMemcpyDefault));
    ASSERT_SUCCESS(cudaMemcpy(received, device, sizeof sent, cudaMemcpyDefault));
    ASSERT_SUCCESS(memcmp(sent, received, sizeof sent));
    ASSERT_RETURNS(cudaErrorMemoryAllocation, cudaMallocHost(&pinned, (size_t)64 * MIB));
    set_limit(RLIMIT_AS, RLIM_INFINITY);
    ASSERT_SUCCESS(cudaMallocHost(&pinned, (size_t)64 * MIB));
}
#endif
